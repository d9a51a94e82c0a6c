package dev.sluice.sink;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * The batch being filled. A record that neither starts nor ends it concerns no other thread, and
 * {@link #tryAdd} takes it with one atomic step. Every other method is for the holder of the
 * queue's lock, and shuts that way in until {@link #admit} opens it again.
 */
final class OpenBatch<T> {
  private static final int LARGEST_PREALLOCATION = 1 << 16;
  private static final int SHUT = 0;
  private static final int OPEN = 1;
  private static final int ADDING = 2;

  private final int mostRecords;
  private final long mostBytes;
  private final AtomicInteger door = new AtomicInteger(SHUT);
  private List<T> records = new ArrayList<>();
  private long bytes;

  OpenBatch(int mostRecords, long mostBytes) {
    this.mostRecords = mostRecords;
    this.mostBytes = mostBytes;
  }

  /** Returns false if the record must be added under the lock. */
  boolean tryAdd(T record, long size) {
    if (!door.compareAndSet(OPEN, ADDING)) {
      return false;
    }
    try {
      if (reachesLimit(size)) {
        return false;
      }
      append(record, size);
      return true;
    } finally {
      door.setRelease(OPEN);
    }
  }

  private boolean reachesLimit(long size) {
    return records.size() + 1 >= mostRecords || bytes + size >= mostBytes;
  }

  private void append(T record, long size) {
    records.add(record);
    bytes += size;
  }

  void admit() {
    door.compareAndSet(SHUT, OPEN);
  }

  /** Waits out an addition that is under way, which never blocks. */
  @SuppressWarnings("ThreadPriorityCheck") // A busy spin could keep that thread off its core.
  void shut() {
    while (door.compareAndExchange(OPEN, SHUT) == ADDING) {
      Thread.yield();
    }
  }

  int size() {
    shut();
    return records.size();
  }

  boolean isEmpty() {
    return size() == 0;
  }

  boolean isCompletedBy(long size) {
    shut();
    return reachesLimit(size);
  }

  boolean isOverflowedBy(long size) {
    return !isEmpty() && bytes + size > mostBytes;
  }

  void add(T record, long size) {
    shut();
    append(record, size);
  }

  /** Returns the records, and starts the next batch. */
  List<T> take() {
    shut();
    List<T> taken = records;
    records = new ArrayList<>(Math.min(taken.size(), LARGEST_PREALLOCATION));
    bytes = 0;
    return taken;
  }
}
