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
    if (to - from > Long.BYTES) {
      return append(Swar.word(bytes, from), bytes, from + Long.BYTES, to);
    }
    return from == to ? 0 : ofWord(Swar.word(bytes, from), to - from);
  }

  /** Returns the value of a word's first one to eight digits, or -1 if any byte is not one. */
  static long ofWord(long word, int count) {
    long values = rightAligned(word, count);
    return pastNine(values) != 0 ? -1 : eight(values);
  }

  /** Returns the number that a word of values from 0 to 9 makes. */
  static long eight(long values) {
    return (fours(values) * (10_000L << 32 | 1)) >>> 32;
  }

  /**
   * Returns the value of a word of digits followed by one to sixteen more, or -1 if it has more
   * than {@link #MOST} after its leading zeros.
   */
  static long append(long word, byte[] bytes, int from, int to) {
    long value = ofWord(word, Long.BYTES);
    if (value >= POWERS[MOST - (to - from)]) {
      return -1;
    }
    int at = from;
    if (to - at > Long.BYTES) {
      long next = ofWord(Swar.word(bytes, at), Long.BYTES);
      value = (value | next) < 0 ? -1 : value * POWERS[Long.BYTES] + next;
      at += Long.BYTES;
    }
    long last = ofWord(Swar.word(bytes, at), to - at);
    return (value | last) < 0 ? -1 : value * POWERS[to - at] + last;
  }

  /** Returns the word's first one to eight bytes as values from 0 to 9, with zeros before them. */
  static long rightAligned(long word, int count) {
    return (word ^ Swar.ZEROS) << -(Byte.SIZE * count);
  }

  /** Flags the high bit of each value that is past 9. */
  static long pastNine(long values) {
    return ((values + 0x7676767676767676L) | values) & Swar.HIGHS;
  }

  /** Returns the number that each four values make, in the word's 32-bit lanes. */
  static long fours(long values) {
    long pairs = ((values * (10 << 8 | 1)) >>> 8) & 0x00FF00FF00FF00FFL;
    return ((pairs * (100 << 16 | 1)) >>> 16) & 0x0000FFFF0000FFFFL;
  }

  /** Returns the value of two digits, or a large number if they are not digits. */
  static int pair(byte[] bytes, int at) {
    int tens = bytes[at] - '0';
    int ones = bytes[at + 1] - '0';
    return (tens | ones | (9 - tens) | (9 - ones)) < 0 ? 100_000 : tens * 10 + ones;
  }

  /** Returns the value of a hex digit, or -1. */
  static int hex(byte code) {
    return HEX[code & 0xFF];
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
