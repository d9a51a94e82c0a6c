package dev.sluice.internal.value;

import dev.sluice.internal.base.Bytes;
import dev.sluice.internal.base.Swar;
import java.util.stream.LongStream;

/** Reads runs of ASCII digits. */
public final class Digits {
  /** The most decimal digits that always fit a long. */
  static final int MOST = 18;

  static final long[] POWERS = LongStream.iterate(1, power -> power * 10).limit(MOST + 1).toArray();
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

  /** Returns the value of at most {@link #MOST} digits, or -1 if any byte is not one. */
  public static long parse(byte[] bytes, int from, int to) {
    if (from == to) {
      return 0;
    }
    int first = ((to - from - 1) & 7) + 1;
    long value = eight(rightAligned(Swar.word(bytes, from), first));
    for (int at = from + first; at < to && value >= 0; at += 8) {
      long next = eight(Swar.word(bytes, at));
      value = next < 0 ? -1 : value * 100_000_000 + next;
    }
    return value;
  }

  /** Keeps the word's first one to eight bytes, with zeros before them. */
  private static long rightAligned(long word, int count) {
    int padding = Long.SIZE - Byte.SIZE * count;
    return word << padding | (Swar.ZEROS & ~(-1L << padding));
  }

  private static long eight(long word) {
    long fours = fours(word);
    return Swar.nonDigits(word) != 0 ? -1 : (fours * 10_000 + (fours >>> 32)) & 0xFFFFFFFFL;
  }

  /**
   * Returns the value of each two digits of a word, in its 16-bit lanes. No branch is taken per
   * digit.
   */
  static long pairs(long word) {
    long digits = word - Swar.ZEROS;
    return (digits * 10 + (digits >>> 8)) & 0x00FF00FF00FF00FFL;
  }

  /** Returns the value of each four digits of a word, in its 32-bit lanes. */
  static long fours(long word) {
    long pairs = pairs(word);
    return (pairs * 100 + (pairs >>> 16)) & 0x0000FFFF0000FFFFL;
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
