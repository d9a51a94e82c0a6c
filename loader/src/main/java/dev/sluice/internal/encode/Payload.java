package dev.sluice.internal.encode;

import dev.sluice.internal.base.Bytes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * A batch's rows, framed as binary COPY frames them. In a text payload the framed values are text,
 * for the server to parse. Reused from batch to batch.
 */
public final class Payload {
  /** Rows from {@code firstRow} up to the next run have this shape. */
  public record Run(RowShape shape, int firstRow) {}

  public interface RunVisitor {
    void visit(RowShape shape, int from, int to);
  }

  private final Bytes bytes = new Bytes();
  private final List<Run> runs = new ArrayList<>();
  private final int mostKept;
  private int[] ends = new int[64];
  private int[] records = new int[64];
  private int rows;
  private boolean binary;
  private @Nullable RowShape shape;

  public Payload(int mostKept) {
    this.mostKept = mostKept;
  }

  /** Returns a payload that keeps the memory that such batches usually take. */
  public static Payload forBatchesOf(int batchBytes) {
    return new Payload((int) Math.min(8L * batchBytes + (1 << 16), Integer.MAX_VALUE));
  }

  public void reset(boolean isBinary) {
    bytes.reset(mostKept);
    runs.clear();
    rows = 0;
    binary = isBinary;
    shape = null;
  }

  /** Makes a row of the bytes written since the last one. */
  @SuppressWarnings("ReferenceEquality") // A writer keeps its shape for as long as it holds.
  public void endRow(RowShape rowShape, int record) {
    if (rowShape != shape) {
      shape = rowShape;
      runs.add(new Run(rowShape, rows));
    }
    if (rows == ends.length) {
      ends = Arrays.copyOf(ends, 2 * rows);
      records = Arrays.copyOf(records, 2 * rows);
    }
    records[rows] = record;
    ends[rows++] = bytes.size();
  }

  /** Takes out the rows for whose index the test holds. */
  public void remove(IntPredicate unwanted) {
    List<Run> before = List.copyOf(runs);
    int count = rows;
    int from = 0;
    runs.clear();
    shape = null;
    rows = 0;
    bytes.truncate(0);
    for (int row = 0, run = 0; row < count; row++) {
      run += run + 1 < before.size() && before.get(run + 1).firstRow() == row ? 1 : 0;
      int end = ends[row];
      if (!unwanted.test(row)) {
        bytes.put(bytes.array(), from, end);
        endRow(before.get(run).shape(), records[row]);
      }
      from = end;
    }
  }

  public void dropUnfinishedRow() {
    bytes.truncate(start(rows));
  }

  public Bytes bytes() {
    return bytes;
  }

  public boolean isBinary() {
    return binary;
  }

  public int rows() {
    return rows;
  }

  public int start(int row) {
    return row == 0 ? 0 : ends[row - 1];
  }

  /** Returns the index of the row's record in its batch. */
  public int record(int row) {
    return records[row];
  }

  public void forEachRun(int from, int to, RunVisitor visitor) {
    for (int index = 0; index < runs.size() && runs.get(index).firstRow() < to; index++) {
      int first = Math.max(from, runs.get(index).firstRow());
      int end = Math.min(to, index + 1 < runs.size() ? runs.get(index + 1).firstRow() : rows);
      if (first < end) {
        visitor.visit(runs.get(index).shape(), first, end);
      }
    }
  }
}
