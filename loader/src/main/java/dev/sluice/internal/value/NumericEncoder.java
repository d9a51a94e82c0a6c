package dev.sluice.internal.value;

import dev.sluice.internal.base.Bytes;

/** numeric: base-10,000 digits with the scale as written. The server does any rounding. */
final class NumericEncoder implements Encoder {
  private static final int GROUP = 4;
  private static final int BASE = 10_000;
  private static final int NEGATIVE = 0x4000;
  private static final int NAN = 0xC000;
  private static final int MOST_DIGITS = 1000;

  private final int mostWholeDigits;
  private final long wholeLimit;

  NumericEncoder(int modifier) {
    int scale = ((modifier & 0x7FF) ^ 1024) - 1024;
    mostWholeDigits = modifier < 0 ? MOST_DIGITS : (modifier >> 16) - scale;
    wholeLimit =
        mostWholeDigits > Digits.MOST
            ? Long.MAX_VALUE
            : Digits.POWERS[Math.max(mostWholeDigits, 0)];
  }

  @Override
  public boolean encode(byte[] bytes, int from, int to, Bytes out) {
    boolean negative = bytes[from] == '-' && from < to;
    int start = negative ? from + 1 : from;
    int point = Digits.skip(bytes, start, to);
    if (point < to && bytes[point] != '.') {
      putHeader(0, 0, NAN, 0, out);
      return Digits.spells(bytes, from, to, "nan");
    }
    int fraction = Math.min(point + 1, to);
    int scale = to - fraction;
    if (point == start && scale == 0) {
      return false;
    } else if (point - start > GROUP || scale > GROUP) {
      return encodeGroups(bytes, start, point, to, negative, out);
    }
    long whole = Digits.parse(bytes, start, point);
    long part = Digits.parse(bytes, fraction, to);
    putSmall(whole, part, scale, negative, out);
    return part >= 0 && whole < wholeLimit;
  }

  /** Prices and measures: one digit on each side of the point, written without a loop. */
  private static void putSmall(long whole, long part, int scale, boolean negative, Bytes out) {
    int at = out.claim(16);
    out.setLong(at, 12L << 32 | 2 << 16);
    long sign = negative ? NEGATIVE : 0;
    out.setLong(
        at + 8,
        sign << 48 | (long) scale << 32 | whole << 16 | part * Digits.POWERS[GROUP - scale]);
  }

  private boolean encodeGroups(
      byte[] bytes, int from, int point, int to, boolean negative, Bytes out) {
    int start = from;
    while (start < point && bytes[start] == '0') {
      start++;
    }
    int scale = Math.max(to - point - 1, 0);
    if (point - start > Math.max(mostWholeDigits, 0) || scale > MOST_DIGITS) {
      return false;
    }
    int wholeGroups = (point - start + GROUP - 1) / GROUP;
    putHeader(
        wholeGroups + (scale + GROUP - 1) / GROUP,
        wholeGroups - 1,
        negative ? NEGATIVE : 0,
        scale,
        out);
    for (int end = point - GROUP * (wholeGroups - 1); end <= point; end += GROUP) {
      out.putShort((int) Digits.parse(bytes, Math.max(end - GROUP, start), end));
    }
    for (int at = point + 1; at < to; at += GROUP) {
      int end = Math.min(at + GROUP, to);
      long group = Digits.parse(bytes, at, end);
      if (group < 0) {
        return false;
      }
      out.putShort((int) (group * Digits.POWERS[GROUP - (end - at)]));
    }
    return true;
  }

  private static void putHeader(int groups, int weight, int sign, int scale, Bytes out) {
    out.putInt(8 + 2 * groups);
    out.putInt(groups << 16 | (weight & 0xFFFF));
    out.putInt(sign << 16 | scale);
  }

  @Override
  public boolean encodeLong(long value, Bytes out) {
    return encodeDecimal(value, 0, out);
  }

  @Override
  public boolean encodeDecimal(long unscaled, int scale, Bytes out) {
    if (scale < 0 || scale > GROUP || unscaled == Long.MIN_VALUE) {
      return false;
    }
    long whole = Math.abs(unscaled) / Digits.POWERS[scale];
    long part = Math.abs(unscaled) % Digits.POWERS[scale];
    int wholeGroups = 1;
    while (wholeGroups <= 4 && whole >= Digits.POWERS[GROUP * wholeGroups]) {
      wholeGroups++;
    }
    putHeader(wholeGroups + 1, wholeGroups - 1, unscaled < 0 ? NEGATIVE : 0, scale, out);
    for (int group = wholeGroups - 1; group >= 0; group--) {
      out.putShort((int) (whole / Digits.POWERS[GROUP * group] % BASE));
    }
    out.putShort((int) (part * Digits.POWERS[GROUP - scale]));
    return whole < wholeLimit;
  }
}
