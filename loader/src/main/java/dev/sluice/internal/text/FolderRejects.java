package dev.sluice.internal.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.sluice.internal.base.Bytes;
import dev.sluice.internal.base.RecordError;
import dev.sluice.internal.base.Swar;
import dev.sluice.internal.format.CsvSyntax;
import dev.sluice.internal.format.Dialect;
import dev.sluice.internal.format.Document;
import dev.sluice.internal.format.Fields;
import dev.sluice.internal.format.FolderSplitter;
import dev.sluice.internal.format.JsonSplitter;
import dev.sluice.internal.format.OpenKeys;
import dev.sluice.internal.input.ReadSettings;
import dev.sluice.internal.mapping.ColumnMatcher;
import dev.sluice.internal.text.Folders.Edges;
import dev.sluice.internal.text.Folders.Field;
import dev.sluice.options.Format;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.io.JsonStringEncoder;

/** Writes an input's folder fields into its rejected records, in the input's own dialect. */
final class FolderRejects {
  private static final Pattern SEPARATOR_LINE = Pattern.compile("(?i)^\"?sep=.\"?(\r\n?|\n)|^");
  private static final Pattern LIKE_THOUSANDS = Pattern.compile("-?[1-9]\\d{0,2}\\.\\d{3}");

  private final Dialect dialect;
  private final ReadSettings settings;
  private final ColumnMatcher matcher;
  private final Edges edges;
  private final String delimiter;

  private FolderRejects(Document document, Edges edges, ColumnMatcher matcher) {
    dialect = document.dialect();
    settings = document.settings();
    this.edges = edges;
    this.matcher = matcher;
    delimiter =
        dialect.syntax().delimiter()
            + (dialect.syntax().spacing() == CsvSyntax.Spacing.AFTER ? " " : "");
  }

  /** Returns null if the records cannot hold the values so that they are read the same again. */
  static @Nullable FolderRejects of(Layout layout, ColumnMatcher matcher) {
    Edges edges = layout.folders().edges();
    if (edges == null
        || (!layout.document().dialect().syntax().isPlain() && !edges.equals(Edges.NONE))) {
      return null;
    }
    var rejects = new FolderRejects(layout.document(), edges, matcher);
    return Stream.concat(edges.before().stream(), edges.after().stream())
            .flatMap(field -> Stream.of(field.name(), field.value()))
            .allMatch(text ->
                text == null
                    || (rejects.canSpell(text)
                        && layout.document().encoding().charset().newEncoder().canEncode(text)))
        ? rejects
        : null;
  }

  private boolean canSpell(String text) {
    if (dialect.format() == Format.JSONL) {
      return true;
    } else if (FolderSplitter.isNumber(text) && text.contains(".")) {
      return settings.decimal == null
          ? !LIKE_THOUSANDS.matcher(text).matches()
          : settings.decimal == '.';
    }
    return dialect.format() == Format.TEXT || dialect.syntax().hasQuote() || !needsQuotes(text);
  }

  /** Adds the names to the header, which may follow a {@code sep=} line. */
  String header() {
    String text = dialect.preamble().headerText();
    if (dialect.header() == null || isIdle()) {
      return text;
    }
    int start = SEPARATOR_LINE.matcher(text).results().findFirst().orElseThrow().end();
    byte[] line = text.substring(start).getBytes(UTF_8);
    return text.substring(0, start) + new String(between(line, Field::name), UTF_8);
  }

  byte[] record(byte[] original) {
    if (isIdle()) {
      return original;
    }
    return dialect.format() == Format.JSONL ? withKeys(original) : between(original, Field::value);
  }

  private boolean isIdle() {
    return edges.equals(Edges.NONE);
  }

  private byte[] between(byte[] line, Function<Field, @Nullable String> part) {
    int end = line.length;
    end -= end > 0 && line[end - 1] == '\n' ? 1 : 0;
    end -= end > 0 && line[end - 1] == '\r' ? 1 : 0;
    var out = new Bytes();
    edges.before().forEach(field -> out.put(spell(part.apply(field)) + delimiter));
    out.put(line, 0, end);
    edges.after().forEach(field -> out.put(delimiter + spell(part.apply(field))));
    out.put(line, end, line.length);
    return Arrays.copyOf(out.array(), out.size());
  }

  private String spell(@Nullable String text) {
    boolean csv = dialect.format() == Format.CSV;
    if (text == null) {
      return !settings.nulls.isEmpty() ? settings.nulls.getFirst() : csv ? "" : "\\N";
    } else if (csv && !needsQuotes(text)) {
      return text;
    }
    CsvSyntax syntax = dialect.syntax();
    var out = new StringBuilder();
    for (int at = 0; at < text.length(); at++) {
      char next = text.charAt(at);
      if (csv && (next == syntax.quote() || next == syntax.escape())) {
        out.append((char) syntax.escape()).append(next);
      } else if (!csv
          && (next == '\\'
              || next < ' '
              || next == syntax.quote()
              || next == syntax.delimiter().charAt(0))) {
        out.append("\\%03o".formatted((int) next));
      } else {
        out.append(next);
      }
    }
    return csv ? (char) syntax.quote() + out.toString() + (char) syntax.quote() : out.toString();
  }

  private boolean needsQuotes(String text) {
    CsvSyntax syntax = dialect.syntax();
    return text.isEmpty()
        || text.startsWith(" ")
        || text.chars()
            .anyMatch(c ->
                c == syntax.delimiter().charAt(0) || c == syntax.quote() || c == '\n' || c == '\r');
  }

  /** Adds the keys that an object lacks. What is no object has no place for them. */
  private byte[] withKeys(byte[] original) {
    int brace = afterSpace(original, 0);
    if (brace == original.length || original[brace] != '{') {
      return original;
    }
    List<String> own = keysOf(original);
    String keys =
        edges.before().stream()
            .filter(field -> own.stream().noneMatch(key -> isSame(key, field.name())))
            .map(field -> quoted(field.name()) + ":" + json(field.value()))
            .collect(joining(","));
    int next = afterSpace(original, brace + 1);
    boolean alone = keys.isEmpty() || (next < original.length && original[next] == '}');
    // An object that begins with a line break tells the next load that records span lines.
    int at = next < original.length ? next : brace + 1;
    var out = new Bytes();
    out.put(original, 0, at);
    out.put(alone ? keys : keys + ",");
    out.put(original, at, original.length);
    return Arrays.copyOf(out.array(), out.size());
  }

  private static int afterSpace(byte[] bytes, int from) {
    int at = from;
    while (at < bytes.length && Character.isWhitespace(bytes[at])) {
      at++;
    }
    return at;
  }

  private static List<String> keysOf(byte[] record) {
    var keys = new OpenKeys();
    try {
      new JsonSplitter(keys, List.of())
          .split(Arrays.copyOf(record, record.length + Swar.SLACK), 0, record.length, new Fields());
    } catch (RecordError _) {
      // The keys before the damage are all that can be known.
    }
    return keys.names();
  }

  private boolean isSame(String key, String name) {
    return key.equalsIgnoreCase(name)
        || (matcher.of(key) != null && requireNonNull(matcher.of(key)).equals(matcher.of(name)));
  }

  private static String json(@Nullable String value) {
    return value == null ? "null" : FolderSplitter.isNumber(value) ? value : quoted(value);
  }

  private static String quoted(String text) {
    var out = new StringBuilder("\"");
    JsonStringEncoder.getInstance().quoteAsString(text, out);
    return out.append('"').toString();
  }
}
