package dev.sluice.internal.format;

import dev.sluice.internal.base.Bytes;

/**
 * Takes the fields of one record, as ranges of its own bytes or of a scratch buffer. Reused per
 * record. The kinds of field are those of {@link Fields}.
 */
public abstract class FieldSink {
  private static final int SCRATCH_KEPT = 4 << 20;

  private final Bytes scratch = new Bytes();
  private byte[] source = new byte[0];
  private int count;

  protected abstract void take(int field, int start, int end, int kind);

  final void reset(byte[] record) {
    source = record;
    count = 0;
    scratch.reset(SCRATCH_KEPT);
  }

  final void release() {
    source = new byte[0];
    scratch.reset(0);
  }

  final void add(int start, int end, int kind) {
    take(count++, start, end, kind);
  }

  final void addNulls(int at, int nulls) {
    takeNulls(count, at, nulls);
    count += nulls;
  }

  /** Takes a run of empty fields, the first of which is at this index. */
  protected void takeNulls(int first, int at, int nulls) {
    for (int index = 0; index < nulls; index++) {
      take(first + index, at + index, at + index, Fields.NULL);
    }
  }

  final Bytes scratch() {
    return scratch;
  }

  /** Returns the array that holds a field of this kind. */
  protected final byte[] holderOf(int kind) {
    return (kind & Fields.COPIED) == 0 ? source : scratch.array();
  }

  /** Drops the fields after this many. */
  public final void keepFirst(int fields) {
    count = Math.min(count, fields);
  }

  public final int count() {
    return count;
  }
}
