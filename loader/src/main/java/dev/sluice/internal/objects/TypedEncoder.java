package dev.sluice.internal.objects;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.sluice.internal.base.Bytes;
import dev.sluice.internal.base.RecordError;
import dev.sluice.internal.encode.BadRecord;
import dev.sluice.internal.encode.Payload;
import dev.sluice.internal.encode.RowShape;
import dev.sluice.internal.encode.UncheckedValue;
import dev.sluice.internal.encode.WireFormat;
import dev.sluice.internal.mapping.SentField;
import dev.sluice.internal.source.RecordBatch;
import dev.sluice.internal.source.RecordEncoder;
import dev.sluice.internal.source.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Turns typed records into rows, through the same encoders as a text file's fields. */
final class TypedEncoder implements RecordEncoder {
  private static final int MOST_KEPT = 32 << 20;
  private static final byte[] NOTHING = {};

  private final List<TypedInput> inputs;
  private final List<TypedLayout> layouts;
  private final WireFormat wire;
  private final BoundTyped.Rejecter rejecter;
  private final Consumer<String> notices;
  private final Payload payload = new Payload(MOST_KEPT);
  private Writers writers;
  private byte[] file = NOTHING;
  private @Nullable TypedBatch current;

  /** What it takes to write the records of one layout. */
  private final class Writers {
    final TypedLayout layout;
    final RowShape shape;
    final ValueWriter values;
    final @Nullable RowTile tile;
    final boolean hasTrailing;
    final JsonRow json;
    final byte[] absentFlags;
    final boolean canBeBinary;
    final boolean hasUnjudgedTypes;

    Writers(TypedLayout layout) {
      this.layout = layout;
      WireFormat.Staging staging = wire.staging();
      List<SentField> sent = new ArrayList<>(layout.slots());
      sent.addAll(wire.trailing());
      shape = new RowShape(sent, Set.of());
      values = new ValueWriter(layout, wire, payload.bytes(), notices);
      tile = layout.isFile() ? new RowTile(layout, sent.size(), wire, notices) : null;
      hasTrailing = sent.size() > layout.slots().size();
      json = JsonRow.forRejects(layout);
      absentFlags =
          staging == null
              ? NOTHING
              : staging.columns().stream()
                  .map(column -> layout.provided().contains(column.name()) ? "0" : "1")
                  .collect(joining())
                  .getBytes(US_ASCII);
      canBeBinary = wire.canBeBinary(layout.slots());
      hasUnjudgedTypes = layout.slots().stream().anyMatch(slot -> wire.isUnjudged(slot.type()));
    }
  }

  TypedEncoder(
      List<TypedInput> inputs,
      List<TypedLayout> layouts,
      WireFormat wire,
      BoundTyped.Rejecter rejecter,
      Consumer<String> notices) {
    this.inputs = inputs;
    this.layouts = layouts;
    this.wire = wire;
    this.rejecter = rejecter;
    this.notices = notices;
    writers = new Writers(layouts.getFirst());
  }

  private TypedBatch batch() {
    return requireNonNull(current);
  }

  @Override
  @SuppressWarnings("ReferenceEquality") // Inputs that are alike share one layout.
  public Payload open(RecordBatch batch) {
    current = (TypedBatch) batch;
    current.decode();
    file = inputs.get(current.input()).name().getBytes(UTF_8);
    TypedLayout layout = layouts.get(current.input());
    if (layout != writers.layout) {
      writers = new Writers(layout);
    }
    if (writers.tile != null) {
      writers.tile.open((ColumnBatch) current);
    }
    return payload;
  }

  @Override
  public boolean canBeBinary() {
    return writers.canBeBinary;
  }

  @Override
  public boolean hasUnjudgedTypes() {
    return writers.hasUnjudgedTypes;
  }

  @Override
  public void start(boolean binary) {
    writers.values.start(binary);
    if (writers.tile != null) {
      writers.tile.start(binary);
    }
  }

  @Override
  public Outcome encode(int record) {
    RowTile tile = writers.tile;
    if ((tile == null || !tile.write(record, payload.bytes())) && !writeAlone(record)) {
      return Outcome.ABSTAINED;
    } else if (writers.hasTrailing) {
      putTrailing(record);
    }
    payload.endRow(writers.shape, record);
    return Outcome.WRITTEN;
  }

  private boolean writeAlone(int record) {
    payload.bytes().putShort(writers.shape.slots().size());
    return writers.values.write(batch(), record);
  }

  private void putTrailing(int record) {
    wire.lineage().put(file, batch().first() + record + 1, payload.isBinary(), payload.bytes());
    WireFormat.Staging staging = wire.staging();
    if (staging != null) {
      putBookkeeping(staging, record);
    }
  }

  private void putBookkeeping(WireFormat.Staging staging, int record) {
    TypedBatch batch = batch();
    boolean binary = payload.isBinary();
    staging.putPlace(
        batch.ordinal() + record,
        batch.input(),
        batch.first() + record + 1,
        binary,
        payload.bytes());
    if (staging.sparse()) {
      payload.bytes().putField(writers.absentFlags, 0, writers.absentFlags.length);
    }
    byte[] original = staging.keepsOriginals() ? writers.json.of(batch, record) : NOTHING;
    staging.putOriginal(original, 0, original.length, binary, payload.bytes());
  }

  @Override
  public List<UncheckedValue> doubts(int record, boolean unjudgedToo) {
    try {
      return writers.values.doubts(batch(), record, unjudgedToo);
    } finally {
      payload.dropUnfinishedRow();
      writers.values.start(payload.isBinary());
    }
  }

  @Override
  public @Nullable String textOf(int record, String column) {
    var text = new Bytes();
    var alone = new ValueWriter(writers.layout.only(column), wire, text, _ -> {});
    alone.start(false);
    alone.write(batch(), record);
    return text.size() == 0 || text.intAt(0) < 0
        ? null
        : new String(text.array(), Integer.BYTES, text.intAt(0), UTF_8);
  }

  @Override
  public BadRecord badRecord(int record, RecordError fault) {
    TypedBatch batch = batch();
    // Advice on a value is about how to read text.
    return new BadRecord(
        batch.input(),
        batch.ordinal() + record,
        writers.json.of(batch, record),
        rejecter.reject(batch, record, fault),
        "");
  }

  @Override
  public Span span(int blank) {
    return batch().span(writers.layout.fields());
  }
}
