package dev.sluice.internal.objects;

import static java.util.Objects.requireNonNull;

import dev.sluice.internal.base.Bytes;
import dev.sluice.internal.base.Failure;
import dev.sluice.internal.base.RecordError;
import dev.sluice.internal.base.Words;
import dev.sluice.internal.encode.UncheckedValue;
import dev.sluice.internal.encode.WireFormat;
import dev.sluice.internal.mapping.SentField;
import dev.sluice.rows.RowBuilder;
import dev.sluice.spi.FlatColumn;
import dev.sluice.spi.ValueSink;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Takes the values of one record or one column at a time, and writes those that have a slot. */
final class ValueWriter implements ValueSink {
  /** The room that all columns together have for their dictionaries' encoded entries. */
  private static final int ENTRY_BYTES = 4 << 20;

  /** By field. A field that is ignored has none. */
  private final @Nullable ColumnWriter[] columns;

  private final WireFormat wire;
  private final ColumnWriter.Row row;
  private int field;

  /** How far each value moves the field: 1 along a record, and 0 down a column. */
  private int step;

  ValueWriter(TypedLayout layout, WireFormat wire, Bytes out, Consumer<String> notices) {
    this.wire = wire;
    row = new ColumnWriter.Row(out);
    columns = new ColumnWriter[layout.fields().size()];
    for (SentField slot : layout.slots()) {
      columns[slot.field()] =
          new ColumnWriter(
              slot,
              layout.spelledAs(slot),
              wire,
              row,
              new EncodedEntries(ENTRY_BYTES / columns.length),
              () ->
                  notices.accept(
                      "PostgreSQL keeps microseconds, so the nanoseconds in "
                          + slot.name()
                          + " are rounded."));
    }
  }

  void start(boolean binary) {
    useEncoders(_ -> binary);
  }

  private void useEncoders(Predicate<SentField> wanted) {
    for (ColumnWriter column : columns) {
      if (column != null) {
        column.useEncoder(wanted.test(column.slot));
      }
    }
  }

  /** Returns false if an encoder abstained. */
  boolean write(TypedBatch batch, int record) {
    begin(0, 1);
    batch.write(record, this);
    if (field != columns.length) {
      throw wrongCount();
    }
    return !row.abstained;
  }

  /** Returns one field of several records, or null if its encoder abstained. */
  @Nullable TileColumn column(ColumnBatch batch, int index, int first, int rows) {
    FlatColumn flat = batch.flat(index).orElse(null);
    TileColumn stored =
        flat == null ? null : requireNonNull(columns[index]).asStored(flat, first, rows);
    if (stored != null) {
      return stored;
    }
    var written = new TileColumn.Encoded(row.out, row.out.size());
    begin(index, 0);
    batch.write(index, first, first + rows, this);
    return row.abstained ? null : written;
  }

  private void begin(int firstField, int fieldStep) {
    field = firstField;
    step = fieldStep;
    row.abstained = false;
  }

  /**
   * Returns the values that only the server can judge. The caller drops what this writes, and
   * starts again.
   */
  List<UncheckedValue> doubts(TypedBatch batch, int record, boolean unjudgedToo) {
    List<UncheckedValue> doubts = new ArrayList<>(1);
    useEncoders(slot -> !(unjudgedToo && wire.isUnjudged(slot.type())));
    row.doubted =
        (column, value) -> {
          if (unjudgedToo || column.encodes()) {
            doubts.add(new UncheckedValue(record, column.slot, value, value));
          }
        };
    try {
      write(batch, record);
    } finally {
      row.doubted = null;
    }
    return doubts;
  }

  private Failure wrongCount() {
    return new Failure(
        "The mapping must add exactly one value for each of its "
            + Words.count(columns.length, "column")
            + ".",
        "");
  }

  private @Nullable ColumnWriter next() {
    if (field == columns.length) {
      throw wrongCount();
    }
    ColumnWriter column = columns[field];
    field += step;
    return column;
  }

  @Override
  public RowBuilder addNull() {
    if (next() != null) {
      row.out.putNullField();
    }
    return this;
  }

  @Override
  public RowBuilder addLong(long value) {
    ColumnWriter column = next();
    if (column != null) {
      column.putLong(value);
    }
    return this;
  }

  @Override
  public RowBuilder addDouble(double value) {
    ColumnWriter column = next();
    if (column != null) {
      column.putDouble(value);
    }
    return this;
  }

  @Override
  public RowBuilder addFloat(float value) {
    ColumnWriter column = next();
    if (column != null) {
      column.putFloat(value);
    }
    return this;
  }

  @Override
  public RowBuilder addBoolean(boolean value) {
    ColumnWriter column = next();
    if (column != null) {
      column.putBoolean(value);
    }
    return this;
  }

  @Override
  public RowBuilder addDecimal(long unscaled, int scale) {
    ColumnWriter column = next();
    if (column != null) {
      column.putDecimal(unscaled, scale);
    }
    return this;
  }

  @Override
  public RowBuilder addDate(long epochDay) {
    ColumnWriter column = next();
    if (column != null) {
      column.putDate(epochDay);
    }
    return this;
  }

  @Override
  public RowBuilder addInstant(long epochMicros) {
    ColumnWriter column = next();
    if (column != null) {
      column.putTimestamp(epochMicros, true);
    }
    return this;
  }

  @Override
  public RowBuilder addLocalDateTime(long epochMicros) {
    ColumnWriter column = next();
    if (column != null) {
      column.putTimestamp(epochMicros, false);
    }
    return this;
  }

  @Override
  public RowBuilder addUtf8(byte[] text) {
    addUtf8(text, 0, text.length);
    return this;
  }

  @Override
  public void addUtf8(byte[] text, int from, int to) {
    ColumnWriter column = next();
    if (column != null) {
      column.putUtf8(text, from, to);
    }
  }

  @Override
  public void addEntry(Dictionary dictionary, int entry) {
    ColumnWriter column = next();
    if (column == null
        || (row.doubted == null && column.entries.copy(dictionary, entry, row.out))) {
      return;
    }
    int mark = row.out.size();
    field -= step;
    dictionary.write(entry, this);
    if (row.doubted == null && !row.abstained) {
      column.entries.keep(entry, row.out, mark);
    }
  }

  @Override
  public void addInvalid(String problem, Object standIn) {
    ColumnWriter column = next();
    if (column != null) {
      throw new RecordError(RecordError.BAD_VALUE, column.slot.name(), problem, "");
    }
  }

  @Override
  public RowBuilder add(@Nullable Object wrapped) {
    Object value = JavaSpelling.unwrap(wrapped);
    return switch (value) {
      case null -> addNull();
      case Long _, Integer _, Short _, Byte _ -> addLong(((Number) value).longValue());
      case Double number -> addDouble(number);
      case Float number -> addFloat(number);
      default -> {
        ColumnWriter column = next();
        if (column != null) {
          column.put(value);
        }
        yield this;
      }
    };
  }
}
