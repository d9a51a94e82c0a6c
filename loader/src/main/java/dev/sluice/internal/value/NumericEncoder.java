package dev.sluice.internal.value;

import dev.sluice.internal.base.Bytes;
import dev.sluice.internal.base.Swar;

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
    return (to - start <= Long.BYTES
            && encodeSmall(Swar.word(bytes, start), to - start, negative, out))
        || encodeAny(bytes, start, to, negative, out);
  }

  /**
   * Prices and measures, with at most four digits on each side of the point: one word, and no loop.
   */
  private boolean encodeSmall(long word, int length, boolean negative, Bytes out) {
    int point = Math.min(Long.numberOfTrailingZeros(Swar.nonDigits(word)) >>> 3, length);
    int scale = Math.max(length - point - 1, 0);
    long rest = word >>> (Byte.SIZE * point);
    if (point == 0 || point > GROUP || scale > GROUP || (point < length && (byte) rest != '.')) {
      return false;
    }
    // Both sides are padded with zeros to four digits: the whole part in front, the fraction
    // behind.
    int padding = Byte.SIZE * (GROUP - point);
    long wanted = (-1L << padding) & (-1L >>> (Byte.SIZE * (GROUP - scale)));
    long digits = ((word << padding & 0xFFFFFFFFL) | rest >>> Byte.SIZE << Integer.SIZE) & wanted;
    long padded = digits | (Swar.ZEROS & ~wanted);
    long groups = Digits.fours(padded);
    long whole = groups & 0xFFFF;
    if (Swar.nonDigits(padded) != 0 || whole >= wholeLimit) {
      return false;
    }
    // The server pays for each group, so zero ones are left out. Signs stand in for branches.
    long part = groups >>> 32;
    int hasWhole = Long.signum(whole);
    int count = hasWhole + Long.signum(part);
    int at = out.claim(16);
    long sign = negative ? NEGATIVE : 0;
    out.setLong(at, (8L + 2L * count) << 32 | (long) count << 16 | ((hasWhole - 1) & 0xFFFF));
    out.setLong(
        at + 8, sign << 48 | (long) scale << 32 | (whole << 16 | part) << (16 - 16 * hasWhole));
    out.truncate(at + 12 + 2 * count);
    return true;
  }

  private boolean encodeAny(byte[] bytes, int from, int to, boolean negative, Bytes out) {
    int point = Swar.skipDigits(bytes, from, to);
    if (point < to && bytes[point] != '.') {
      putHeader(0, 0, NAN, 0, out);
      return !negative && Digits.spells(bytes, from, to, "nan");
    }
    return (point > from || to > point + 1) && encodeGroups(bytes, from, point, to, negative, out);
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
