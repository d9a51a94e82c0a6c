package dev.sluice.internal.encode;

import dev.sluice.internal.base.Bytes;
import dev.sluice.internal.catalog.Column;
import dev.sluice.internal.mapping.SentField;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Adds a column to those rows of a payload that lack it. */
public record OmittedField(Column column, Payload payload) {
  public int rowsWithout() {
    int[] rows = {0};
    payload.forEachRun(
        0, payload.rows(), (shape, from, to) -> rows[0] += isIn(shape) ? 0 : to - from);
    return rows[0];
  }

  /** Takes an id for each of the {@link #rowsWithout}, in order. */
  public void addIds(long[] ids) {
    String receiver = column.type().receiver();
    var fields = new Bytes();
    fields.reserve(ids.length * (Integer.BYTES + Long.BYTES));
    for (long id : ids) {
      switch (payload.isBinary() ? receiver : "text") {
        case "int2recv" -> fields.putShortField((int) id);
        case "int4recv" -> fields.putIntField((int) id);
        case "int8recv" -> fields.putLongField(id);
        default -> fields.putField(Long.toString(id));
      }
    }
    add(fields);
  }

  /** Gives them all one value. */
  public void addConstant(Lineage.Constant value) {
    Bytes field = payload.isBinary() ? value.binary() : value.text();
    int rows = rowsWithout();
    var fields = new Bytes();
    fields.reserve(rows * field.size());
    for (int row = 0; row < rows; row++) {
      fields.put(field.array(), 0, field.size());
    }
    add(fields);
  }

  /** Works in place, since a payload may be very large: the rows move aside, and then come back. */
  private void add(Bytes fields) {
    record Run(RowShape shape, int from, int to) {}
    List<Run> runs = new ArrayList<>();
    payload.forEachRun(0, payload.rows(), (shape, from, to) -> runs.add(new Run(shape, from, to)));
    int[] starts = IntStream.rangeClosed(0, payload.rows()).map(payload::start).toArray();
    Bytes bytes = payload.bytes();
    int shift = fields.size();
    int length = bytes.claim(shift);
    byte[] array = bytes.array();
    System.arraycopy(array, 0, array, shift, length);
    payload.remove(_ -> true);
    var wider = new IdentityHashMap<RowShape, RowShape>();
    int field = 0;
    for (Run run : runs) {
      boolean lacks = !isIn(run.shape());
      RowShape shape = lacks ? wider.computeIfAbsent(run.shape(), this::with) : run.shape();
      for (int row = run.from(); row < run.to(); row++) {
        bytes.putShort(shape.slots().size());
        bytes.put(array, shift + starts[row] + Short.BYTES, shift + starts[row + 1]);
        if (lacks) {
          int end = field + Integer.BYTES + Math.max(fields.intAt(field), 0);
          bytes.put(fields.array(), field, end);
          field = end;
        }
        payload.endRow(shape, payload.record(row));
      }
    }
  }

  private boolean isIn(RowShape shape) {
    return shape.slots().stream().anyMatch(slot -> slot.name().equals(column.name()));
  }

  private RowShape with(RowShape shape) {
    return new RowShape(
        Stream.concat(shape.slots().stream(), Stream.of(SentField.of(column, -1))).toList(),
        shape.defaulted());
  }
}
