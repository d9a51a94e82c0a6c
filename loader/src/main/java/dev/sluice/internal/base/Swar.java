package dev.sluice.internal.base;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * Searches bytes eight at a time. A search may read past its end, so every array passed here has
 * {@link #SLACK} spare bytes.
 */
public final class Swar {
  public static final int SLACK = 32;
  private static final long ONES = 0x0101010101010101L;
  public static final long HIGHS = 0x8080808080808080L;
  public static final long ZEROS = repeat('0');
  public static final long LF = repeat('\n');
  public static final long CR = repeat('\r');
  private static final long SPACES = repeat(' ');
  private static final VarHandle WORD =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private Swar() {}

  public static long repeat(int value) {
    return (value & 0xFF) * ONES;
  }

  public static long word(byte[] bytes, int at) {
    return (long) WORD.get(bytes, at);
  }

  static void setWord(byte[] bytes, int at, long word) {
    WORD.set(bytes, at, word);
  }

  /** Only the lowest flagged byte is sure to be a match, which is all that a search needs. */
  private static long matches(long word, long pattern) {
    long difference = word ^ pattern;
    return (difference - ONES) & ~difference;
  }

  private static int first(int at, long hits, int to) {
    return Math.min(at + (Long.numberOfTrailingZeros(hits) >>> 3), to);
  }

  /** Returns the first index that holds the repeated byte, or {@code to}. */
  public static int find(byte[] bytes, int from, int to, long a) {
    for (int at = from; at < to; at += 8) {
      long hits = matches(word(bytes, at), a) & HIGHS;
      if (hits != 0) {
        return first(at, hits, to);
      }
    }
    return to;
  }

  public static int find(byte[] bytes, int from, int to, long a, long b) {
    for (int at = from; at < to; at += 8) {
      long word = word(bytes, at);
      long hits = (matches(word, a) | matches(word, b)) & HIGHS;
      if (hits != 0) {
        return first(at, hits, to);
      }
    }
    return to;
  }

  /** Returns the first index that holds a control byte or either repeated byte, or {@code to}. */
  public static int findBelowSpaceOr(byte[] bytes, int from, int to, long a, long b) {
    for (int at = from; at < to; at += 8) {
      long word = word(bytes, at);
      long hits = (((word - ' ' * ONES) & ~word) | matches(word, a) | matches(word, b)) & HIGHS;
      if (hits != 0) {
        return first(at, hits, to);
      }
    }
    return to;
  }

  /**
   * Returns 0 if every byte of the word is a digit; else the lowest flagged byte is the first that
   * is not.
   */
  public static long nonDigits(long word) {
    return ((word + 0x4646464646464646L) | (word - ZEROS)) & HIGHS;
  }

  /** Returns the index of the first byte that is not a digit, or {@code to}. */
  public static int skipDigits(byte[] bytes, int from, int to) {
    for (int at = from; at < to; at += 8) {
      long others = nonDigits(word(bytes, at));
      if (others != 0) {
        return first(at, others, to);
      }
    }
    return to;
  }

  /** Returns the index of the first byte that is not a space, or {@code to}. */
  public static int skipSpaces(byte[] bytes, int from, int to) {
    for (int at = from; at < to; at += 8) {
      long others = word(bytes, at) ^ SPACES;
      if (others != 0) {
        return first(at, others, to);
      }
    }
    return to;
  }

  /** Returns the index after the last byte that is not a space, or {@code from}. */
  public static int dropSpaces(byte[] bytes, int from, int to) {
    int at = to;
    for (; at > from && at >= 8; at -= 8) {
      long others = word(bytes, at - 8) ^ SPACES;
      if (others != 0) {
        return Math.max(at - (Long.numberOfLeadingZeros(others) >>> 3), from);
      }
    }
    while (at > from && bytes[at - 1] == ' ') {
      at--;
    }
    return Math.max(at, from);
  }

  /**
   * Says whether any byte is the repeated one. With no early exit, the JVM compiles the loop to
   * vector instructions.
   */
  public static boolean contains(byte[] bytes, int from, int to, long a) {
    int words = (to - from) / Long.BYTES;
    long hits = 0;
    for (int index = 0; index < words; index++) {
      hits |= matches(word(bytes, from + Long.BYTES * index), a);
    }
    return (hits & HIGHS) != 0 || find(bytes, from + Long.BYTES * words, to, a) < to;
  }

  /** Returns a bit for each of the next 64 bytes, up to {@code to}, that is the repeated byte. */
  public static long positions(byte[] bytes, int from, int to, long a) {
    long positions = positionsIn32(bytes, from, a);
    if (to - from > Integer.SIZE) {
      positions |= positionsIn32(bytes, from + Integer.SIZE, a) << Integer.SIZE;
    }
    return positions & (-1L >>> -Math.min(to - from, Long.SIZE));
  }

  private static long positionsIn32(byte[] bytes, int from, long a) {
    long positions = 0;
    for (int at = 0; at < Integer.SIZE; at += 8) {
      long difference = word(bytes, from + at) ^ a;
      positions |= gather(~(((difference & ~HIGHS) + ~HIGHS) | difference)) << at;
    }
    return positions;
  }

  /**
   * Gives each of {@code count} words a bit for each of its bytes that is a line break or the
   * repeated byte, which must be ASCII.
   */
  public static void flagBreaksOr(byte[] bytes, int from, long[] flags, int count, long a) {
    for (int index = 0; index < count; index++) {
      long word = word(bytes, from + Long.BYTES * index);
      long low = word & ~HIGHS;
      flags[index] =
          gather(~((((low ^ LF) + ~HIGHS) & ((low ^ CR) + ~HIGHS) & ((low ^ a) + ~HIGHS)) | word));
    }
  }

  /** Packs the high bit of each byte into the lowest byte. */
  private static long gather(long flags) {
    return ((flags & HIGHS) * 0x0002040810204081L) >>> 56;
  }

  /** Says whether the bytes begin with the first {@code length}, one or more, of the prefix. */
  public static boolean startsWith(byte[] bytes, int from, byte[] prefix, int length) {
    int at = 0;
    for (; length - at > Long.BYTES; at += Long.BYTES) {
      if (word(bytes, from + at) != word(prefix, at)) {
        return false;
      }
    }
    return (word(bytes, from + at) ^ word(prefix, at)) << -(Byte.SIZE * length) == 0;
  }

  /** Says whether every byte is ASCII and none is NUL. */
  public static boolean isPlainAscii(byte[] bytes, int from, int to) {
    for (int at = from; at < to; at += 8) {
      long word = word(bytes, at);
      long hits = ((word - ONES) | word) & HIGHS;
      if (hits != 0) {
        return first(at, hits, to) == to;
      }
    }
    return true;
  }
}
