package dev.sluice.internal.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.internal.base.Bytes;
import dev.sluice.internal.base.Message;
import dev.sluice.internal.base.RecordError;
import dev.sluice.internal.base.Swar;
import dev.sluice.internal.base.Utf8;
import dev.sluice.internal.base.Words;
import dev.sluice.internal.encode.Payload;
import dev.sluice.internal.encode.RowShape;
import dev.sluice.internal.encode.UncheckedValue;
import dev.sluice.internal.encode.WireFormat;
import dev.sluice.internal.format.Block;
import dev.sluice.internal.format.Dialect;
import dev.sluice.internal.format.Fields;
import dev.sluice.internal.format.Splitter;
import dev.sluice.internal.mapping.SentField;
import dev.sluice.internal.source.RecordEncoder.Outcome;
import dev.sluice.internal.value.Encoder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns the records of one input into rows. This is the hot loop. Each worker has its own. */
final class RowEncoder {

  private final Layout layout;
  private final Dialect dialect;
  private final Splitter splitter;
  private final Fields fields = new Fields();
  private final FieldEncoder[] slots;
  private final int[] fieldOf;
  private final int[] unnamed;
  private final int width;
  private final @Nullable Encoder[] direct;
  private final @Nullable DirectRow directRow;
  private final Payload payload;
  private final RowShaper shaper;
  private final boolean canBeBinary;
  private boolean binary;

  RowEncoder(Layout layout, WireFormat wire, Payload payload) {
    this.layout = layout;
    this.payload = payload;
    dialect = layout.document().dialect();
    splitter = layout.splitters().get();
    slots =
        layout.slots().stream()
            .map(slot -> new FieldEncoder(slot, layout, wire))
            .toArray(FieldEncoder[]::new);
    fieldOf = layout.slots().stream().mapToInt(SentField::field).toArray();
    unnamed = layout.unnamed().stream().mapToInt(Integer::intValue).toArray();
    width = dialect.width();
    direct = new Encoder[slots.length];
    directRow = DirectRow.of(layout, splitter, slots, payload.bytes());
    shaper = new RowShaper(layout, slots, wire);
    canBeBinary = wire.canBeBinary(layout.slots());
  }

  Layout layout() {
    return layout;
  }

  boolean canBeBinary() {
    return canBeBinary;
  }

  void startBatch(boolean isBinary) {
    binary = isBinary;
    for (int slot = 0; slot < slots.length; slot++) {
      direct[slot] = slots[slot].direct(binary);
    }
    if (directRow != null) {
      directRow.startBatch(direct);
    }
  }

  /**
   * Adds the record to the payload. Unless it was written, the caller drops the unfinished row.
   *
   * @throws RecordError if the record is malformed
   */
  Outcome encode(Block block, int record) {
    if (directRow != null && directRow.isWorthTrying()) {
      RowShape shape = shaper.shape();
      payload.bytes().putShort(shape.slots().size());
      if (directRow.encode(block, record)) {
        return endRow(shape, block, record);
      }
      payload.dropUnfinishedRow();
    }
    return encodeByLookup(block, record);
  }

  private Outcome endRow(RowShape shape, Block block, int record) {
    shaper.putBookkeeping(block, record, binary, payload.bytes());
    payload.endRow(shape, record);
    return Outcome.WRITTEN;
  }

  private Outcome encodeByLookup(Block block, int record) {
    if (!splitter.split(block.bytes(), block.start(record), block.end(record), fields)) {
      return Outcome.BLANK;
    } else if ((fields.count() != width && width > 0) || unnamed.length > 0) {
      checkWidth();
    }
    Bytes out = payload.bytes();
    RowShape shape = shaper.shapeOf(fields);
    out.putShort(shape.slots().size());
    for (int slot = 0; slot < direct.length; slot++) {
      int field = fieldOf[slot];
      int kind = fields.kind(field);
      // No convention bears on a JSON number.
      Encoder encoder = kind == Fields.NUMBER && binary ? slots[slot].plain() : direct[slot];
      if (kind == Fields.NULL) {
        out.putNullField();
        continue;
      } else if (encoder != null && (kind & Fields.NO_VALUE) == 0) {
        int mark = out.size();
        if (encoder.encode(fields.bytes(field), fields.start(field), fields.end(field), out)) {
          continue;
        }
        out.truncate(mark);
      }
      if (!encodeSlowly(slot, block, record, out)) {
        return Outcome.ABSTAINED;
      }
    }
    return endRow(shape, block, record);
  }

  private boolean encodeSlowly(int slot, Block block, int record, Bytes out) {
    return fields.kind(fieldOf[slot]) == Fields.ABSENT
        ? shaper.putAbsent(slot, binary, out)
        : slots[slot].encode(fields, block, record, binary, out);
  }

  private void checkWidth() {
    if (fields.count() != width) {
      throw dialect.wrongWidth(fields);
    }
    for (int field : unnamed) {
      if (fields.hasValue(field) && !fields.text(field).isBlank()) {
        throw RecordError.malformed(
            "field %s has no name in the header, but holds %s."
                .formatted(Words.count(field + 1), Words.quoted(fields.text(field))),
            Message.of("Use --ignore %s to leave it out", ""));
      }
    }
  }

  /**
   * Returns the values of a record that only the server can judge.
   *
   * @param unjudgedToo whether to include the types whose encoder checks nothing
   * @throws RecordError if a value is not text at all
   */
  List<UncheckedValue> doubts(Block block, int record, boolean unjudgedToo, Utf8 utf8) {
    requireText(block, record, utf8);
    List<UncheckedValue> doubts = new ArrayList<>(1);
    // The room after the last row serves as scratch, which spares a copy of a large record.
    Bytes scratch = payload.bytes();
    int mark = scratch.size();
    try {
      for (FieldEncoder slot : slots) {
        scratch.truncate(mark);
        if ((unjudgedToo && slot.isUnjudged())
            || !slot.encode(fields, block, record, true, scratch)) {
          scratch.truncate(mark);
          slot.encode(fields, block, record, false, scratch);
          int length = scratch.intAt(mark);
          if (length >= 0) {
            String sent = new String(scratch.array(), mark + Integer.BYTES, length, UTF_8);
            doubts.add(
                new UncheckedValue(record, slot.slot(), sent, fields.excerpt(slot.slot().field())));
          }
        }
      }
    } finally {
      scratch.truncate(mark);
    }
    return doubts;
  }

  @Nullable String textOf(Block block, int record, String column, Utf8 utf8) {
    splitter.split(block.bytes(), block.start(record), block.end(record), fields);
    if (width > 0) {
      checkWidth();
    }
    var text = new Bytes();
    for (FieldEncoder slot : slots) {
      boolean wanted = slot.slot().column() != null && slot.slot().name().equals(column);
      if (wanted
          && fields.kind(slot.slot().field()) != Fields.ABSENT
          && slot.encode(fields, block, record, false, text)
          && text.intAt(0) >= 0
          && utf8.check(text.array(), Integer.BYTES, text.size()) == null) {
        return new String(text.array(), Integer.BYTES, text.intAt(0), UTF_8);
      }
    }
    return null;
  }

  /** Splits the record, and checks the bytes of each value. */
  void requireText(Block block, int record, Utf8 utf8) {
    splitter.split(block.bytes(), block.start(record), block.end(record), fields);
    for (int slot = 0; slot < slots.length; slot++) {
      int field = fieldOf[slot];
      RecordError fault = utf8.check(fields.bytes(field), fields.start(field), fields.end(field));
      if (fault != null) {
        throw withAdvice(fault, field).in(slots[slot].slot().name());
      }
    }
  }

  private RecordError withAdvice(RecordError fault, int field) {
    int end = fields.end(field);
    return dialect.isSheet() || Swar.find(fields.bytes(field), fields.start(field), end, 0) == end
        ? fault
        : new RecordError(
            RecordError.BAD_BYTES,
            "",
            String.valueOf(fault.getMessage()),
            Message.of("Use --strip-nul to drop such bytes"));
  }

  /** A bad record's other values still show conventions, and a stream cannot be read again. */
  void witness(Block block, int record) {
    if (layout.document().isRereadable()) {
      return;
    }
    try {
      splitter.split(block.bytes(), block.start(record), block.end(record), fields);
    } catch (RecordError e) {
      return;
    }
    for (int slot = 0; slot < slots.length && (width == 0 || fields.count() == width); slot++) {
      slots[slot].witness(fields, block, record);
    }
  }

  boolean hasUnjudgedTypes() {
    return Arrays.stream(slots).anyMatch(FieldEncoder::isUnjudged);
  }
}
