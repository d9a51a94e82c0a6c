package dev.sluice.internal.objects;

import static java.util.Objects.requireNonNull;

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
import dev.sluice.rows.Field;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns typed records into rows, through the same encoders as a file's fields. */
final class ObjectEncoder implements RecordEncoder {
  private static final int MOST_KEPT = 32 << 20;
  private static final byte[] NOTHING = {};

  private final WireFormat wire;
  private final List<SentField> slots;
  private final RowShape shape;
  private final ObjectRejects rejects;
  private final Payload payload = new Payload(MOST_KEPT);
  private final ValueWriter values;
  private final JsonRow json;
  private final JsonRow checksummed;
  private @Nullable ObjectBatch current;

  ObjectEncoder(List<Field> fields, List<SentField> slots, WireFormat wire, ObjectRejects rejects) {
    this.wire = wire;
    this.slots = slots;
    this.rejects = rejects;
    WireFormat.Staging staging = wire.staging();
    shape =
        new RowShape(
            Stream.concat(
                    slots.stream(), staging == null ? Stream.empty() : staging.slots().stream())
                .toList(),
            Set.of());
    values = new ValueWriter(fields.size(), slots, wire, payload.bytes());
    json = JsonRow.forRejects(fields, slots);
    checksummed = JsonRow.forChecksums(fields);
  }

  private ObjectBatch batch() {
    return requireNonNull(current);
  }

  @Override
  public Payload open(RecordBatch batch) {
    current = (ObjectBatch) batch;
    return payload;
  }

  @Override
  public boolean canBeBinary() {
    return wire.canBeBinary(slots);
  }

  @Override
  public boolean hasUnjudgedTypes() {
    return slots.stream().anyMatch(slot -> wire.isUnjudged(slot.type()));
  }

  @Override
  public void start(boolean binary) {
    values.start(binary);
  }

  @Override
  public Outcome encode(int record) {
    ObjectBatch batch = batch();
    payload.bytes().putShort(shape.slots().size());
    if (!values.write(batch, record)) {
      return Outcome.ABSTAINED;
    }
    WireFormat.Staging staging = wire.staging();
    if (staging != null) {
      long index = batch.first() + record;
      byte[] original = staging.keepsOriginals() ? json.of(batch, record) : NOTHING;
      staging.putPlace(index, 0, index + 1, payload.isBinary(), payload.bytes());
      staging.putOriginal(original, 0, original.length, payload.isBinary(), payload.bytes());
    }
    payload.endRow(shape, record);
    return Outcome.WRITTEN;
  }

  @Override
  public List<UncheckedValue> doubts(int record, boolean unjudgedToo) {
    try {
      return values.doubts(batch(), record, unjudgedToo);
    } finally {
      payload.dropUnfinishedRow();
      values.start(payload.isBinary());
    }
  }

  @Override
  public BadRecord badRecord(int record, RecordError fault) {
    ObjectBatch batch = batch();
    // Advice on a value is about how to read text.
    return new BadRecord(
        0, batch.first() + record, json.of(batch, record), rejects.of(batch, record, fault), "");
  }

  @Override
  public Span span(int blank) {
    return batch().span(checksummed);
  }
}
