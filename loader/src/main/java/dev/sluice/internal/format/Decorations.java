package dev.sluice.internal.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.internal.base.Failure;
import dev.sluice.internal.base.Swar;
import dev.sluice.internal.base.Words;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Blanks the lines among an input's records that are no data: its header again, as where files were
 * joined, and the rules and row counts that SQL clients print.
 */
final class Decorations {
  private static final int LONGEST_COUNT = 64;
  private static final byte[] BYTE_ORDER_MARK = "\uFEFF".getBytes(UTF_8);
  private static final byte[] NOTHING = {};

  /** In a class of its own, since few lines come close. */
  private static final class Lines {
    static final Pattern ENGLISH_COUNT =
        Pattern.compile(
            "\\(\\d+ rows?\\)|\\(\\d+ row(s|\\(s\\))? affected\\)|\\d+ (rows?|record\\(s\\)) selected\\."
                + "|\\d+ rows? in set(, \\d+ warnings?)? \\([\\d. a-z]+\\)");
    static final Pattern COUNT = Pattern.compile("\\(?(\\d{1,18}) .*");
    static final Pattern FOREIGN_COUNT = Pattern.compile("\\(\\d+ [\\p{L} ()]+\\)");
    static final Pattern CLIENTS_OWN =
        Pattern.compile("SQL> spool off;?|Completion time: \\d{4}-.*", Pattern.CASE_INSENSITIVE);
  }

  private final String file;
  private final long firstLine;
  private final boolean wide;
  private final boolean ruled;
  private final boolean byPsql;
  private final boolean repeatsRule;
  private final byte[] header;
  private final byte[] rule;

  /** The sample holds the input's first records. */
  Decorations(String file, Dialect dialect, Block sample) {
    this.file = file;
    firstLine = sample.origin().line();
    wide = dialect.width() > 1;
    String names =
        dialect.header() == null
            ? ""
            : DelimitedSniffer.withoutSeparatorLine(dialect.preamble().headerText());
    List<String> lines = names.lines().toList();
    ruled = lines.size() == 2 && RuledTable.isRule(lines.getLast());
    String dashes = ruled ? lines.getLast().stripTrailing() : "";
    names = ruled ? lines.getFirst().stripTrailing() : Sample.withoutLineBreak(names);
    rule = dashes.getBytes(UTF_8);
    // In a single column, the name or the dashes may well be a value too.
    boolean repeats = wide || (ruled && hasSecondPage(sample, names, dashes));
    header = repeats ? names.getBytes(UTF_8) : NOTHING;
    repeatsRule = repeats || dashes.startsWith("+");
    byPsql = dashes.startsWith("-") && (wide ? dashes.contains("+") : names.startsWith(" "));
  }

  private static boolean hasSecondPage(Block sample, String names, String dashes) {
    List<String> lines =
        new String(sample.bytes(), 0, sample.length(), UTF_8)
            .lines()
            .map(String::stripTrailing)
            .toList();
    return Collections.indexOfSubList(lines, List.of(names, dashes)) >= 0;
  }

  /** Says whether a line is a row count in the words of an SQL client. */
  static boolean isRowCount(String line) {
    String text = line.strip();
    return text.length() <= LONGEST_COUNT
        && (text.contains(" row") || text.contains(" record"))
        && Lines.ENGLISH_COUNT.matcher(text).matches();
  }

  /** This sees every record on the reader's thread, so most must fail its first test. */
  void blank(Block block) {
    byte[] bytes = block.bytes();
    for (int record = 0; record < block.count(); record++) {
      int from = block.start(record);
      int to = block.end(record);
      int extra = to - from - header.length;
      if (from < to
          && (ruled
              || extra == 0
              || extra == BYTE_ORDER_MARK.length
              || (to - from <= LONGEST_COUNT && (bytes[to - 1] == ')' || bytes[to - 1] == '.')))) {
        String kind = kindOf(block, record, from, ruled ? Swar.dropSpaces(bytes, from, to) : to);
        if (kind != null) {
          String text = new String(bytes, from, to - from, UTF_8).replace("\uFEFF", "").strip();
          block.skip(
              record,
              "%s: skipped as %s: %s"
                  .formatted(Words.place(file, block.line(record)), kind, Words.quoted(text)));
        }
      }
    }
  }

  private @Nullable String kindOf(Block block, int record, int from, int to) {
    byte[] bytes = block.bytes();
    int names = to - header.length;
    if (from == to) {
      return null;
    } else if (header.length > 0
        && (names == from || (names > from && is(bytes, from, names, BYTE_ORDER_MARK)))
        && is(bytes, names, to, header)) {
      return "a repeated header";
    } else if (repeatsRule && is(bytes, from, to, rule)) {
      return "a rule";
    } else if (byPsql && isContinued(bytes, from, to)) {
      throw new Failure(
          Words.place(file, block.line(record)) + ": psql has printed a value on several lines.",
          "Have psql write CSV, as its \\copy does.");
    } else if (to - from > LONGEST_COUNT) {
      return null;
    } else if (beginsAsCount(bytes, Swar.skipSpaces(bytes, from, to), to)) {
      String text = new String(bytes, from, to - from, UTF_8).strip();
      return isCount(text, block.line(record) - firstLine) ? "a row count" : null;
    }
    boolean own =
        ruled
            && (bytes[from] == 'S' || bytes[from] == 'C')
            && Lines.CLIENTS_OWN.matcher(new String(bytes, from, to - from, UTF_8)).matches();
    return own ? "the SQL client's own" : null;
  }

  private static boolean is(byte[] bytes, int from, int to, byte[] wanted) {
    return to - from == wanted.length && Arrays.equals(bytes, from, to, wanted, 0, wanted.length);
  }

  private static boolean beginsAsCount(byte[] bytes, int from, int to) {
    int digits = bytes[from] == '(' ? from + 1 : from;
    int end = Swar.skipDigits(bytes, digits, to);
    return end > digits
        && end + 1 < to
        && bytes[end] == ' '
        && (digits > from || bytes[end + 1] == 'r');
  }

  /**
   * Where such words could be a value, or are unknown, the number must be that of the lines above.
   */
  private boolean isCount(String text, long linesAbove) {
    Matcher count = Lines.COUNT.matcher(text);
    long rows = count.matches() ? Long.parseLong(count.group(1)) : -2;
    boolean right = rows == linesAbove || rows == linesAbove - 1;
    return isRowCount(text)
        ? wide || ruled || right
        : right && (wide || ruled) && Lines.FOREIGN_COUNT.matcher(text).matches();
  }

  /** psql marks a line break with a plus, in the place of the space that ends a cell. */
  private boolean isContinued(byte[] bytes, int from, int to) {
    if (Swar.find(bytes, from, to, Swar.repeat('+')) == to) {
      return false;
    }
    String line = new String(bytes, from, to - from, UTF_8);
    return (wide && line.contains("+|"))
        || (line.endsWith("+") && line.codePointCount(0, line.length()) == rule.length);
  }
}
