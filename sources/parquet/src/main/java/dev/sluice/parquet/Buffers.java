package dev.sluice.parquet;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** One column's vectors, which go from batch to batch. */
final class Buffers {
  private final Column column;
  private final Queue<Vector> idle = new ConcurrentLinkedQueue<>();

  Buffers(Column column) {
    this.column = column;
  }

  Column column() {
    return column;
  }

  Vector take() {
    Vector used = idle.poll();
    return used == null ? new Vector(column) : used;
  }

  void give(Vector vector) {
    vector.clear();
    if (!vector.isOutsize()) {
      idle.add(vector);
    }
  }
}
