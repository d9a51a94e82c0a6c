package dev.sluice.parquet;

/** Small numbers that are read in order: levels, or indexes into a dictionary. */
interface Integers {
  void read(int[] into, int at, int count);
}
