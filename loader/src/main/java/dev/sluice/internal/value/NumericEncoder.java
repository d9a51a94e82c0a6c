package dev.sluice.internal.value;

import dev.sluice.internal.base.Bytes;
import dev.sluice.internal.base.Swar;

/** numeric: base-10,000 digits with the scale as written. The server does any rounding. */
final class NumericEncoder extends Encoder {
  private static final int GROUP = 4;
  private static final int BASE = 10_000;
  private static final int NEGATIVE = 0x4000;
  private static final long POINT = '.' ^ '0';
  private static final int NAN = 0xC000;
  private static final int MOST_DIGITS = 1000;

  private final int mostWholeDigits;
  private final long wholeLimit;

  NumericEncoder(int modifier) {
    int scale = scaleOf(modifier);
    mostWholeDigits = modifier < 0 ? MOST_DIGITS : (modifier >> 16) - scale;
    wholeLimit =
        mostWholeDigits > Digits.MOST
            ? Long.MAX_VALUE
            : Digits.POWERS[Math.max(mostWholeDigits, 0)];
  }

  static int scaleOf(int modifier) {
    return ((modifier & 0x7FF) ^ 1024) - 1024;
  }

  @Override
  public boolean encode(byte[] bytes, int from, int to, Bytes out) {
    long word = Swar.word(bytes, from);
    boolean negative = (byte) word == '-' && from < to;
    int start = negative ? from + 1 : from;
    return (to - from <= Long.BYTES
            && encodeSmall(negative ? word >>> Byte.SIZE : word, to - start, negative, out))
        || encodeAny(bytes, start, to, negative, out);
  }

  /**
   * Prices and measures, with at most four digits on each side of the point: one word, and no loop.
   */
  private boolean encodeSmall(long word, int length, boolean negative, Bytes out) {
    long values = Digits.rightAligned(word, length);
    long others = Digits.pastNine(values);
    // In bytes of the aligned word; 8 if there is none.
    int point = Long.numberOfTrailingZeros(others) >>> 3;
    long before = values << -(Byte.SIZE * point);
    long after = values >>> (Byte.SIZE * point - 1) >>> 1;
    int hasPoint = (point >>> 3) ^ 1;
    int scale = Long.BYTES - point - hasPoint;
    long faults = (others & (others - 1)) | ((after & 0xFF) ^ (POINT * hasPoint)) | (int) before;
    long groups = Digits.fours(before >>> Integer.SIZE | after >>> Byte.SIZE << Integer.SIZE);
    int whole = (int) groups;
    if (faults != 0 || point + length <= Long.BYTES || scale > GROUP || whole >= wholeLimit) {
      return false;
    }
    // The server pays for each group, so zero ones are left out. Signs stand in for branches.
    int part = (int) (groups >>> Integer.SIZE);
    int hasWhole = -whole >>> 31;
    int count = hasWhole + (-part >>> 31);
    long signAndScale = (negative ? NEGATIVE << 16 : 0) | scale;
    out.putWords(
        (8L + 2L * count) << 32 | count << 16 | (char) (hasWhole - 1),
        signAndScale << 32 | (whole << 16 | part) << (16 - 16 * hasWhole),
        12 + 2 * count);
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
    if (scale < 0 || scale > Digits.MOST || unscaled == Long.MIN_VALUE) {
      return false;
    }
    long whole = Math.abs(unscaled) / Digits.POWERS[scale];
    long part = Math.abs(unscaled) % Digits.POWERS[scale];
    int wholeGroups = 1;
    while (wholeGroups <= 4 && whole >= Digits.POWERS[GROUP * wholeGroups]) {
      wholeGroups++;
    }
    int partGroups = (scale + GROUP - 1) / GROUP;
    putHeader(wholeGroups + partGroups, wholeGroups - 1, unscaled < 0 ? NEGATIVE : 0, scale, out);
    for (int group = wholeGroups - 1; group >= 0; group--) {
      out.putShort((int) (whole / Digits.POWERS[GROUP * group] % BASE));
    }
    for (int left = scale; left > 0; left -= GROUP) {
      out.putShort(
          (int)
              (left >= GROUP
                  ? part / Digits.POWERS[left - GROUP] % BASE
                  : part % Digits.POWERS[left] * Digits.POWERS[GROUP - left]));
    }
    return whole < wholeLimit;
  }
}
