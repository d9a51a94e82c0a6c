package dev.sluice.internal.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.internal.base.Message;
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
    /** The records that a {@link JsonRecordFilter} has taken out of their document. */
    FRAMES,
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
    } else if (framing == Framing.FRAMES) {
      return new JsonFrameScanner();
    } else if (framing != Framing.LINES) {
      return new JsonValueScanner(framing == Framing.ARRAY);
    }
    boolean text = format == Format.TEXT;
    return (format == Format.CSV || text) && syntax.hasQuote()
        ? new CsvScanner(syntax, text)
        : new LineScanner(text);
  }

  /** Returns a splitter; for JSON, one that fills the fields that {@code keys} names. */
  public Splitter splitter(ReadSettings settings, JsonKeys keys) {
    if (isSheet()) {
      return new SheetSplitter(width, settings);
    }
    Splitter own =
        switch (format) {
          case CSV -> csvSplitter(settings);
          case TEXT ->
              new TextSplitter(
                  syntax, new NullMarkers(settings.nulls, "\\N"), width > 1 && !settings.strict);
          case JSONL -> new JsonSplitter(keys, settings.nulls, settings.strict);
          case LINES -> new WholeSplitter(!settings.strict);
        };
    return NulStripper.around(own, this, settings);
  }

  private Splitter csvSplitter(ReadSettings settings) {
    var nulls = new NullMarkers(settings.nulls, "");
    Blanks blanks = settings.strict ? Blanks.NONE : width > 1 ? Blanks.VALUELESS : Blanks.EMPTY;
    FixedWidths widths = syntax.widths();
    if (widths != null) {
      return new FixedWidthSplitter(widths, nulls, blanks);
    } else if (syntax.isPlain()) {
      return new CsvSplitter(syntax, nulls, blanks);
    }
    return syntax.spacing() == CsvSyntax.Spacing.NONE
        ? new LongDelimiterSplitter(syntax, nulls, blanks)
        : new SpacedSplitter(syntax, nulls, blanks);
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
        found > width
            ? "Put quotes around a value that holds the delimiter"
            : found == 1 ? Message.of("Use --skip-last N if it is a footer") : "");
  }

  /**
   * The header gives the records their meaning, so each checksum of them starts with it. So does a
   * syntax that is not plain, such as other widths, under which the same bytes would load as well.
   */
  public CRC32C newChecksum() {
    var checksum = new CRC32C();
    checksum.update(preamble().headerText().getBytes(UTF_8));
    if (!syntax.isPlain() || (format == Format.TEXT && syntax.hasQuote())) {
      checksum.update(syntax.signature().getBytes(UTF_8));
    }
    return checksum;
  }
}
