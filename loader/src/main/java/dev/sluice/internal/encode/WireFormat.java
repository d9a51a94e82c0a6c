package dev.sluice.internal.encode;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.internal.base.Bytes;
import dev.sluice.internal.catalog.Column;
import dev.sluice.internal.mapping.SentField;
import dev.sluice.internal.value.Encoder;
import dev.sluice.internal.value.Encoders;
import dev.sluice.internal.value.PgType;
import dev.sluice.internal.value.ZoneOffsets;
import dev.sluice.options.Method;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How a load's rows are encoded.
 *
 * @param zoneKnown whether a time without a zone may be left to the server
 * @param staging what a staged row carries besides its values, or null
 */
public record WireFormat(
    Method method,
    ZoneOffsets zone,
    boolean zoneKnown,
    @Nullable Staging staging,
    Lineage lineage) {
  /** Only an INSERT can pack columns. */
  public WireFormat {
    if (staging != null && staging.columns().size() > Staging.MOST_DIRECT_COLUMNS) {
      method = Method.INSERT;
    }
  }

  /**
   * The bookkeeping columns of a staging table.
   *
   * @param columns the table columns that it has, in the order of the absence flags
   * @param sparse whether rows may lack some of them
   * @param keepsOriginals whether each record's bytes are kept, for the reject file
   */
  public record Staging(List<Column> columns, boolean sparse, boolean keepsOriginals) {
    public static final String ORDINAL = "sluice_ordinal";

    /** The document's index above {@link #LINE_BITS}, and the line below. */
    public static final String PLACE = "sluice_place";

    /** A 1 for each column that the record lacks, and a 0 for each other. */
    public static final String ABSENT = "sluice_absent";

    public static final String ORIGINAL = "sluice_original";
    public static final int LINE_BITS = 40;

    /** Leaves room among a table's 1,600 columns for the stage's own. Any more are packed. */
    public static final int MOST_DIRECT_COLUMNS = 1590;

    public List<Column> bookkeeping() {
      List<Column> extra =
          new ArrayList<>(List.of(column(ORDINAL, PgType.BIGINT), column(PLACE, PgType.BIGINT)));
      if (sparse) {
        extra.add(column(ABSENT, PgType.TEXT));
      }
      if (keepsOriginals) {
        extra.add(column(ORIGINAL, PgType.BYTEA));
      }
      return extra;
    }

    public List<SentField> slots() {
      return bookkeeping().stream().map(column -> SentField.of(column, -1)).toList();
    }

    /** Adds the first two of a row's bookkeeping values. */
    public void putPlace(long ordinal, int input, long line, boolean binary, Bytes out) {
      putNumber(ordinal, binary, out);
      putNumber((long) input << LINE_BITS | line, binary, out);
    }

    /** Adds the last, if it is kept. */
    public void putOriginal(byte[] bytes, int from, int to, boolean binary, Bytes out) {
      if (keepsOriginals && binary) {
        out.putField(bytes, from, to);
      } else if (keepsOriginals) {
        out.putField("\\x" + HexFormat.of().formatHex(bytes, from, to));
      }
    }

    private static void putNumber(long number, boolean binary, Bytes out) {
      if (binary) {
        out.putLongField(number);
      } else {
        out.putField(Long.toString(number));
      }
    }

    private static Column column(String name, PgType type) {
      return new Column(name, type, false, null, null, Column.Access.FULL);
    }
  }

  /** Returns the values that follow each record's own. */
  public List<SentField> trailing() {
    return Stream.concat(
            lineage.slots().stream(), staging == null ? Stream.empty() : staging.slots().stream())
        .toList();
  }

  /** Returns the encoder for a binary payload, or null if this type has to go as text. */
  public @Nullable Encoder encoderFor(PgType type) {
    return method == Method.INSERT && type.element() != null ? null : Encoders.of(type, zone);
  }

  /** Says whether the server may refuse a value of this type that the encoder let through. */
  public boolean isUnjudged(PgType type) {
    PgType inner = requireNonNullElse(type.element(), type);
    return encoderFor(type) == null || type.isDomain() || inner.isCheckedByServer();
  }

  /** COPY takes a whole statement in one form; INSERT takes each column in its own. */
  public boolean canBeBinary(List<SentField> slots) {
    return method == Method.INSERT
        || slots.stream().allMatch(slot -> encoderFor(slot.type()) != null);
  }
}
