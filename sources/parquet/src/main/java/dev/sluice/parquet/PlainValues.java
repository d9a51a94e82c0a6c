package dev.sluice.parquet;

/** Values that are stored one after another. */
final class PlainValues implements Values {
  private static final String TOO_SHORT = "a page ends before its values do";

  private final Column column;
  private final byte[] bytes;
  private final int end;
  private int offset;
  private int bit;

  PlainValues(Column column, byte[] bytes, int from, int to) {
    this.column = column;
    this.bytes = bytes;
    offset = from;
    end = to;
  }

  @Override
  public void read(Vector into, int at, int count) {
    switch (column.physical()) {
      case BOOLEAN -> readBits(into.values, at, count);
      case INT32, FLOAT -> readInts(into.values, at, count);
      case INT64, DOUBLE -> readLongs(into.values, at, count);
      case INT96, FIXED_LEN_BYTE_ARRAY -> readFixed(into, at, count);
      case BYTE_ARRAY -> readSized(into, at, count);
    }
  }

  /** Returns where the next values start, and moves past them. */
  private int pass(int count) {
    Damage.check((long) count * column.length() <= end - offset, TOO_SHORT);
    offset += count * column.length();
    return offset - count * column.length();
  }

  private void readBits(long[] into, int at, int count) {
    Damage.check(Math.ceilDiv(bit + count, Byte.SIZE) <= end - offset, TOO_SHORT);
    for (int index = 0; index < count; index++) {
      into[at + index] = (bytes[offset + ((bit + index) >>> 3)] >>> ((bit + index) & 7)) & 1L;
    }
    offset += (bit + count) >>> 3;
    bit = (bit + count) & 7;
  }

  private void readInts(long[] into, int at, int count) {
    int from = pass(count);
    for (int index = 0; index < count; index++) {
      into[at + index] = LittleEndian.intAt(bytes, from + index * Integer.BYTES);
    }
  }

  private void readLongs(long[] into, int at, int count) {
    int from = pass(count);
    for (int index = 0; index < count; index++) {
      into[at + index] = LittleEndian.longAt(bytes, from + index * Long.BYTES);
    }
  }

  private void readFixed(Vector into, int at, int count) {
    int from = pass(count);
    int start = into.append(bytes, from, offset);
    for (int index = 0; index < count; index++, start += column.length()) {
      into.values[at + index] = Vector.place(start, start + column.length());
    }
  }

  /** The lengths are copied along with the values, since one long copy is quicker than many. */
  private void readSized(Vector into, int at, int count) {
    long[] places = into.values;
    int shift = into.bytesUsed() - offset;
    int next = offset;
    for (int index = at; index < at + count; index++) {
      int length = LittleEndian.intAt(bytes, next);
      next += Integer.BYTES;
      Damage.check(length >= 0 && length <= end - next, TOO_SHORT);
      places[index] = Vector.place(next + shift, next + shift + length);
      next += length;
    }
    into.append(bytes, offset, next);
    offset = next;
  }
}
