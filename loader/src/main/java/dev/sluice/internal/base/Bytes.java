package dev.sluice.internal.base;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/** A growing, reusable byte buffer that writes numbers in network order. */
public final class Bytes {
  private static final VarHandle SHORT = view(short[].class);
  private static final VarHandle INT = view(int[].class);
  private static final VarHandle LONG = view(long[].class);
  private static final int SPARE = Swar.SLACK;
  private static final int SHORT_COPY = 2 * Long.BYTES;

  private byte[] array = new byte[256];
  private int size;

  private static VarHandle view(Class<?> type) {
    return MethodHandles.byteArrayViewVarHandle(type, ByteOrder.BIG_ENDIAN);
  }

  public static Bytes of(String text) {
    var bytes = new Bytes();
    bytes.put(text);
    return bytes;
  }

  public byte[] array() {
    return array;
  }

  public int size() {
    return size;
  }

  public void truncate(int newSize) {
    size = newSize;
  }

  /** Empties the buffer, and lets go of its memory if an outsize record made it grow. */
  public void reset(int mostKept) {
    size = 0;
    if (array.length > mostKept) {
      array = new byte[256];
    }
  }

  /** Appends {@code count} bytes for the caller to fill, and returns where they start. */
  public int claim(int count) {
    int at = size;
    if (count > array.length - SPARE - at) {
      grow(count);
    }
    size = at + count;
    return at;
  }

  /** Makes room at once, since growing by steps holds two large arrays at a time. */
  public void reserve(int count) {
    truncate(claim(count));
  }

  private void grow(int count) {
    long wanted = Math.max((long) size + count + SPARE + (count >> 4), array.length * 3L / 2);
    array = Arrays.copyOf(array, (int) Math.min(wanted, Integer.MAX_VALUE - SPARE));
  }

  public void put(int value) {
    int at = claim(1);
    array[at] = (byte) value;
  }

  public void put(String text) {
    byte[] bytes = text.getBytes(UTF_8);
    put(bytes, 0, bytes.length);
  }

  public void put(byte[] source, int from, int to) {
    int at = claim(to - from);
    System.arraycopy(source, from, array, at, to - from);
  }

  /** Starts a one-dimensional binary array. The server looks for NULL elements itself. */
  public void putArrayHeader(int elementOid, int count) {
    int dimensions = 1;
    int flags = 0;
    int lowerBound = 1;
    putInt(dimensions);
    putInt(flags);
    putInt(elementOid);
    putInt(count);
    putInt(lowerBound);
  }

  /** Appends the bytes as a quoted element of a PostgreSQL array. */
  public void putQuoted(byte[] source, int from, int to) {
    put('"');
    for (int at = from; at < to; at++) {
      if (source[at] == '"' || source[at] == '\\') {
        put('\\');
      }
      put(source[at]);
    }
    put('"');
  }

  public void putShort(int value) {
    int at = claim(2);
    SHORT.set(array, at, (short) value);
  }

  public void putInt(int value) {
    int at = claim(4);
    INT.set(array, at, value);
  }

  /** Appends a length-prefixed field, as binary COPY and binary arrays frame their values. */
  public void putField(byte[] source, int from, int to) {
    int at = claim(4 + to - from);
    INT.set(array, at, to - from);
    System.arraycopy(source, from, array, at + 4, to - from);
  }

  /** As {@link #putField}, but quicker, from an array that has {@link Swar#SLACK} spare bytes. */
  public void putPaddedField(byte[] source, int from, int to) {
    int at = claim(4 + to - from);
    INT.set(array, at, to - from);
    setPadded(at + 4, source, from, to);
  }

  /** As {@link #put}, but quicker, from an array that has {@link Swar#SLACK} spare bytes. */
  public void putPadded(byte[] source, int from, int to) {
    setPadded(claim(to - from), source, from, to);
  }

  /** As {@link #putPadded}, over bytes that are claimed, and over a few after them. */
  public void setPadded(int at, byte[] source, int from, int to) {
    if (to - from > SHORT_COPY) {
      System.arraycopy(source, from, array, at, to - from);
    } else {
      byte[] target = array;
      long first = Swar.word(source, from);
      long second = Swar.word(source, from + Long.BYTES);
      Swar.setWord(target, at, first);
      Swar.setWord(target, at + Long.BYTES, second);
    }
  }

  public void putField(String text) {
    byte[] bytes = text.getBytes(UTF_8);
    putField(bytes, 0, bytes.length);
  }

  public void putNullField() {
    putInt(-1);
  }

  public void putNullFields(int count) {
    int end = claim(4 * count) + 4 * count;
    // Eight at a time, into the spare bytes if need be.
    for (int at = end - 4 * count; at < end; at += SPARE) {
      for (int word = 0; word < SPARE; word += Long.BYTES) {
        LONG.set(array, at + word, -1L);
      }
    }
  }

  public void putShortField(int value) {
    int at = claim(6);
    LONG.set(array, at, 2L << 32 | (value & 0xFFFFL) << 16);
  }

  public void putIntField(int value) {
    int at = claim(8);
    LONG.set(array, at, 4L << 32 | (value & 0xFFFFFFFFL));
  }

  public void putLongField(long value) {
    int at = claim(12);
    LONG.set(array, at, 8L << 32);
    LONG.set(array, at + 4, value);
  }

  public void putByteField(int value) {
    int at = claim(5);
    LONG.set(array, at, 1L << 32 | (value & 0xFFL) << 24);
  }

  public void setInt(int at, int value) {
    INT.set(array, at, value);
  }

  /** Sets a field's length, and the eight bytes after it whatever that is. */
  public void setField(int at, int length, long bits) {
    byte[] target = array;
    INT.set(target, at, length);
    LONG.set(target, at + 4, bits);
  }

  /** Appends the first {@code count} bytes of two words. */
  public void putWords(long first, long second, int count) {
    int at = claim(count);
    LONG.set(array, at, first);
    LONG.set(array, at + Long.BYTES, second);
  }

  public int intAt(int at) {
    return (int) INT.get(array, at);
  }

  @Override
  public String toString() {
    return new String(array, 0, size, UTF_8);
  }
}
