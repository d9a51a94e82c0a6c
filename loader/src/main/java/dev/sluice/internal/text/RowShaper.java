package dev.sluice.internal.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.internal.base.Bytes;
import dev.sluice.internal.catalog.Column;
import dev.sluice.internal.encode.Lineage;
import dev.sluice.internal.encode.RowShape;
import dev.sluice.internal.encode.WireFormat;
import dev.sluice.internal.format.Block;
import dev.sluice.internal.format.Fields;
import dev.sluice.internal.mapping.SentField;
import dev.sluice.options.Method;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Deals with the columns that a record leaves out, and with a staged row's bookkeeping. */
final class RowShaper {
  private final FieldEncoder[] slots;
  private final WireFormat.@Nullable Staging staging;
  private final Lineage lineage;
  private final byte[] file;
  private final boolean sparse;
  private final boolean sendsDefaulted;
  private final List<SentField> all;
  private final List<SentField> bookkeeping;

  /** The slots whose default only the server can supply. */
  private final int[] serverDefaults;

  private final int[] flagOf;
  private final byte[] absentFlags;
  private final BitSet omitted = new BitSet();
  private RowShape shape;

  RowShaper(Layout layout, FieldEncoder[] slots, WireFormat wire) {
    this.slots = slots;
    all = layout.slots();
    staging = wire.staging();
    sparse = layout.sparse();
    sendsDefaulted = wire.method() == Method.INSERT;
    serverDefaults =
        IntStream.range(0, sparse && staging == null ? slots.length : 0)
            .filter(slot ->
                hasDefault(slots[slot].slot().column()) && !slots[slot].hasConstantDefault())
            .toArray();
    List<Column> staged = staging == null ? List.of() : staging.columns();

    List<String> names = staged.stream().map(Column::name).toList();
    bookkeeping = wire.trailing();
    lineage = wire.lineage();
    file = layout.document().name().getBytes(UTF_8);
    flagOf =
        layout.slots().stream()
            .mapToInt(slot -> slot.column() == null ? -1 : names.indexOf(slot.name()))
            .toArray();
    absentFlags = new byte[staged.size()];
    for (int flag = 0; flag < absentFlags.length; flag++) {
      absentFlags[flag] = (byte) (layout.provided().contains(staged.get(flag).name()) ? '0' : '1');
    }
    shape = newShape();
  }

  private static boolean hasDefault(@Nullable Column column) {
    return column != null && column.defaultSql() != null;
  }

  /** Returns the shape of the last record, which is that of all if none can lack a field. */
  RowShape shape() {
    return shape;
  }

  RowShape shapeOf(Fields fields) {
    if (sparse) {
      noteAbsences(fields);
    }
    return shape;
  }

  private void noteAbsences(Fields fields) {
    boolean changed = false;
    for (int slot : serverDefaults) {
      boolean absent = fields.kind(slots[slot].slot().field()) == Fields.ABSENT;
      changed |= absent != omitted.get(slot);
      omitted.set(slot, absent);
    }
    if (changed) {
      shape = newShape();
    }
    for (int slot = 0; staging != null && slot < slots.length; slot++) {
      if (flagOf[slot] >= 0) {
        absentFlags[flagOf[slot]] =
            (byte) (fields.kind(slots[slot].slot().field()) == Fields.ABSENT ? '1' : '0');
      }
    }
  }

  private RowShape newShape() {
    if (omitted.isEmpty() && bookkeeping.isEmpty()) {
      return new RowShape(all, Set.of());
    }
    List<SentField> sent = new ArrayList<>();
    Set<String> defaulted = new HashSet<>();
    for (int slot = 0; slot < slots.length; slot++) {
      if (omitted.get(slot)) {
        defaulted.add(slots[slot].slot().name());
      }
      if (sendsDefaulted || !omitted.get(slot)) {
        sent.add(slots[slot].slot());
      }
    }
    sent.addAll(bookkeeping);
    return new RowShape(sent, defaulted);
  }

  boolean putAbsent(int slot, boolean binary, Bytes out) {
    if (slots[slot].hasConstantDefault()) {
      return slots[slot].encodeDefault(binary, out);
    } else if (sendsDefaulted || !omitted.get(slot)) {
      out.putNullField();
    }
    return true;
  }

  void putBookkeeping(Block block, int record, boolean binary, Bytes out) {
    if (!lineage.isEmpty()) {
      lineage.put(file, block.line(record), binary, out);
    }
    if (staging == null) {
      return;
    }
    staging.putPlace(
        block.ordinal(record), block.origin().document(), block.line(record), binary, out);
    if (staging.sparse()) {
      out.putField(absentFlags, 0, absentFlags.length);
    }
    staging.putOriginal(
        block.bytes(), block.start(record), block.endWithBreak(record), binary, out);
  }
}
