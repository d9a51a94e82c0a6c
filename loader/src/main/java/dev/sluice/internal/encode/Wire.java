package dev.sluice.internal.encode;

import dev.sluice.internal.catalog.Column;
import dev.sluice.internal.mapping.Slot;
import dev.sluice.internal.value.Encoder;
import dev.sluice.internal.value.Encoders;
import dev.sluice.internal.value.PgType;
import dev.sluice.internal.value.ZoneOffsets;
import dev.sluice.options.Method;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a load's rows are encoded.
 *
 * @param zoneKnown whether a time without a zone may be left to the server
 * @param staging what a staged row carries besides its values, or null
 */
public record Wire(Method method, ZoneOffsets zone, boolean zoneKnown, @Nullable Staging staging) {
  /** Only an INSERT can pack columns. */
  public Wire {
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

    private static Column column(String name, PgType type) {
      return new Column(name, type, false, null, null, Column.Access.FULL);
    }
  }

  /** Returns the encoder for a binary payload, or null if this type has to go as text. */
  public @Nullable Encoder encoderFor(PgType type) {
    return method == Method.INSERT && type.element() != null ? null : Encoders.of(type, zone);
  }

  /** COPY takes a whole statement in one form; INSERT takes each column in its own. */
  public boolean canBeBinary(List<Slot> slots) {
    return method == Method.INSERT
        || slots.stream().allMatch(slot -> encoderFor(slot.type()) != null);
  }
}
