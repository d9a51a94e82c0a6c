package dev.sluice.internal.base;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Loader;
import dev.sluice.Source;
import dev.sluice.Table;
import dev.sluice.options.Advice;
import dev.sluice.options.Setting;
import dev.sluice.options.Wording;
import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class MessageTest {
  private static final String LITERAL = "\"(?:[^\"\\\\\n]++|\\\\.)*+\"";

  /** Passes over comments, text blocks and characters, and finds strings with their neighbours. */
  private static final Pattern SOURCE =
      Pattern.compile(
          "(?s:/\\*.*?\\*/|\"\"\".*?\"\"\")|//.*|'(?:[^'\\\\]|\\\\.)'|(Message\\.of\\(\\s*)?(%1$s(?:\\s*\\+\\s*%1$s)*)(?=\\s*(.))"
              .formatted(LITERAL));

  /** The flags of another command are no settings. */
  private static final Pattern FLAG = Pattern.compile("(?<!sluice ledger )--[a-z][a-z-]*");

  @Test
  void theLoaderNamesOnlyKnownFlagsAndOnlyInLiteralTemplates() throws IOException {
    List<String> flags = Arrays.stream(Setting.values()).map(Setting::flag).toList();
    List<String> wrong = new ArrayList<>();
    int named = 0;
    for (Path file : sources()) {
      for (MatchResult found : SOURCE.matcher(Files.readString(file)).results().toList()) {
        String text = found.group(2) == null ? "" : found.group(2);
        List<String> used = FLAG.matcher(text).results().map(MatchResult::group).toList();
        boolean template = found.group(1) != null && found.group(3).matches("[,)]");
        boolean needsOne =
            found.group(1) != null || !used.isEmpty() || text.contains("same command");
        if (!flags.containsAll(used) || (needsOne && !template)) {
          wrong.add(file.getFileName() + ": " + text);
        }
        named += used.size();
      }
    }
    assertThat(wrong).as("text to put in Message.of, or flags to add to Setting").isEmpty();
    assertThat(named).isGreaterThan(50);
  }

  /** Apart from the table itself, and the command line that tuning prints. */
  private static List<Path> sources() throws IOException {
    try (Stream<Path> files = Files.walk(Path.of("src/main/java"))) {
      return files
          .filter(file -> file.toString().endsWith(".java"))
          .filter(file -> !file.getFileName().toString().matches("(Setting|Message|Trial)\\.java"))
          .toList();
    }
  }

  @ParameterizedTest
  @EnumSource(Setting.class)
  void eachSettingIsSpelledAsAMethodThatExists(Setting setting) {
    String call = Message.of("%s", setting).toString();
    String name = call.substring(0, call.indexOf('(')).replaceFirst(".*\\.", "");
    List<Class<?>> owners =
        call.startsWith("Source.")
            ? List.of(Source.class)
            : call.startsWith("Table.")
                ? List.of(Table.class)
                : List.of(Loader.class, Source.class);

    assertThat(owners.stream().flatMap(owner -> Stream.of(owner.getMethods())).map(Method::getName))
        .contains(name);
    assertThat(Message.of("%s", setting).in(Wording.FLAGS)).isEqualTo(setting.flag());
  }

  @Test
  void operandsAreWrittenAsEachLanguageWritesThem() {
    var message =
        Message.of(
            "--null %s, --ignore %s, --map %s=COLUMN, --mode skip-existing, --decimal %s, --max-errors N, --no-header, --quote none, --mode needs",
            "it's \"x\"", "", "a b", ",");

    assertThat(message.in(Wording.FLAGS))
        .isEqualTo(
            "--null 'it'\\''s \"x\"', --ignore '', --map 'a b=COLUMN', --mode skip-existing, --decimal ,, --max-errors N, --no-header, --quote none, --mode needs");
    assertThat(message)
        .hasToString(
            "Source.nulls(\"it's \\\"x\\\"\"), Table.ignore(\"\"), Table.map(\"a b\", COLUMN), Table.mode(Mode.SKIP_EXISTING), Source.decimal(','), maxErrors(N), Source.header(false), Source.unquoted(), Table.mode() needs");
  }

  @Test
  void listsAndSqlAreWrittenSoThatTheyCanBePasted() {
    var message =
        Message.of(
            "%s, --columns %s, --set %s=%s, --set %s",
            Message.nulls(List.of("--", "")), "a,b", "p", "ltrim(p, '$')", "q");

    assertThat(message.in(Wording.FLAGS))
        .isEqualTo("--null=-- --null '', --columns a,b, --set \"p=ltrim(p, '\\$')\", --set q");
    assertThat(message)
        .hasToString(
            "Source.nulls(\"--\", \"\"), Table.columns(\"a\", \"b\"), Table.set(\"p\", \"ltrim(p, '$')\"), Table.set(\"q\", ...)");
  }

  @Test
  void theUsersTextIsNeitherRewordedNorLeftOut() {
    String text = "%s $1 {--key N}, or --restart. The same command";
    var message = Message.of("Use --restart, or drop %s. The same command goes on.", text);

    assertThat(message.limitedTo(setting -> false))
        .hasToString("Drop " + text + ". The same load goes on.");
    assertThat(message.advice()).extracting(Advice::setting).containsExactly(Setting.RESTART);
    assertThat(Message.from(text)).hasToString(text);
  }

  @Test
  void whatNeedsAMissingSettingIsLeftOut() {
    var both = Message.of("Use --null %s to store NULL, or --max-errors N to go on.", "-");

    assertThat(both.limitedTo(Set.of(Setting.NULLS)::contains))
        .hasToString("Use Source.nulls(\"-\") to store NULL.");
    assertThat(both.limitedTo(Set.of(Setting.MAX_ERRORS)::contains))
        .hasToString("Use maxErrors(N) to go on.");
    assertThat(both.limitedTo(setting -> false)).hasToString("");
    assertThat(both.limitedTo(setting -> true)).isEqualTo(both);
  }

  @Test
  void aValueInForceIsNoAdvice() {
    var message = Message.of("Use neither {--commit batch} nor --load-id.");

    assertThat(message).hasToString("Use neither commit(Commit.BATCH) nor loadId().");
    assertThat(message.advice()).flatExtracting(Advice::values).isEmpty();
  }
}
