package dev.sluice.internal.format;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.internal.input.ReadSettings;
import dev.sluice.options.Format;
import org.jspecify.annotations.Nullable;

/**
 * What says where a field lies in a line of text.
 *
 * @param quote a byte that is not ASCII if nothing is quoted
 * @param widths null unless they take the delimiter's place
 */
public record CsvSyntax(
    String delimiter, byte quote, byte escape, Spacing spacing, @Nullable FixedWidths widths) {
  static final byte NO_QUOTE = (byte) ReadSettings.NO_QUOTE;

  /** Which spaces belong to no value. */
  public enum Spacing {
    NONE,
    /** One after each delimiter. */
    AFTER,
    /** All around each value. */
    AROUND,
    /** As {@link #AROUND}, and each line begins and ends with the delimiter. */
    BOXED,
    /** Any run of spaces and tabs, which is the delimiter. */
    RUNS
  }

  static CsvSyntax unquoted(String delimiter, Spacing spacing) {
    return new CsvSyntax(delimiter, NO_QUOTE, NO_QUOTE, spacing, null);
  }

  static CsvSyntax of(FixedWidths widths) {
    return new CsvSyntax(" ", NO_QUOTE, NO_QUOTE, Spacing.NONE, widths);
  }

  /** Returns what the settings say, with this delimiter if they name none. */
  static CsvSyntax of(ReadSettings settings, Format format, String otherwise) {
    if (!settings.widths.isEmpty()) {
      return of(new FixedWidths(settings.widths, false, false));
    }
    boolean text = format == Format.TEXT;
    char quote = requireNonNullElse(settings.quote, text ? ReadSettings.NO_QUOTE : '"');
    char escape = text ? '\\' : requireNonNullElse(settings.escape, quote);
    String delimiter = requireNonNullElse(settings.delimiter, otherwise);
    boolean runs = delimiter.equals(ReadSettings.SPACES);
    return new CsvSyntax(
        runs ? " " : delimiter,
        (byte) quote,
        (byte) escape,
        runs ? Spacing.RUNS : Spacing.NONE,
        null);
  }

  CsvSyntax with(Spacing other) {
    return new CsvSyntax(delimiter, quote, escape, other, widths);
  }

  CsvSyntax quotedBy(byte otherQuote, byte otherEscape) {
    return new CsvSyntax(delimiter, otherQuote, otherEscape, spacing, widths);
  }

  public boolean hasQuote() {
    return quote > 0;
  }

  /** Says whether a field of CSV was written in quotes. */
  public boolean quotes(Fields fields, int field) {
    int start = fields.start(field);
    return (fields.kind(field) & Fields.COPIED) != 0
        || (hasQuote() && start > 0 && fields.bytes(field)[start - 1] == quote);
  }

  /** Says whether one ASCII character, with at most a space after it, ends each field. */
  public boolean isPlain() {
    return widths == null
        && delimiter.length() == 1
        && delimiter.charAt(0) < 0x80
        && (spacing == Spacing.NONE || spacing == Spacing.AFTER);
  }

  /** Returns the text that tells it from any other, as a stored checksum needs. */
  String signature() {
    return widths != null
        ? widths.characters().toString()
        : delimiter + " " + quote + " " + escape + " " + spacing;
  }
}
