package dev.sluice.internal.input;

import dev.sluice.internal.base.Message;
import dev.sluice.options.Format;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How inputs are read. A null means "detect it". Never changed once it is in use. */
public final class ReadSettings implements Cloneable {
  /** The delimiter that stands for any run of spaces and tabs. */
  public static final String SPACES = "spaces";

  /** The scanner needs some byte to look for, and this one is in no UTF-8 text. */
  public static final char NO_QUOTE = 0xFF;

  public @Nullable Format format;
  public @Nullable String delimiter;
  public List<Integer> widths = List.of();
  public @Nullable Character quote;
  public @Nullable Character escape;
  public @Nullable Boolean header;
  public long skipLines;
  public @Nullable Integer skipLast;
  public boolean stripNul;
  public long limit = Long.MAX_VALUE;
  public List<String> nulls = List.of();
  public @Nullable Charset encoding;
  public @Nullable Character decimal;
  public @Nullable String dateOrder;

  /** A pattern or an epoch's unit, if the order does not say all. */
  public @Nullable String dateFormat;

  public @Nullable RecordsPath records;
  public @Nullable String timeZone;
  public @Nullable SheetChoice sheet;
  public boolean strict;
  public int maxRecordBytes = 64 << 20;

  /** Returns why the settings that say where fields lie cannot go together, if they cannot. */
  public Optional<Message> conflict() {
    String between = delimiter == null || delimiter.equals(SPACES) ? "" : delimiter;
    Message conflict = null;
    if (escape != null && quote != null && quote == NO_QUOTE) {
      conflict = Message.of("--escape comes before a quote, so it cannot go with --quote none.");
    } else if (!widths.isEmpty() && (delimiter != null || quote != null || escape != null)) {
      conflict = Message.of("Fields of fixed --widths have no --delimiter, --quote or --escape.");
    } else if (quote == null
        ? format != Format.TEXT && between.contains("\"")
        : quote != NO_QUOTE && between.indexOf(quote) >= 0) {
      conflict = Message.of("--delimiter and --quote must differ.");
    } else if (format == Format.TEXT && (between.contains("\\") || SPACES.equals(delimiter))) {
      conflict = Message.of("--delimiter cannot be a backslash or spaces in the text format.");
    }
    return Optional.ofNullable(conflict);
  }

  /** Returns the path of the array that holds the JSON records, if they are inside one. */
  public @Nullable RecordsPath recordsArray() {
    return records != null && records.inArray() ? records : null;
  }

  @Override
  public ReadSettings clone() {
    try {
      return (ReadSettings) super.clone();
    } catch (CloneNotSupportedException e) {
      throw new AssertionError(e);
    }
  }
}
