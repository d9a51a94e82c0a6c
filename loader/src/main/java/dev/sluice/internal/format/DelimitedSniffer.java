package dev.sluice.internal.format;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.sluice.internal.base.Failure;
import dev.sluice.internal.base.RecordError;
import dev.sluice.internal.base.Swar;
import dev.sluice.internal.base.Utf8;
import dev.sluice.internal.base.Words;
import dev.sluice.internal.format.Sample.Row;
import dev.sluice.internal.input.ReadSettings;
import dev.sluice.internal.input.Window;
import dev.sluice.options.Format;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Works out the syntax and header of text whose records are lines of fields. */
final class DelimitedSniffer {
  private static final Pattern TSV_NAME = Pattern.compile("(?i).*\\.(tsv|tab)(\\.\\w+)?");
  private static final Pattern SEPARATOR_LINE =
      Pattern.compile("(?i)\"?sep=([\\t!-~])\"?(\r\n?|\n)");

  private final Window head;
  private final String name;
  private final ReadSettings settings;
  private final Format format;
  private final @Nullable Expectation table;
  private final int listed;
  private final List<String> detected = new ArrayList<>();
  private String separatorLine = "";

  DelimitedSniffer(
      Window head,
      String name,
      ReadSettings settings,
      Format format,
      @Nullable Expectation table,
      int listed) {
    this.head = head;
    this.name = name;
    this.settings = settings;
    this.format = format;
    this.table = table;
    this.listed = listed;
  }

  /** Adds to the notes what it detects or skips. */
  Dialect sniff(@Nullable Dialect likely, List<String> notes) {
    return likely != null && !likely.isSheet() && likely.format() == format && confirms(likely)
        ? likely
        : detect(notes);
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
    Sample sample = Sample.of(head, 0, likely.format(), likely.syntax(), settings, 2);
    List<Row> rows = sample.rows();
    return rows.size() == 2
        && rows.get(0).text().equals(likely.preamble().headerText())
        && rows.get(0).endByte() == likely.preamble().bytes()
        && rows.get(0).endLine() == likely.preamble().lines()
        && rows.get(1).cells().size() == likely.width()
        && header.stream().allMatch(name -> !name.startsWith(" ") && table.knows(name));
  }

  private Dialect detect(List<String> notes) {
    Sample sample = bestSample();
    if (!settings.strict
        && format == Format.CSV
        && sample.dialect().syntax().isPlain()
        && isPadded(sample)) {
      sample = sample(sample.dialect().syntax().with(CsvSyntax.Spacing.AFTER));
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
      width = listed > 0 ? listed : header.size();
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
    var preamble =
        header == null
            ? new Dialect.Preamble(
                separatorLine.length(), separatorLine.isEmpty() ? 0 : 1, separatorLine, notes)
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

  private Sample bestSample() {
    String usual = format == Format.TEXT || TSV_NAME.matcher(name).matches() ? "\t" : ",";
    Matcher line =
        SEPARATOR_LINE.matcher(
            new String(head.bytes(), head.start(), Math.min(head.available(), 16), ISO_8859_1));
    if (!settings.strict && format == Format.CSV && line.lookingAt()) {
      separatorLine = line.group();
      detected.add("a sep= line");
      return sample(CsvSyntax.of(settings, format, line.group(1)));
    }
    Sample best = sample(CsvSyntax.of(settings, format, usual));
    if (settings.delimiter != null
        || !settings.widths.isEmpty()
        || settings.strict
        || format == Format.TEXT) {
      return best;
    }
    int end = head.start() + head.available();
    for (String other : List.of(",", ";", "\t", "|")) {
      if (!other.equals(usual)
          && Swar.find(head.bytes(), head.start(), end, Swar.repeat(other.charAt(0))) < end) {
        Sample rival = sample(CsvSyntax.of(settings, format, other));
        if (Arrays.compare(merits(rival), merits(best)) > 0) {
          best = rival;
        }
      }
    }
    String chosen = best.dialect().syntax().delimiter();
    if (!chosen.equals(usual)) {
      detected.add(chosen.equals("\t") ? "tabs as the delimiter" : "the delimiter " + chosen);
    }
    return best;
  }

  private Sample sample(CsvSyntax syntax) {
    return Sample.of(head, separatorLine.length(), format, syntax, settings);
  }

  /** Ranks a reading of the first rows; earlier figures weigh more. */
  private double[] merits(Sample sample) {
    Expectation table = tableFor(sample);
    if (sample.rows().isEmpty()) {
      return new double[0];
    } else if (table == null) {
      double regularity = sample.regularity();
      String delimiter = sample.dialect().syntax().delimiter();
      // Values often hold commas, and seldom semicolons or tabs.
      double rarity = delimiter.equals(";") || delimiter.equals("\t") ? 1 : 0;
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
