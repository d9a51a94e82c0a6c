package dev.sluice.internal.format;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNullElse;

import dev.sluice.internal.base.Failure;
import dev.sluice.internal.base.Message;
import dev.sluice.internal.base.RecordError;
import dev.sluice.internal.base.Swar;
import dev.sluice.internal.base.Utf8;
import dev.sluice.internal.base.Words;
import dev.sluice.internal.format.Sample.Row;
import dev.sluice.internal.input.ParquetSignature;
import dev.sluice.internal.input.ReadSettings;
import dev.sluice.internal.input.Window;
import dev.sluice.options.Format;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Works out an input's dialect from its first bytes. A setting always wins over a guess. */
final class Sniffer {
  private static final Pattern JSON_NAME =
      Pattern.compile("(?i).*\\.(json|jsonl|ndjson)(\\.(gz|zst|bz2|xz))?");
  private static final Pattern JSON_START =
      Pattern.compile("\\s*(\\[\\s*)?\\{\\s*(\"([^\"\\\\]|\\\\.)*\"\\s*:|\\}\\s*[\r\n\\],])");
  private static final Pattern ARRAY_PER_LINE = Pattern.compile("\\s*\\[.*\\][ \t]*[\r\n]\\s*\\[");
  private static final Pattern TSV_NAME = Pattern.compile("(?i).*\\.(tsv|tab)(\\.\\w+)?");
  private static final Pattern SEPARATOR_LINE =
      Pattern.compile("(?i)\"?sep=([\\t!-~])\"?(\r\n?|\n)");
  private static final int START_BYTES = 1024;

  private final Window head;
  private final String name;
  private final ReadSettings settings;
  private final @Nullable Expectation table;
  private final List<String> notes = new ArrayList<>();
  private final List<String> detected = new ArrayList<>();
  private final String start;
  private int separatorLineBytes;

  Sniffer(Window head, String name, ReadSettings settings, @Nullable Expectation table) {
    this.head = head;
    this.name = name;
    this.settings = settings;
    this.table = table;
    start =
        new String(head.bytes(), head.start(), Math.min(head.available(), START_BYTES), ISO_8859_1);
  }

  Dialect sniff(@Nullable Dialect likely) {
    if (ParquetSignature.matches(head)) {
      throw new Failure(
          name + " is a Parquet file, and cannot be read as text, or along with text.",
          settings.format == null
              ? "Load it by itself, or with other Parquet files."
              : "Give no format: Parquet is known by its content.");
    }
    Format format = settings.format;
    if (format == null) {
      boolean json =
          JSON_NAME.matcher(name).matches()
              || (!settings.strict
                  && settings.delimiter == null
                  && JSON_START.matcher(start).lookingAt());
      format = json ? Format.JSONL : Format.CSV;
    }
    if (start.length() > 3
        && (start.charAt(0) == 0 || start.charAt(1) == 0 || start.startsWith("ustar", 257))) {
      throw new Failure(
          name + " is not UTF-8 text: it has NUL bytes near its start.",
          Message.of(
              "If it is UTF-16 without a byte-order mark, use --encoding %s. Unpack a tar archive first.",
              "utf-16le"));
    }
    if (head.available() == 0) {
      notes.add(name + " is empty.");
    }
    if (format == Format.JSONL || format == Format.LINES) {
      Dialect.Framing framing = format == Format.LINES ? Dialect.Framing.LINES : jsonFraming();
      int width = format == Format.LINES ? 1 : 0;
      return new Dialect(
          format, framing, syntax(',', false), null, width, new Dialect.Preamble(0, 0, "", notes));
    }
    return likely != null && !likely.isSheet() && likely.format() == format && confirms(likely)
        ? likely
        : delimited(format);
  }

  /**
   * Says whether the input has the same header, all of known names, and then a row of that width. A
   * dialect with anything to note is found anew for each input.
   */
  private boolean confirms(Dialect likely) {
    List<String> header = likely.header();
    if (table == null
        || header == null
        || header.size() < 2
        || header.size() != likely.width()
        || !likely.preamble().notes().isEmpty()) {
      return false;
    }
    Sample sample = Sample.of(head, 0, likely.format(), likely.syntax(), 2);
    List<Row> rows = sample.rows();
    return rows.size() == 2
        && rows.get(0).text().equals(likely.preamble().headerText())
        && rows.get(0).endByte() == likely.preamble().bytes()
        && rows.get(0).endLine() == likely.preamble().lines()
        && rows.get(1).cells().size() == likely.width()
        && header.stream().allMatch(name -> !name.startsWith(" ") && table.knows(name));
  }

  private Dialect.Framing jsonFraming() {
    String text = start.stripLeading();
    if (text.startsWith("[") && !ARRAY_PER_LINE.matcher(text).lookingAt()) {
      return Dialect.Framing.ARRAY;
    }
    return text.matches("(?s)\\{[ \t]*[\r\n].*") ? Dialect.Framing.SEQUENCE : Dialect.Framing.LINES;
  }

  private CsvSyntax syntax(char delimiter, boolean padded) {
    char escape = requireNonNullElse(settings.escape, settings.quote);
    return new CsvSyntax((byte) delimiter, (byte) settings.quote, (byte) escape, padded);
  }

  private Dialect delimited(Format format) {
    Sample sample = bestSample(format);
    if (!settings.strict && format == Format.CSV && isPadded(sample)) {
      char delimiter = (char) sample.dialect().syntax().delimiter();
      sample = Sample.of(head, separatorLineBytes, format, syntax(delimiter, true));
      detected.add("a space after each delimiter");
    }
    List<Row> rows = sample.rows();
    Expectation table = tableFor(sample);
    int at = rows.isEmpty() ? HeaderFinder.NONE : findHeader(sample, table);
    List<Row> data = rows.subList(at + 1, rows.size());
    List<String> header = at == HeaderFinder.NONE ? null : rows.get(at).cells();
    RecordError undecodable =
        header == null
            ? null
            : new Utf8()
                .check(
                    head.bytes(),
                    head.start() + rows.get(at).startByte(),
                    head.start() + rows.get(at).endByte());
    if (undecodable != null) {
      throw new Failure(undecodable.at(name, rows.get(at).line()), undecodable.wayOut());
    }
    int width = table != null ? table.width() : data.isEmpty() ? 0 : data.get(0).cells().size();
    if (header != null && (table == null || !table.isListed())) {
      width = header.size();
    }
    width = withTrailingDelimiter(width, header == null ? null : rows.get(at), data);
    if (settings.header == null && header == null && !rows.isEmpty() && format == Format.CSV) {
      detected.add("no header");
    }
    for (Row title : rows.subList(0, Math.max(at, 0))) {
      notes.add(
          Words.place(name, title.line())
              + ": skipped as a title: "
              + Words.quoted(title.text().strip()));
    }
    if (!detected.isEmpty()) {
      notes.add(0, name + ": detected " + String.join(", ", detected) + ".");
    }
    String separatorLine = start.substring(0, separatorLineBytes);
    var preamble =
        header == null
            ? new Dialect.Preamble(
                separatorLineBytes, separatorLineBytes > 0 ? 1 : 0, separatorLine, notes)
            : new Dialect.Preamble(
                rows.get(at).endByte(),
                rows.get(at).endLine(),
                separatorLine + rows.get(at).text(),
                notes);
    return new Dialect(
        format, Dialect.Framing.LINES, sample.dialect().syntax(), header, width, preamble);
  }

  private @Nullable Expectation tableFor(Sample sample) {
    return table == null ? null : table.narrowedTo(sample.rows().stream().map(Row::cells).toList());
  }

  private int findHeader(Sample sample, @Nullable Expectation table) {
    boolean required = Boolean.TRUE.equals(settings.header);
    if (Boolean.FALSE.equals(settings.header)) {
      return HeaderFinder.NONE;
    }
    boolean text = sample.dialect().format() == Format.TEXT;
    if (settings.strict) {
      return required || !(text || (table != null && table.isListed())) ? 0 : HeaderFinder.NONE;
    }
    var finder = new HeaderFinder(sample, line -> Words.place(name, line), settings.nulls);
    if (text && !required) {
      // pg_dump and COPY write no header, so only a row of nothing but column names is one.
      boolean named =
          table != null && finder.matches(0, table) == sample.rows().get(0).cells().size();
      return named ? 0 : HeaderFinder.NONE;
    }
    return table == null ? finder.forNewTable(required) : finder.forTable(table, required);
  }

  /** An empty last field counts as a trailing delimiter only if every sampled row has it. */
  private int withTrailingDelimiter(int width, @Nullable Row header, List<Row> data) {
    if (settings.strict || data.isEmpty()) {
      return width;
    } else if (data.stream().allMatch(row -> row.cells().size() == width + 1 && row.endsEmpty())) {
      detected.add("a trailing delimiter");
      return width + 1;
    }
    boolean headerOnly =
        header != null
            && header.endsEmpty()
            && data.stream().allMatch(row -> row.cells().size() == width - 1);
    return headerOnly ? width - 1 : width;
  }

  private Sample bestSample(Format format) {
    char usual = format == Format.TEXT || TSV_NAME.matcher(name).matches() ? '\t' : ',';
    Matcher separatorLine = SEPARATOR_LINE.matcher(start);
    Character known = settings.delimiter;
    if (!settings.strict && format == Format.CSV && separatorLine.lookingAt()) {
      separatorLineBytes = separatorLine.end();
      known = requireNonNullElse(known, separatorLine.group(1).charAt(0));
      detected.add("a sep= line");
    }
    Sample best =
        Sample.of(
            head, separatorLineBytes, format, syntax(requireNonNullElse(known, usual), false));
    if (known != null || settings.strict || format == Format.TEXT) {
      return best;
    }
    int end = head.start() + head.available();
    for (char other : ",;\t|".toCharArray()) {
      if (other != usual && Swar.find(head.bytes(), head.start(), end, Swar.repeat(other)) < end) {
        Sample rival = Sample.of(head, 0, format, syntax(other, false));
        if (Arrays.compare(merits(rival), merits(best)) > 0) {
          best = rival;
        }
      }
    }
    byte chosen = best.dialect().syntax().delimiter();
    if (chosen != usual) {
      detected.add(chosen == '\t' ? "tabs as the delimiter" : "the delimiter " + (char) chosen);
    }
    return best;
  }

  /** Ranks a reading of the first rows; earlier figures weigh more. */
  private double[] merits(Sample sample) {
    Expectation table = tableFor(sample);
    if (sample.rows().isEmpty()) {
      return new double[0];
    } else if (table == null) {
      double regularity = sample.regularity();
      byte delimiter = sample.dialect().syntax().delimiter();
      // Values often hold commas, and seldom semicolons or tabs.
      double rarity = delimiter == ';' || delimiter == '\t' ? 1 : 0;
      return regularity < 0.5
          ? new double[] {0}
          : new double[] {regularity, sample.valueShare(), rarity, sample.usualWidth()};
    }
    var finder = new HeaderFinder(sample, line -> Words.place(name, line), settings.nulls);
    int header = Boolean.FALSE.equals(settings.header) ? HeaderFinder.NONE : finder.byNames(table);
    int matches = header == HeaderFinder.NONE ? 0 : finder.matches(header, table);
    if (header == HeaderFinder.NONE
        ? table.width() == 1
        : sample.rows().get(header).cells().size() == 1) {
      return new double[] {matches};
    }
    List<String> last = sample.rows().get(sample.rows().size() - 1).cells();
    return new double[] {
      matches,
      table.likeness(last) == Expectation.Likeness.DATA ? 1 : 0,
      sample.usualWidth() == table.width() ? 1 : 0,
      sample.regularity()
    };
  }

  /** True if a space follows every delimiter, in a first row of words as well as in the rest. */
  private static boolean isPadded(Sample sample) {
    List<Row> rows = sample.rows().stream().filter(row -> row.cells().size() > 1).toList();
    if (rows.isEmpty()
        || !rows.get(0).text().contains(" ")
        || rows.get(0).cells().stream().anyMatch(cell -> cell.isBlank() || Sample.isValue(cell))) {
      return false;
    }
    return rows.stream()
        .filter(row ->
            row.text().indexOf(sample.dialect().syntax().quote()) < 0 || row.equals(rows.get(0)))
        .allMatch(
            row -> row.cells().stream().skip(1).allMatch(c -> c.isEmpty() || c.startsWith(" ")));
  }
}
