package dev.sluice.internal.value;

import ch.randelshofer.fastdoubleparser.JavaDoubleParser;
import ch.randelshofer.fastdoubleparser.JavaFloatParser;
import dev.sluice.internal.base.Bytes;
import dev.sluice.internal.base.Swar;
import dev.sluice.spi.FlatColumn;
import java.util.stream.DoubleStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * real and double precision. The syntax is checked here, since Java's is wider than the server's.
 */
final class FloatEncoder extends Encoder {
  /** The longest that the server itself writes without an exponent. */
  private static final int LONGEST_PLAIN = 22;

  /** Short of 2^53, so that sixteen-digit values all take the same branch. */
  private static final long EXACT_IN_DOUBLE = 999_999_999_999_999L;

  private static final long EXACT_IN_FLOAT = 1L << 24;
  private static final int EXACT_FLOAT_POWER = 10;

  private static final int FRACTION_BITS = 52;
  private static final long LEADING_BIT = 1L << FRACTION_BITS;
  private static final long[] FIVES =
      LongStream.iterate(1, power -> power * 5).limit(LONGEST_PLAIN).toArray();
  private static final double[] TENS =
      DoubleStream.iterate(1, power -> power * 10).limit(LONGEST_PLAIN).toArray();

  private final boolean single;

  FloatEncoder(boolean single) {
    this.single = single;
  }

  @Override
  public boolean encode(byte[] bytes, int from, int to, Bytes out) {
    boolean negative = bytes[from] == '-' && from < to;
    int start = negative ? from + 1 : from;
    long word = Swar.word(bytes, start);
    int length = to - start;
    int point = Math.min(Long.numberOfTrailingZeros(Swar.nonDigits(word)) >>> 3, length);
    boolean pointed =
        point < Math.min(length, Long.BYTES) && (byte) (word >>> (Byte.SIZE * point)) == '.';
    if (length < (pointed ? 2 : 1) || length > LONGEST_PLAIN) {
      return encodeAny(bytes, from, start, to, out);
    } else if (pointed) {
      // The whole part moves up over the point, behind a zero, and leaves only digits.
      long moved = -1L >>> (Byte.SIZE * (Long.BYTES - 1 - point));
      word = ((word << Byte.SIZE | '0') & moved) | (word & ~moved);
    }
    long digits =
        length > Long.BYTES
            ? Digits.append(word, bytes, start + Long.BYTES, to)
            : Digits.ofWord(word, length);
    int scale = pointed ? length - point - 1 : 0;
    if (digits < 0) {
      return encodeAny(bytes, from, start, to, out);
    }
    // One division of two exact numbers rounds once, and so correctly.
    if (!single) {
      double quotient = (double) digits / TENS[scale];
      double value = digits <= EXACT_IN_DOUBLE ? quotient : corrected(quotient, digits, scale);
      if (!Double.isNaN(value)) {
        return encodeDouble(negative ? -value : value, out);
      }
    } else if (digits <= EXACT_IN_FLOAT && scale <= EXACT_FLOAT_POWER) {
      float value = (float) digits / (float) TENS[scale];
      return encodeFloat(negative ? -value : value, out);
    }
    return encodeRounded(bytes, from, to, out);
  }

  /**
   * A quotient of digits that were themselves rounded is at most one step from the nearest double.
   * The remainder says which way, and is so small that overflow on the way to it does no harm.
   * Returns NaN for whole steps, which can tie, and at a power of two, where the step changes.
   */
  private static double corrected(double quotient, long digits, int scale) {
    long bits = Double.doubleToRawLongBits(quotient);
    long steps = (bits & (LEADING_BIT - 1)) | LEADING_BIT;
    int shift = FRACTION_BITS - Math.getExponent(quotient) - scale;
    if (shift < 0 || steps == LEADING_BIT) {
      return Double.NaN;
    }
    long step = FIVES[scale];
    long twiceRemainder = 2 * ((digits << shift) - steps * step);
    return Double.longBitsToDouble(
        bits + ((step - twiceRemainder) >>> 63) - ((step + twiceRemainder) >>> 63));
  }

  /** {@code start} is past any sign. */
  private boolean encodeAny(byte[] bytes, int from, int start, int to, Bytes out) {
    int point = Swar.skipDigits(bytes, start, to);
    int fraction = point < to && bytes[point] == '.' ? point + 1 : point;
    int end = Swar.skipDigits(bytes, fraction, to);
    if (point == start && end == fraction) {
      return encodeWord(bytes, start, to, start > from, out);
    }
    return (end == to || isExponent(bytes, end, to)) && encodeRounded(bytes, from, to, out);
  }

  private static boolean isExponent(byte[] bytes, int from, int to) {
    int digits =
        from + 1 < to && (bytes[from + 1] == '-' || bytes[from + 1] == '+') ? from + 2 : from + 1;
    return (bytes[from] | 0x20) == 'e' && digits < to && Swar.skipDigits(bytes, digits, to) == to;
  }

  /** Overflow and underflow are errors to the server, so the edges of the range are left to it. */
  private boolean encodeRounded(byte[] bytes, int from, int to, Bytes out) {
    if (single) {
      float value = JavaFloatParser.parseFloat(bytes, from, to - from);
      boolean normal = Math.abs(value) >= Float.MIN_NORMAL && Float.isFinite(value);
      return (normal || isZero(bytes, from, to)) && encodeFloat(value, out);
    }
    double value = JavaDoubleParser.parseDouble(bytes, from, to - from);
    boolean normal = Math.abs(value) >= Double.MIN_NORMAL && Double.isFinite(value);
    return (normal || isZero(bytes, from, to)) && encodeDouble(value, out);
  }

  private static boolean isZero(byte[] bytes, int from, int to) {
    for (int at = from; at < to && (bytes[at] | 0x20) != 'e'; at++) {
      if (bytes[at] > '0') {
        return false;
      }
    }
    return true;
  }

  private boolean encodeWord(byte[] bytes, int from, int to, boolean negative, Bytes out) {
    float value;
    if (Digits.spells(bytes, from, to, "infinity") || Digits.spells(bytes, from, to, "inf")) {
      value = negative ? Float.NEGATIVE_INFINITY : Float.POSITIVE_INFINITY;
    } else if (!negative && Digits.spells(bytes, from, to, "nan")) {
      value = Float.NaN;
    } else {
      return false;
    }
    return single ? encodeFloat(value, out) : encodeDouble(value, out);
  }

  @Override
  public boolean encodeDouble(double value, Bytes out) {
    if (single) {
      out.putIntField(Float.floatToRawIntBits((float) value));
      return (float) value == value || Double.isNaN(value);
    }
    out.putLongField(Double.doubleToRawLongBits(value));
    return true;
  }

  @Override
  public boolean encodeFloat(float value, Bytes out) {
    if (!single) {
      return encodeDouble(value, out);
    }
    out.putIntField(Float.floatToRawIntBits(value));
    return true;
  }

  @Override
  public boolean encodeLong(long value, Bytes out) {
    return value >= -EXACT_IN_DOUBLE
        && value <= EXACT_IN_DOUBLE
        && encodeDouble((double) value, out);
  }

  @Override
  public @Nullable FixedForm fixedForm(FlatColumn.Kind values) {
    return values == (single ? FlatColumn.Kind.FLOAT : FlatColumn.Kind.DOUBLE)
        ? FixedForm.ofBits(single ? Float.BYTES : Double.BYTES)
        : null;
  }
}
