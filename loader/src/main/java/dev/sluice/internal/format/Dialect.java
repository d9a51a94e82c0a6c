package dev.sluice.internal.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.internal.base.RecordError;
import dev.sluice.internal.base.Words;
import dev.sluice.internal.input.ReadSettings;
import dev.sluice.options.Format;
import java.util.List;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * How one input is written.
 *
 * @param framing how the records follow each other
 * @param header the field names, or null if the input has none
 * @param width the fields in each record; 0 where that is open
 * @param preamble what comes before the first data record
 */
public record Dialect(
    Format format,
    Framing framing,
    CsvSyntax syntax,
    @Nullable List<String> header,
    int width,
    Preamble preamble) {

  public enum Framing {
    LINES,
    ARRAY,
    SEQUENCE,
    /** The rows of a workbook's sheet. */
    ROWS
  }

  /**
   * Titles and header.
   *
   * @param headerText the header line as it was written, or the empty string
   * @param notes what was detected or skipped, for the user
   */
  public record Preamble(int bytes, int lines, String headerText, List<String> notes) {
    static final Preamble NONE = new Preamble(0, 0, "", List.of());
  }

  public boolean isSheet() {
    return framing == Framing.ROWS;
  }

  RecordScanner scanner() {
    if (isSheet()) {
      return new LineScanner(false);
    } else if (framing != Framing.LINES) {
      return new JsonValueScanner(framing == Framing.ARRAY);
    }
    return format == Format.CSV ? new CsvScanner(syntax) : new LineScanner(format == Format.TEXT);
  }

  /** Returns a splitter; for JSON, one that fills the fields that {@code keys} names. */
  public Splitter splitter(ReadSettings settings, JsonKeys keys) {
    if (isSheet()) {
      return new SheetSplitter(width, settings);
    }
    boolean wide = width > 1;
    return switch (format) {
      case CSV ->
          new CsvSplitter(
              syntax,
              new NullMarkers(settings.nulls, ""),
              settings.strict
                  ? CsvSplitter.Blanks.NONE
                  : wide ? CsvSplitter.Blanks.VALUELESS : CsvSplitter.Blanks.EMPTY);
      case TEXT ->
          new TextSplitter(
              syntax.delimiter(), new NullMarkers(settings.nulls, "\\N"), wide && !settings.strict);
      case JSONL -> new JsonSplitter(keys, settings.nulls);
      case LINES -> new WholeSplitter(!settings.strict);
    };
  }

  /** Returns the fault of a record that has the wrong number of fields. */
  public RecordError wrongWidth(Fields fields) {
    int found = fields.count();
    return RecordError.malformed(
        "the record has "
            + Words.count(found, "field")
            + ", not "
            + width
            + (found == 1 ? ": " + Words.quoted(fields.text(0)) + "." : "."),
        found > width ? "Put quotes around a value that holds the delimiter" : "");
  }

  /** The header gives the records their meaning, so each checksum of them starts with it. */
  public CRC32C newChecksum() {
    var checksum = new CRC32C();
    checksum.update(preamble().headerText().getBytes(UTF_8));
    return checksum;
  }
}
