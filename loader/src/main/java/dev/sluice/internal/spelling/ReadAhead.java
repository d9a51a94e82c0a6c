package dev.sluice.internal.spelling;

/** How far a stream may be read past an ambiguous value, to find one that explains it. */
public enum ReadAhead {
  /** Nothing commits before the end, so a stream whose first rows are in doubt is stored whole. */
  SPOOLING(1 << 20),
  /** The stream may never end. */
  BOUNDED(1 << 20),
  /** Each row is due at a set time, and cannot wait for later ones. */
  NONE(0);

  /** A fixed distance, since what happens to be at hand depends on batch sizes and timing. */
  final int bytes;

  ReadAhead(int bytes) {
    this.bytes = bytes;
  }

  public static ReadAhead of(boolean commitsEachBatch, boolean hasFlushInterval) {
    return hasFlushInterval ? NONE : commitsEachBatch ? BOUNDED : SPOOLING;
  }
}
