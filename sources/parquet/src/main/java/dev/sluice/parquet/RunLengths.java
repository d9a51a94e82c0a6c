package dev.sluice.parquet;

import java.util.Arrays;

/** Parquet's hybrid of repeated and bit-packed runs. The array has spare bytes at its end. */
final class RunLengths implements Integers {
  private static final int GROUP = 8;
  private static final String TOO_SHORT = "a page ends before its values do";

  private final byte[] bytes;
  private final int end;
  private final int width;
  private int offset;
  private long left;
  private boolean packed;
  private int repeated;
  private long bit;

  RunLengths(byte[] bytes, int from, int to, int width) {
    Damage.check(width >= 0 && width <= Integer.SIZE, "a bit width is impossible");
    this.bytes = bytes;
    this.width = width;
    offset = from;
    end = to;
  }

  @Override
  public void read(int[] into, int at, int count) {
    for (int done = 0; done < count; ) {
      if (left == 0) {
        beginRun();
      }
      int some = (int) Math.min(left, count - done);
      if (packed) {
        unpack(into, at + done, some);
      } else {
        Arrays.fill(into, at + done, at + done + some, repeated);
      }
      left -= some;
      done += some;
    }
  }

  @Override
  public boolean repeats(int value, int count) {
    if (left == 0 && count > 0) {
      beginRun();
    }
    return !packed && repeated == value && left >= count;
  }

  private void beginRun() {
    long header = 0;
    for (int shift = 0, next = -1; next < 0; shift += 7) {
      Damage.check(offset < end && shift < Integer.SIZE, TOO_SHORT);
      next = bytes[offset++];
      header |= (next & 0x7FL) << shift;
    }
    packed = (header & 1) != 0;
    if (packed) {
      left = (header >>> 1) * GROUP;
      bit = (long) offset * Byte.SIZE;
      // Some writers cut the last run short.
      offset = (int) Math.min(offset + (header >>> 1) * width, end);
    } else {
      left = header >>> 1;
      int length = Math.ceilDiv(width, Byte.SIZE);
      repeated = (int) (LittleEndian.longAt(bytes, offset) & ((1L << (length * Byte.SIZE)) - 1));
      offset += length;
      Damage.check(offset <= end, TOO_SHORT);
    }
  }

  private void unpack(int[] into, int at, int count) {
    Damage.check(bit + (long) count * width <= (long) end * Byte.SIZE, TOO_SHORT);
    long mask = (1L << width) - 1;
    long next = bit;
    for (int index = at; index < at + count; index++, next += width) {
      into[index] = (int) (LittleEndian.longAt(bytes, (int) (next >>> 3)) >>> (next & 7) & mask);
    }
    bit = next;
  }
}
