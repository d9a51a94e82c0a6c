package dev.sluice.parquet;

import java.lang.reflect.Array;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Stream;

/**
 * Lends arrays of one type, which hold whatever their last user left in them. It never keeps much
 * more than twice what was once in use at the same time.
 */
final class ArrayPool<A> {
  /** Lengths are rounded up to one of so many between each power of two and the next. */
  private static final int STEPS = 4;

  private static final int SHORTEST = 64;
  private static final int LONGEST = 1 << 30;

  private final IntFunction<A> maker;
  private final long longestKept;

  /** By the rank of their length. */
  private final List<Deque<A>> idle =
      Stream.<Deque<A>>generate(() -> new ArrayDeque<>(0)).limit(rankOf(LONGEST) + STEPS).toList();

  private long idleElements;
  private long lentElements;
  private long mostLent;

  ArrayPool(IntFunction<A> maker, long longestKept) {
    this.maker = maker;
    this.longestKept = Math.min(longestKept, LONGEST);
  }

  private static int shiftOf(int length) {
    return Integer.numberOfLeadingZeros(STEPS) - Integer.numberOfLeadingZeros(length - 1);
  }

  private static int rankOf(int length) {
    return STEPS * shiftOf(length) + ((length - 1) >> shiftOf(length));
  }

  private static int roundedUp(int length) {
    return (((length - 1) >> shiftOf(length)) + 1) << shiftOf(length);
  }

  private boolean keeps(int length) {
    return length >= SHORTEST && length <= longestKept;
  }

  /** Returns an array of at least this length. */
  synchronized A take(int least) {
    int length = least > LONGEST ? least : roundedUp(Math.max(least, SHORTEST));
    if (!keeps(length)) {
      return maker.apply(least);
    }
    A array = null;
    for (int step = 0; array == null && step < STEPS; step++) {
      array = idle.get(rankOf(length) + step).pollLast();
    }
    if (array != null) {
      idleElements -= Array.getLength(array);
    } else {
      if (idleElements > mostLent) {
        idle.forEach(Deque::clear);
        idleElements = 0;
      }
      array = maker.apply(length);
    }
    lentElements += Array.getLength(array);
    mostLent = Math.max(mostLent, lentElements);
    return array;
  }

  /** Takes an array back. Nothing may use it afterwards. */
  synchronized void give(A array) {
    int length = Array.getLength(array);
    if (keeps(length) && length == roundedUp(length)) {
      idle.get(rankOf(length)).addLast(array);
      idleElements += length;
      lentElements -= length;
    }
  }

  /** Exchanges an array for one of at least this length, which begins with the same elements. */
  A grow(A array, int used, int least) {
    A longer = take(least);
    System.arraycopy(array, 0, longer, 0, used);
    give(array);
    return longer;
  }
}
