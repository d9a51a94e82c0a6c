package dev.sluice.parquet;

/** Small numbers that are read in order: levels, or indexes into a dictionary. */
interface Integers {
  void read(int[] into, int at, int count);

  /** Says whether the next numbers are known to be all this one. */
  default boolean repeats(int value, int count) {
    return false;
  }
}
