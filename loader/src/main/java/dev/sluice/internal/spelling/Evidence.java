package dev.sluice.internal.spelling;

/** What a column's values have shown of its convention: how many each one fails to read. */
final class Evidence {
  private final Spelling spelling;
  private final long[] misses = new long[3];
  private boolean sawDoubt;

  Evidence(Spelling spelling) {
    this.spelling = spelling;
  }

  Spelling spelling() {
    return spelling;
  }

  void observe(byte[] bytes, int from, int to) {
    if (spelling.isIndifferent(bytes, from, to)) {
      return;
    }
    int readings = spelling.readings(bytes, from, to);
    sawDoubt |= Integer.bitCount(readings) > 1;
    for (int index = 0; readings != 0 && index < misses.length; index++) {
      misses[index] += (readings >> index & 1) == 0 ? 1 : 0;
    }
  }

  /** Returns the conventions that read the most values. */
  int best() {
    int conventions = Integer.bitCount(spelling.all());
    long fewest = misses[0];
    for (int index = 1; index < conventions; index++) {
      fewest = Math.min(fewest, misses[index]);
    }
    int best = 0;
    for (int index = 0; index < conventions; index++) {
      best |= misses[index] == fewest ? 1 << index : 0;
    }
    return best;
  }

  /** Says whether even the best conventions leave some value unread. */
  boolean conflicts() {
    return misses[Integer.numberOfTrailingZeros(best())] > 0;
  }

  boolean sawDoubt() {
    return sawDoubt;
  }
}
