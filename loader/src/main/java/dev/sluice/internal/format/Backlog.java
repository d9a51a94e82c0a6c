package dev.sluice.internal.format;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Predicate;

/**
 * What can still be seen of a stream, which cannot be opened again: the blocks that workers have
 * not finished, and then the records that its reader has not cut.
 */
final class Backlog {
  /** Held by whoever uses the stream's window. Fair, since the reader takes it again at once. */
  final Lock window = new ReentrantLock(true);

  /** The part of the stream after the last block. */
  interface Rest {
    Rest NONE = visitor -> false;

    /** Shows the whole records at hand, and says whether more may come and are wanted. */
    boolean showTo(Predicate<Block> visitor);
  }

  private final List<Block> unfinished = new ArrayList<>();
  private Rest rest = Rest.NONE;
  private volatile Predicate<Block> passedOver = block -> false;

  void onPassingOver(Predicate<Block> visitor) {
    passedOver = visitor;
  }

  /** Shows committed records in their turn, and says whether more of them are wanted. */
  boolean showPassedOver(Block block) {
    return forEachUnfinished(passedOver) && passedOver.test(block);
  }

  void continueWith(Rest next) {
    window.lock();
    try {
      rest = next;
    } finally {
      window.unlock();
    }
  }

  synchronized void add(Block block) {
    unfinished.add(block);
  }

  synchronized void remove(Block block) {
    unfinished.remove(block);
  }

  /** Passes blocks in order until the visitor returns false. It may be shown a record again. */
  void forEach(Predicate<Block> visitor) {
    for (boolean more = forEachUnfinished(visitor); more; ) {
      window.lock();
      try {
        more = forEachUnfinished(visitor) && rest.showTo(visitor);
      } finally {
        window.unlock();
      }
    }
  }

  /** Returns false if the visitor did. */
  private synchronized boolean forEachUnfinished(Predicate<Block> visitor) {
    return unfinished.stream().allMatch(visitor);
  }
}
