package dev.sluice.internal.encode;

import java.util.HashMap;
import java.util.Map;

/**
 * Shows that no integer comes twice, with a bit for each. It gives up on integers that are too
 * scattered for its memory. Any thread may call.
 */
public final class SeenIntegers {
  private static final int PAGE_BITS = 15;

  /** These take 8 MB, and hold 67 million consecutive integers. */
  private static final int MOST_PAGES = 2048;

  private final Map<Long, long[]> pages = new HashMap<>();
  private boolean distinct = true;

  synchronized void add(long[] integers, int count) {
    long[] page = null;
    long number = 0;
    for (int index = 0; index < count && distinct; index++) {
      long integer = integers[index];
      if (page == null || integer >> PAGE_BITS != number) {
        number = integer >> PAGE_BITS;
        page = pages.computeIfAbsent(number, _ -> new long[(1 << PAGE_BITS) / Long.SIZE]);
      }
      int word = (int) (integer & ((1 << PAGE_BITS) - 1)) / Long.SIZE;
      long bit = 1L << (integer & (Long.SIZE - 1));
      distinct = (page[word] & bit) == 0 && pages.size() <= MOST_PAGES;
      page[word] |= bit;
    }
    if (!distinct) {
      pages.clear();
    }
  }

  /** Returns false if one came twice, or may have. */
  public synchronized boolean areDistinct() {
    return distinct;
  }
}
