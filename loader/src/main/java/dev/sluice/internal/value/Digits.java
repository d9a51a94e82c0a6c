package dev.sluice.internal.value;

import dev.sluice.internal.base.Bytes;
import dev.sluice.internal.base.Swar;
import java.util.stream.LongStream;

/** Reads runs of ASCII digits. */
public final class Digits {
  /** The most decimal digits that always fit a long. */
  static final int MOST = 18;

  static final long[] POWERS = LongStream.iterate(1, power -> power * 10).limit(MOST + 1).toArray();
  private static final long ZEROS = Swar.repeat('0');
  private static final byte[] HEX = new byte[256];

  static {
    for (int code = 0; code < HEX.length; code++) {
      HEX[code] = (byte) (code < 128 ? Character.digit(code, 16) : -1);
    }
  }

  private Digits() {}

  public static boolean isDigit(int code) {
    return code >= '0' && code <= '9';
  }

  private static long nonDigits(long word) {
    return ((word + 0x4646464646464646L) | (word - ZEROS)) & 0x8080808080808080L;
  }

  /** Returns the index of the first byte that is not a digit, or {@code to}. */
  public static int skip(byte[] bytes, int from, int to) {
    for (int at = from; at < to; at += 8) {
      long others = nonDigits(Swar.word(bytes, at));
      if (others != 0) {
        return Math.min(at + (Long.numberOfTrailingZeros(others) >>> 3), to);
      }
    }
    return to;
  }

  /** Returns the value of at most {@link #MOST} digits, or -1 if any byte is not one. */
  public static long parse(byte[] bytes, int from, int to) {
    if (to - from <= 8) {
      return from == to ? 0 : upToEight(bytes, from, to - from);
    }
    long high = parse(bytes, from, to - 8);
    long low = upToEight(bytes, to - 8, 8);
    return (high | low) < 0 ? -1 : high * 100_000_000 + low;
  }

  /** Pads the digits with leading zeros, then sums pairs, fours and eights: no branch per digit. */
  private static long upToEight(byte[] bytes, int from, int count) {
    int padding = 64 - 8 * count;
    long word = Swar.word(bytes, from) << padding | (ZEROS & ~(-1L << padding));
    if (nonDigits(word) != 0) {
      return -1;
    }
    long digits = word - ZEROS;
    long pairs = (digits * 10 + (digits >>> 8)) & 0x00FF00FF00FF00FFL;
    long fours = (pairs * 100 + (pairs >>> 16)) & 0x0000FFFF0000FFFFL;
    return (fours * 10_000 + (fours >>> 32)) & 0xFFFFFFFFL;
  }

  /** Returns the value of two digits, or a large number if they are not digits. */
  static int pair(byte[] bytes, int at) {
    int tens = bytes[at] - '0';
    int ones = bytes[at + 1] - '0';
    return (tens | ones | (9 - tens) | (9 - ones)) < 0 ? 100_000 : tens * 10 + ones;
  }

  static boolean putHex(byte[] bytes, int from, int to, Bytes out) {
    int next = out.claim((to - from) / 2);
    byte[] target = out.array();
    int seen = 0;
    for (int at = from; at + 1 < to; at += 2) {
      int value = HEX[bytes[at] & 0xFF] << 4 | HEX[bytes[at + 1] & 0xFF];
      seen |= value;
      target[next++] = (byte) value;
    }
    return seen >= 0 && (to - from) % 2 == 0;
  }

  /** Says whether the bytes spell this lower-case ASCII word, in any case. */
  public static boolean spells(byte[] bytes, int from, int to, String word) {
    if (to - from != word.length()) {
      return false;
    }
    for (int at = from; at < to; at++) {
      int code = bytes[at];
      if ((code >= 'A' && code <= 'Z' ? code | 0x20 : code) != word.charAt(at - from)) {
        return false;
      }
    }
    return true;
  }
}
