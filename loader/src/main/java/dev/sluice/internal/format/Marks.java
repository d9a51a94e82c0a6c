package dev.sluice.internal.format;

import dev.sluice.internal.base.Swar;

/**
 * Finds line breaks and one other byte. It maps a stretch of the text at a time, with a bit for
 * each byte, because a long plain loop is what the JVM compiles to vector instructions.
 */
final class Marks {
  /** Each long of the map covers a run of this many bytes. */
  private static final int RUN = Long.SIZE;

  /** A sample of a few records should not pay for a long stretch. */
  private static final int FEWEST_RUNS = 4;

  private static final int MOST_RUNS = 128;

  private final long others;
  private long[] words = new long[0];
  private long[] map = new long[0];
  private int start;
  private int end;

  /** A byte that is not ASCII stands for none. */
  Marks(byte other) {
    others = other < 0 ? Swar.LF : Swar.repeat(other);
  }

  /** Must come before each pass, which moves only forwards, through the same bytes and limit. */
  void reset() {
    start = 0;
    end = 0;
  }

  /** Returns the index of the first mark, or the limit. */
  int next(byte[] bytes, int from, int limit) {
    for (int at = from; at < limit; at = nextRun(at)) {
      long found = restOfRun(bytes, at, limit);
      if (found != 0) {
        return at + Long.numberOfTrailingZeros(found);
      }
    }
    return limit;
  }

  /** Returns a bit for each mark from this index up to the next run. */
  long restOfRun(byte[] bytes, int from, int limit) {
    if (from >= end) {
      mapStretch(bytes, from & -RUN, limit);
    }
    return map[(from - start) >>> 6] >>> from;
  }

  static int nextRun(int from) {
    return (from | (RUN - 1)) + 1;
  }

  private void mapStretch(byte[] bytes, int from, int limit) {
    int wanted = Math.min(Math.max(2 * (end - start) / RUN, FEWEST_RUNS), MOST_RUNS);
    int length = Math.min(wanted * RUN, limit - from);
    int runs = (length + RUN - 1) / RUN;
    if (runs > map.length) {
      map = new long[runs];
      words = new long[Byte.SIZE * runs];
    }
    Swar.flagBreaksOr(bytes, from, words, (length + Long.BYTES - 1) / Long.BYTES, others);
    for (int run = 0; run < runs; run++) {
      long bits = 0;
      for (int word = 0; word < Byte.SIZE; word++) {
        bits |= words[Byte.SIZE * run + word] << (Byte.SIZE * word);
      }
      map[run] = bits;
    }
    map[runs - 1] &= -1L >>> -length;
    start = from;
    end = from + length;
  }
}
