package dev.sluice.internal.format;

import dev.sluice.internal.base.RecordError;
import dev.sluice.internal.base.Swar;
import dev.sluice.internal.format.Sample.Row;
import dev.sluice.internal.input.ReadSettings;
import dev.sluice.internal.input.Window;
import dev.sluice.options.Format;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Tells single quotes, and quotes escaped with a backslash, from CSV's own. */
final class QuotingFinder {
  private static final byte SINGLE = '\'';
  private static final byte BACKSLASH = '\\';

  private final Window head;
  private final int skippedBytes;
  private final ReadSettings settings;
  private final boolean hasBackslash;

  /** What one record's fields are: in quotes, or words outside any. */
  private record Shape(int width, int quoted, int bareWords) {}

  /**
   * The first bytes under one syntax.
   *
   * @param faults the records whose quotes are broken
   * @param regular the records that have the commonest number of fields
   * @param others how many have another
   */
  private record Reading(CsvSyntax syntax, int bytes, int faults, List<Shape> regular, int others) {
    int quoted() {
      return regular.stream().mapToInt(Shape::quoted).sum();
    }
  }

  QuotingFinder(Window head, int skippedBytes, ReadSettings settings) {
    this.head = head;
    this.skippedBytes = skippedBytes;
    this.settings = settings;
    hasBackslash = hasBackslash(head);
  }

  private static boolean hasBackslash(Window head) {
    int end = head.start() + head.available();
    return Swar.find(head.bytes(), head.start(), end, Swar.repeat(BACKSLASH)) < end;
  }

  /** Says whether an input with these first rows could be quoted in another way than CSV's. */
  static boolean hasDoubts(Window head, Sample sample) {
    return hasSingleQuotes(sample) || hasBackslash(head);
  }

  private static boolean hasSingleQuotes(Sample sample) {
    for (Row row : sample.rows()) {
      if (row.text().indexOf(SINGLE) >= 0
          && row.cells().stream().anyMatch(cell -> cell.startsWith("'"))) {
        return true;
      }
    }
    return false;
  }

  /** Returns the sample's syntax with the quoting that its input has. */
  CsvSyntax find(Sample sample) {
    CsvSyntax given = sample.dialect().syntax();
    boolean maybeSingle = settings.quote == null && hasSingleQuotes(sample);
    if (settings.escape != null || !given.hasQuote() || !(hasBackslash || maybeSingle)) {
      return given;
    }
    Reading usual = withBestEscape(given);
    if (!maybeSingle || (usual.faults() == 0 && usual.quoted() > 0)) {
      return usual.syntax();
    }
    Reading single = withBestEscape(given.quotedBy(SINGLE, SINGLE));
    return mends(single, usual) || quotesAllWords(single, usual) ? single.syntax() : usual.syntax();
  }

  /**
   * Says whether the guess parses where the usual reading does not. Rows that it hides in a quote,
   * closed or still open, are not mended.
   */
  private boolean mends(Reading guess, Reading usual) {
    Reading same = guess.bytes() < usual.bytes() ? read(usual.syntax(), guess.bytes()) : usual;
    if (guess.faults() > 0 || guess.others() > same.others() + same.faults()) {
      return false;
    }
    return same.faults() > 0
        || guess.bytes() > usual.bytes()
        || (guess.others() < same.others() && guess.regular().size() >= same.regular().size());
  }

  /** Values may begin with an apostrophe, but not every word of a file ends with one too. */
  private static boolean quotesAllWords(Reading single, Reading usual) {
    List<Shape> rows = single.regular();
    if (single.faults() > 0 || single.others() > usual.others() || single.quoted() < 2) {
      return false;
    }
    boolean header = rows.getFirst().quoted() == rows.getFirst().width();
    boolean sameRows = rows.size() + single.others() == usual.regular().size() + usual.others();
    return (header && rows.getFirst().width() > 1)
        || ((header || sameRows) && rows.stream().skip(1).allMatch(row -> row.bareWords() == 0));
  }

  private Reading withBestEscape(CsvSyntax doubling) {
    Reading doubled = read(doubling);
    if (!hasBackslash) {
      return doubled;
    }
    Reading escaped = read(doubling.quotedBy(doubling.quote(), BACKSLASH));
    return mends(escaped, doubled) ? escaped : doubled;
  }

  private Reading read(CsvSyntax syntax) {
    return read(syntax, Integer.MAX_VALUE);
  }

  /** Judges the records that begin within so many bytes. */
  private Reading read(CsvSyntax syntax, int reach) {
    var dialect =
        new Dialect(Format.CSV, Dialect.Framing.LINES, syntax, null, 2, Dialect.Preamble.NONE);
    byte[] bytes = head.bytes();
    int base = head.start() + skippedBytes;
    int end = head.start() + head.available();
    var block = new Block();
    int faults = 0;
    try {
      dialect.scanner().scan(bytes, base, end, head.ended(), block, Integer.MAX_VALUE);
      faults += head.ended() && base + block.length() < end ? 1 : 0;
    } catch (RecordError _) {
      faults++;
    }
    Splitter splitter = dialect.splitter(settings, new OpenKeys());
    var fields = new Fields();
    Map<Integer, List<Shape>> byWidth = new HashMap<>();
    List<Shape> regular = List.of();
    int records = 0;
    for (int record = 0; record < block.count() && block.start(record) < reach; record++) {
      try {
        if (splitter.split(bytes, base + block.start(record), base + block.end(record), fields)) {
          List<Shape> alike = byWidth.computeIfAbsent(fields.count(), _ -> new ArrayList<>());
          alike.add(shapeOf(fields, syntax));
          regular = alike.size() > regular.size() ? alike : regular;
          records++;
        }
      } catch (RecordError _) {
        faults++;
      }
    }
    return new Reading(syntax, block.length(), faults, regular, records - regular.size());
  }

  private static Shape shapeOf(Fields fields, CsvSyntax syntax) {
    int quoted = 0;
    int bareWords = 0;
    for (int field = 0; field < Math.min(fields.count(), Fields.MOST); field++) {
      if (syntax.quotes(fields, field)) {
        quoted++;
      } else if (syntax.quote() == SINGLE && fields.hasValue(field)) {
        String text = fields.excerpt(field);
        bareWords += Sample.isValue(text) || NullMarkers.isCommon(text) || text.equals("?") ? 0 : 1;
      }
    }
    return new Shape(fields.count(), quoted, bareWords);
  }
}
