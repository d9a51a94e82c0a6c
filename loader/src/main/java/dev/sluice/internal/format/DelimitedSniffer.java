package dev.sluice.internal.format;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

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

  private static final List<String> DELIMITERS = List.of(",", ";", "\t", "|");
  private static final int LONGEST_SEPARATOR_LINE = 16;
  private static final int MOST_ROWS_OF_WORDS = 1000;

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
        && !QuotingFinder.hasDoubts(head, sample)
        && !RuledTable.isRule(rows.get(1).text())
        && rows.get(0).text().equals(likely.preamble().headerText())
        && rows.get(0).endByte() == likely.preamble().bytes()
        && rows.get(0).endLine() == likely.preamble().lines()
        && rows.get(1).cells().size() == likely.width()
        && header.stream().allMatch(name -> !name.startsWith(" ") && table.knows(name));
  }

  private Dialect detect(List<String> notes) {
    Sample sample = firstSample();
    RuledTable ruled = null;
    if (!settings.strict && format == Format.CSV) {
      ruled = Boolean.FALSE.equals(settings.header) ? null : RuledTable.in(sample, table);
      sample = ruled == null ? bestSample(sample) : ruledSample(sample, ruled);
    }
    List<Row> rows = sample.rows();
    Expectation table = tableFor(sample);
    int at =
        ruled != null
            ? indexOf(ruled.header(), rows)
            : rows.isEmpty() ? HeaderFinder.NONE : findHeader(sample, table);
    Row header = at == HeaderFinder.NONE ? null : requireText(rows.get(at));
    Row rule = ruled == null ? null : ruled.rule();
    List<Row> data =
        rows.subList(at + 1, rows.size()).stream()
            .filter(row -> rule == null || !row.text().equals(rule.text()))
            .toList();
    int width = widthOf(header, data, table);
    if (settings.header == null && header == null && !rows.isEmpty() && format == Format.CSV) {
      detected.add("no header");
    }
    for (Row title : rows.subList(0, Math.max(at, 0))) {
      if (rule == null || !title.text().equals(rule.text())) {
        notes.add(
            Words.place(name, title.line())
                + ": skipped as a title: "
                + Words.quoted(title.text().strip()));
      }
    }
    if (!detected.isEmpty()) {
      notes.add(0, name + ": detected " + String.join(", ", detected) + ".");
    }
    return new Dialect(
        format,
        Dialect.Framing.LINES,
        withFullLines(sample.dialect().syntax(), data),
        header == null ? null : header.cells(),
        width,
        preamble(header, rule, notes));
  }

  private static int indexOf(Row header, List<Row> rows) {
    return (int)
        Math.min(
            rows.stream().takeWhile(row -> row.line() < header.line()).count(), rows.size() - 1);
  }

  private Row requireText(Row header) {
    int from = head.start() + header.startByte();
    RecordError undecodable =
        settings.stripNul && header.text().indexOf('\uFFFD') < 0
            ? null
            : new Utf8().check(head.bytes(), from, head.start() + header.endByte());
    if (undecodable != null) {
      throw new Failure(undecodable.at(name, header.line()), undecodable.wayOut());
    }
    return header;
  }

  /** A file of rejects gets the rule with the header, so that it is read in the same way. */
  private Dialect.Preamble preamble(@Nullable Row header, @Nullable Row rule, List<String> notes) {
    if (header == null) {
      return new Dialect.Preamble(
          separatorLine.length(), separatorLine.isEmpty() ? 0 : 1, separatorLine, notes);
    }
    Row last = rule == null ? header : rule;
    String text = separatorLine + header.text() + (rule == null ? "" : rule.text());
    return new Dialect.Preamble(last.endByte(), last.endLine(), text, notes);
  }

  static String withoutSeparatorLine(String headerText) {
    Matcher line = SEPARATOR_LINE.matcher(headerText);
    return line.lookingAt() && line.end() < headerText.length()
        ? headerText.substring(line.end())
        : headerText;
  }

  private int widthOf(@Nullable Row header, List<Row> data, @Nullable Expectation table) {
    boolean named = table == null ? listed > 0 : table.isListed();
    int width = table != null ? table.width() : data.isEmpty() ? 0 : data.get(0).cells().size();
    if (header != null && (table == null || !named)) {
      width = named ? listed : header.cells().size();
    }
    width = withTrailingDelimiter(width, header, data);
    if (header != null && !named && !settings.strict && width == header.cells().size()) {
      ShortHeader.refuse(name, header, data, table == null);
    }
    return width;
  }

  /** Where every line is as long as the widths, in one unit or the other, each shows its unit. */
  private CsvSyntax withFullLines(CsvSyntax syntax, List<Row> data) {
    FixedWidths widths = syntax.widths();
    if (widths == null || widths.gapped() || settings.strict || data.size() < 2) {
      return syntax;
    }
    boolean full =
        data.stream()
            .map(Row::content)
            .allMatch(line ->
                line.codePointCount(0, line.length()) == widths.total()
                    || line.getBytes(UTF_8).length == widths.total());
    return CsvSyntax.of(new FixedWidths(widths.characters(), full, false));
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
    if (table != null) {
      return finder.forTable(table, required);
    }
    int at = finder.forNewTable(required);
    if (!required && at != HeaderFinder.NONE && finder.isOnlyWords(at)) {
      // A word that comes again further down shows that the row is data after all.
      Sample longer =
          Sample.of(
              head,
              separatorLine.length(),
              format,
              sample.dialect().syntax(),
              settings,
              MOST_ROWS_OF_WORDS);
      new HeaderFinder(longer, line -> Words.place(name, line), settings.nulls)
          .requireUnlikeRowsBelow(at);
      detected.add("a header");
    }
    return at;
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

  /** Reads the first rows by the settings, a {@code sep=} line, or else the usual delimiter. */
  private Sample firstSample() {
    String usual = format == Format.TEXT || TSV_NAME.matcher(name).matches() ? "\t" : ",";
    int length = Math.min(head.available(), LONGEST_SEPARATOR_LINE);
    Matcher line =
        SEPARATOR_LINE.matcher(new String(head.bytes(), head.start(), length, ISO_8859_1));
    if (!settings.strict && format == Format.CSV && line.lookingAt()) {
      separatorLine = line.group();
      usual = line.group(1);
      detected.add("a sep= line");
    }
    return sample(CsvSyntax.of(settings, format, usual));
  }

  private Sample ruledSample(Sample first, RuledTable ruled) {
    detected.add("a rule under the header");
    CsvSyntax syntax = ruled.syntax();
    if (!settings.widths.isEmpty()
        || (settings.delimiter != null
            && (syntax.widths() != null || !syntax.delimiter().equals(settings.delimiter)))) {
      return first;
    }
    describe(first.dialect().syntax(), syntax);
    return sample(syntax);
  }

  private Sample bestSample(Sample first) {
    if (!settings.widths.isEmpty()) {
      return first;
    }
    var quoting = new QuotingFinder(head, separatorLine.length(), settings);
    boolean open = settings.delimiter == null && separatorLine.isEmpty();
    Sample best = requoted(first, quoting);
    int end = head.start() + head.available();
    for (String other : open ? DELIMITERS : List.<String>of()) {
      if (!other.equals(first.dialect().syntax().delimiter())
          && Swar.find(head.bytes(), head.start(), end, Swar.repeat(other.charAt(0))) < end) {
        Sample rival = requoted(sample(CsvSyntax.of(settings, format, other)), quoting);
        if (Arrays.compare(merits(rival), merits(best)) > 0) {
          best = rival;
        }
      }
    }
    if (open) {
      MissedDelimiter.refuse(name, best, tableFor(best), Boolean.FALSE.equals(settings.header));
    }
    CsvSyntax.Spacing spacing = spacingOf(best);
    if (spacing != best.dialect().syntax().spacing()) {
      best = requoted(sample(best.dialect().syntax().with(spacing)), quoting);
    }
    describe(first.dialect().syntax(), best.dialect().syntax());
    return best;
  }

  private Sample requoted(Sample sample, QuotingFinder quoting) {
    CsvSyntax syntax = quoting.find(sample);
    return syntax.quote() == sample.dialect().syntax().quote()
            && syntax.escape() == sample.dialect().syntax().escape()
        ? sample
        : sample(syntax);
  }

  private void describe(CsvSyntax usual, CsvSyntax found) {
    FixedWidths widths = found.widths();
    if (widths != null && widths.gapped()) {
      detected.add(
          "the widths " + widths.characters().stream().map(String::valueOf).collect(joining(",")));
    } else if (widths == null && !found.delimiter().equals(usual.delimiter())) {
      detected.add(
          switch (found.delimiter()) {
            case "\t" -> "tabs as the delimiter";
            case " " -> "a space as the delimiter";
            default -> "the delimiter " + found.delimiter();
          });
    }
    if (found.spacing() != usual.spacing()) {
      detected.add(
          found.spacing() == CsvSyntax.Spacing.AFTER
              ? "a space after each delimiter"
              : "spaces around the values");
    }
    if (found.hasQuote() && found.quote() != usual.quote()) {
      detected.add("single quotes");
    }
    if (found.escape() == '\\' && usual.escape() != '\\') {
      detected.add("quotes escaped with a backslash");
    }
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

  /** Spaces are padding if each delimiter has them, in a first row of words and in the rest. */
  private static CsvSyntax.Spacing spacingOf(Sample sample) {
    CsvSyntax syntax = sample.dialect().syntax();
    List<Row> rows = sample.rows().stream().filter(row -> row.cells().size() > 1).toList();
    if (!syntax.isPlain()
        || rows.isEmpty()
        || !rows.get(0).text().contains(" ")
        || rows.get(0).cells().stream().anyMatch(cell -> cell.isBlank() || Sample.isValue(cell))) {
      return syntax.spacing();
    }
    List<List<String>> plain =
        rows.stream()
            .filter(row -> row.text().indexOf(syntax.quote()) < 0 || row.equals(rows.get(0)))
            .map(Row::cells)
            .toList();
    if (!plain.stream()
        .flatMap(cells -> cells.stream().skip(1))
        .allMatch(cell -> cell.isEmpty() || cell.startsWith(" "))) {
      return syntax.spacing();
    }
    boolean before =
        plain.stream()
            .flatMap(cells -> cells.stream().limit(cells.size() - 1))
            .allMatch(cell -> cell.endsWith(" "));
    return before ? CsvSyntax.Spacing.AROUND : CsvSyntax.Spacing.AFTER;
  }
}
