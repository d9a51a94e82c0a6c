package dev.sluice.internal.remote;

import java.util.Arrays;

/** A stretch of a file that is in the {@link Stash}. One thread extends it while others read. */
final class KeptRange {
  static final int PIECE_BYTES = 1 << 16;

  private final Transfers transfers;
  private final long start;
  private long[] places = new long[4];
  private long length;

  KeptRange(Transfers transfers, long start) {
    this.transfers = transfers;
    this.start = start;
  }

  long start() {
    return start;
  }

  synchronized long end() {
    return start + length;
  }

  /** Takes whole pieces from the download until it reaches the offset, or the download's end. */
  void extend(Download download, long offset) {
    byte[] piece = transfers.takeChunk();
    try {
      while (end() < offset) {
        int count = download.read(piece, 0, PIECE_BYTES, PIECE_BYTES);
        if (count < 0) {
          return;
        }
        add(transfers.stash().put(piece, count), count);
      }
    } finally {
      transfers.recycle(piece);
    }
  }

  private synchronized void add(long place, int count) {
    int index = (int) (length / PIECE_BYTES);
    places = index < places.length ? places : Arrays.copyOf(places, 2 * index);
    places[index] = place;
    length += count;
  }

  /** Returns the count read, which is 0 if this range does not hold the position. */
  synchronized int read(long position, byte[] into, int at, int most) {
    long within = position - start;
    if (within < 0 || within >= length) {
      return 0;
    }
    int skipped = (int) (within % PIECE_BYTES);
    int count = (int) Math.min(Math.min(most, PIECE_BYTES - skipped), length - within);
    transfers.stash().get(places[(int) (within / PIECE_BYTES)], skipped, into, at, count);
    return count;
  }
}
