package dev.sluice.internal.load;

import dev.sluice.internal.plan.Caution;
import org.jspecify.annotations.Nullable;

/** An attempt was rolled back, and another should follow. */
final class Trouble extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** Batches that hold a bad row, to be tried again only to name it. */
  record Probe(long first, long last, boolean staged) {}

  private final Caution caution;
  private final transient @Nullable Probe probe;

  Trouble(Caution caution, @Nullable Probe probe) {
    super(null, null, false, false);
    this.caution = caution;
    this.probe = probe;
  }

  Caution caution() {
    return caution;
  }

  @Nullable Probe probe() {
    return probe;
  }
}
