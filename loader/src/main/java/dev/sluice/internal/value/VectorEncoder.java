package dev.sluice.internal.value;

import dev.sluice.internal.base.Bytes;
import dev.sluice.internal.base.Swar;
import java.util.List;

/** pgvector's vector and halfvec. Both read a number as a real, which halfvec then rounds again. */
final class VectorEncoder extends Encoder {
  private static final int MOST_DIMENSIONS = 16_000;
  private static final long COMMAS = Swar.repeat(',');
  private static final long ZERO_POINT = Swar.word(Bytes.of("0.000000").array(), 0);

  /** The last of the fourteen decimals that two words hold. */
  private static final double LAST_PLACE = 1e-14;

  /** Wider than the error of the few steps in doubles that lead to a real. */
  private static final double MARGIN = 0x1p-50;

  /** The least real that halfvec would round to infinity. */
  private static final float HALF_OVERFLOW = 65_520;

  private final boolean half;
  private final int dimensions;
  private final Encoder reals = new FloatEncoder(true);
  private final Bytes real = new Bytes();
  private float[] numbers = {};
  private int count;

  /** {@code dimensions} is negative if any number will do. */
  VectorEncoder(boolean half, int dimensions) {
    this.half = half;
    this.dimensions = dimensions;
  }

  @Override
  public boolean encode(byte[] bytes, int from, int to, Bytes out) {
    if (to - from < 3 || bytes[from] != '[' || bytes[to - 1] != ']') {
      return false;
    }
    start();
    int close = to - 1;
    for (int at = readFractions(bytes, from, close);
        at < close;
        at = readFractions(bytes, at, close)) {
      int start = bytes[at + 1] == ' ' ? at + 2 : at + 1;
      at = Swar.find(bytes, start, close, COMMAS);
      real.truncate(0);
      if (!reals.encode(bytes, start, at, real)
          || !add(Float.intBitsToFloat(real.intAt(Integer.BYTES)))) {
        return false;
      }
    }
    return put(numbers, count, out);
  }

  /**
   * The hot loop, for what embeddings hold: one digit, a point and any number of decimals. Neither
   * the sign nor the exact length takes a branch, since both are random. It goes from the separator
   * at {@code from} to the one before a number of another form, whose index it returns.
   */
  private int readFractions(byte[] bytes, int from, int close) {
    float[] read = numbers;
    int next = count;
    int at = from;
    for (; at < close && next < read.length; next++) {
      int start = bytes[at + 1] == ' ' ? at + 2 : at + 1;
      int negative = (((bytes[start] & 0xFF) ^ '-') - 1) >>> 31;
      start += negative;
      long first = Swar.word(bytes, start) ^ ZERO_POINT;
      if ((char) first > 9) {
        break;
      }
      long second = 0;
      double unread = 0;
      int bits = digitBits(first);
      int end = start + (bits >>> 3);
      if (bits < Long.SIZE) {
        first &= (1L << bits) - 1;
      } else {
        second = Swar.word(bytes, end) ^ Swar.ZEROS;
        bits = digitBits(second);
        if (bits < Long.SIZE) {
          second &= (1L << bits) - 1;
          end += bits >>> 3;
        } else {
          end = Swar.skipDigits(bytes, end + Long.BYTES, close);
          unread = LAST_PLACE;
        }
      }
      // The whole digit moves into the place of the point.
      first += (first & 0xFF) * 0xFF;
      double digits = (double) (Digits.eight(first) * 100_000_000 + Digits.eight(second));
      // If all that the number might be rounds to one real, then so does the number.
      float value = (float) (digits * (LAST_PLACE * (1 - MARGIN)));
      if (value < (float) (digits * (LAST_PLACE * (1 + MARGIN)) + unread)
          || (bytes[end] != ',' && end != close)) {
        break;
      }
      read[next] = Float.intBitsToFloat(Float.floatToRawIntBits(value) | negative << 31);
      at = end;
    }
    count = next;
    return at;
  }

  /** Returns how many of the word's bits come before its first value past 9. */
  private static int digitBits(long values) {
    return Long.numberOfTrailingZeros(Digits.pastNine(values)) & -Byte.SIZE;
  }

  @Override
  boolean encodeFloats(float[] values, Bytes out) {
    return put(values, values.length, out);
  }

  @Override
  boolean encodeDoubles(double[] values, Bytes out) {
    start();
    for (double value : values) {
      if (!addRounded(value)) {
        return false;
      }
    }
    return put(numbers, count, out);
  }

  @Override
  boolean encodeList(List<?> values, Bytes out) {
    start();
    for (Object value : values) {
      if (!(value instanceof Float single
          ? add(single)
          : (value instanceof Double number && addRounded(number)))) {
        return false;
      }
    }
    return put(numbers, count, out);
  }

  private void start() {
    if (numbers.length == 0) {
      numbers = new float[dimensions < 0 ? MOST_DIMENSIONS : dimensions];
    }
    count = 0;
  }

  /** A double halfway between two reals goes by its spelling, which may lie on either side. */
  private boolean addRounded(double value) {
    float rounded = (float) (value * (1 - MARGIN));
    return rounded == (float) (value * (1 + MARGIN)) && add(rounded);
  }

  private boolean add(float value) {
    if (count == numbers.length) {
      return false;
    }
    numbers[count++] = value;
    return true;
  }

  private boolean put(float[] values, int length, Bytes out) {
    if (dimensions < 0 ? (length == 0 || length > MOST_DIMENSIONS) : length != dimensions) {
      return false;
    }
    out.putInt(Integer.BYTES + length * (half ? Short.BYTES : Float.BYTES));
    out.putInt(length << Short.SIZE);
    return half ? putHalves(values, length, out) : putReals(values, length, out);
  }

  private static boolean putReals(float[] values, int length, Bytes out) {
    int start = out.claim(length * Float.BYTES);
    for (int index = 0; index < length; index++) {
      if (!Float.isFinite(values[index])) {
        return false;
      }
      out.setInt(start + index * Float.BYTES, Float.floatToRawIntBits(values[index]));
    }
    return true;
  }

  private static boolean putHalves(float[] values, int length, Bytes out) {
    boolean fit = true;
    for (int index = 0; index < length; index++) {
      out.putShort(Float.floatToFloat16(values[index]));
      fit &= Math.abs(values[index]) < HALF_OVERFLOW;
    }
    return fit;
  }
}
