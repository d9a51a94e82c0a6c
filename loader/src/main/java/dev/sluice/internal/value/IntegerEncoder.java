package dev.sluice.internal.value;

import dev.sluice.internal.base.Bytes;
import dev.sluice.internal.base.Swar;
import dev.sluice.spi.FlatColumn;
import org.jspecify.annotations.Nullable;

/** smallint, integer and bigint. */
final class IntegerEncoder extends Encoder {
  private final int width;

  IntegerEncoder(int width) {
    this.width = width;
  }

  @Override
  public boolean encode(byte[] bytes, int from, int to, Bytes out) {
    long small =
        to > from && to - from <= Long.BYTES
            ? Digits.ofWord(Swar.word(bytes, from), to - from)
            : -1;
    return small >= 0 ? encodeLong(small, out) : encodeAny(bytes, from, to, out);
  }

  private boolean encodeAny(byte[] bytes, int from, int to, Bytes out) {
    boolean negative = bytes[from] == '-';
    int start = negative ? from + 1 : from;
    if (start >= to) {
      return false;
    } else if (to - start > Digits.MOST) {
      return encodeLongest(bytes, start, to, negative, out);
    }
    long value = Digits.parse(bytes, start, to);
    return value >= 0 && encodeLong(negative ? -value : value, out);
  }

  private boolean encodeLongest(byte[] bytes, int from, int to, boolean negative, Bytes out) {
    if (to - from != Digits.MOST + 1 || !Digits.isDigit(bytes[to - 1])) {
      return false;
    }
    long tens = Digits.parse(bytes, from, to - 1);
    long value = tens * 10 + (bytes[to - 1] - '0');
    boolean fits = tens >= 0 && tens <= Long.MAX_VALUE / 10 && value >= 0;
    return fits && encodeLong(negative ? -value : value, out);
  }

  @Override
  public boolean encodeLong(long value, Bytes out) {
    if (width == Long.BYTES) {
      out.putLongField(value);
      return true;
    } else if (width == Integer.BYTES) {
      out.putIntField((int) value);
      return value == (int) value;
    }
    out.putShortField((int) value);
    return value == (short) value;
  }

  @Override
  public boolean encodeDouble(double value, Bytes out) {
    return Math.abs(value) < 0x1p63 && value == Math.rint(value) && encodeLong((long) value, out);
  }

  @Override
  public boolean encodeDecimal(long unscaled, int scale, Bytes out) {
    return scale == 0 && encodeLong(unscaled, out);
  }

  @Override
  public @Nullable FixedForm fixedForm(FlatColumn.Kind values) {
    long most = Long.MAX_VALUE >> (Long.SIZE - Byte.SIZE * width);
    return values == FlatColumn.Kind.INTEGER ? new FixedForm(width, 0, ~most, most) : null;
  }
}
