package dev.sluice.internal.value;

import dev.sluice.internal.base.Bytes;
import dev.sluice.internal.base.Swar;
import java.util.List;

/** pgvector's vector and halfvec. Both read a number as a real, which halfvec then rounds again. */
final class VectorEncoder extends Encoder {
  private static final int MOST_DIMENSIONS = 16_000;
  private static final long COMMAS = Swar.repeat(',');

  /** The least real that halfvec would round to infinity. */
  private static final float HALF_OVERFLOW = 65_520;

  /** Wider than the error of the few steps in doubles that lead to a real. */
  private static final double MARGIN = 0x1p-50;

  private static final int DECIMALS = 2 * Long.BYTES;
  private static final long ONE = Digits.POWERS[DECIMALS];
  private static final long HUNDRED_MILLION = Digits.POWERS[Long.BYTES];

  private final boolean half;
  private final int dimensions;
  private final Encoder reals = new FloatEncoder(true);
  private final Bytes real = new Bytes();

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
    int header = out.claim(2 * Integer.BYTES);
    int close = to - 1;
    int count = 0;
    for (int at = from; at < close; count++) {
      int start = bytes[at + 1] == ' ' ? at + 2 : at + 1;
      at = putFraction(bytes, start, close, out);
      if (at < 0) {
        at = putAny(bytes, start, close, out);
      }
      if (at < 0 || count == MOST_DIMENSIONS) {
        return false;
      }
    }
    return finish(header, count, out);
  }

  /**
   * The hot loop, for what embeddings hold: one digit, a point and any number of decimals. Neither
   * the sign nor the length takes a branch, since both are random. Returns the index after the
   * number, or -1 with nothing written.
   */
  private int putFraction(byte[] bytes, int from, int close, Bytes out) {
    int negative = (((bytes[from] & 0xFF) ^ '-') - 1) >>> 31;
    int start = from + negative;
    int whole = bytes[start] - '0';
    if (whole < 0 || whole > 9 || bytes[start + 1] != '.') {
      return -1;
    }
    long first = Swar.word(bytes, start + 2);
    long second = Swar.word(bytes, start + 2 + Long.BYTES);
    long inFirst = leadingDigits(first);
    long inSecond = leadingDigits(second) & (inFirst >> 63);
    int end = start + 2 + ((Long.bitCount(inFirst) + Long.bitCount(inSecond)) >>> 3);
    long least =
        whole * ONE
            + Digits.eight((first ^ Swar.ZEROS) & inFirst) * HUNDRED_MILLION
            + Digits.eight((second ^ Swar.ZEROS) & inSecond);
    long most = least;
    if (inSecond < 0) {
      end = Swar.skipDigits(bytes, end, close);
      most++;
    }
    // If all that the number might be rounds to one real, then so does the number.
    float value = (float) ((double) least * ((1 - MARGIN) / ONE));
    if (value != (float) ((double) most * ((1 + MARGIN) / ONE))
        || (bytes[end] != ',' && end != close)) {
      return -1;
    }
    put(Float.intBitsToFloat(Float.floatToRawIntBits(value) | negative << 31), out);
    return end;
  }

  /** Returns a mask of the word's bytes before the first that is no digit. */
  private static long leadingDigits(long word) {
    return (Long.lowestOneBit(Swar.nonDigits(word)) >>> 7) - 1;
  }

  private int putAny(byte[] bytes, int from, int close, Bytes out) {
    int end = Swar.find(bytes, from, close, COMMAS);
    real.truncate(0);
    return reals.encode(bytes, from, end, real)
            && put(Float.intBitsToFloat(real.intAt(Integer.BYTES)), out)
        ? end
        : -1;
  }

  @Override
  boolean encodeFloats(float[] values, Bytes out) {
    int header = out.claim(2 * Integer.BYTES);
    boolean finite = true;
    for (float value : values) {
      finite &= put(value, out);
    }
    return finite && finish(header, values.length, out);
  }

  @Override
  boolean encodeDoubles(double[] values, Bytes out) {
    int header = out.claim(2 * Integer.BYTES);
    boolean sure = true;
    for (double value : values) {
      sure &= putRounded(value, out);
    }
    return sure && finish(header, values.length, out);
  }

  @Override
  boolean encodeList(List<?> values, Bytes out) {
    int header = out.claim(2 * Integer.BYTES);
    for (Object value : values) {
      if (!(value instanceof Float single
          ? put(single, out)
          : value instanceof Double number && putRounded(number, out))) {
        return false;
      }
    }
    return finish(header, values.size(), out);
  }

  /** A double halfway between two reals goes by its spelling, which may lie on either side. */
  private boolean putRounded(double value, Bytes out) {
    float rounded = (float) (value * (1 - MARGIN));
    return rounded == (float) (value * (1 + MARGIN)) && put(rounded, out);
  }

  private boolean put(float value, Bytes out) {
    if (half) {
      out.putShort(Float.floatToFloat16(value));
      return Math.abs(value) < HALF_OVERFLOW;
    }
    out.putInt(Float.floatToRawIntBits(value));
    return Float.isFinite(value);
  }

  private boolean finish(int header, int count, Bytes out) {
    endField(header, out);
    out.setInt(header + Integer.BYTES, count << Short.SIZE);
    return dimensions < 0 ? count > 0 && count <= MOST_DIMENSIONS : count == dimensions;
  }
}
