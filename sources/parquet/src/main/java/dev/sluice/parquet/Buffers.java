package dev.sluice.parquet;

/**
 * The arrays of a load's pages and vectors. They live just long enough to reach the heap's old
 * generation, so new ones would each be cleared, copied, and then pile up there.
 */
final class Buffers {
  private static final long MOST_KEPT_BYTES = Runtime.getRuntime().maxMemory() / 16;

  final ArrayPool<byte[]> bytes = new ArrayPool<>(byte[]::new, MOST_KEPT_BYTES);
  final ArrayPool<int[]> ints = new ArrayPool<>(int[]::new, MOST_KEPT_BYTES / Integer.BYTES);
  final ArrayPool<long[]> longs = new ArrayPool<>(long[]::new, MOST_KEPT_BYTES / Long.BYTES);
}
