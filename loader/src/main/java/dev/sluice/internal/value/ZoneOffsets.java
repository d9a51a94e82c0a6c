package dev.sluice.internal.value;

import java.util.Arrays;

/**
 * The session time zone's offset for each wall-clock time, as the server itself reported it. Java's
 * zone rules are never used: they may be of another age, and settle gaps and overlaps differently.
 */
public final class ZoneOffsets {
  public static final int UNKNOWN = Integer.MIN_VALUE;
  public static final ZoneOffsets NONE = new ZoneOffsets(new long[0], new int[0]);
  public static final ZoneOffsets UTC = new ZoneOffsets(new long[] {Long.MIN_VALUE}, new int[] {0});

  private final long[] starts;
  private final int[] offsets;

  /** Each offset holds from its start, in wall-clock seconds since 2000, to the next start. */
  public ZoneOffsets(long[] starts, int[] offsets) {
    this.starts = starts;
    this.offsets = offsets;
  }

  int secondsEastAt(long wallClockSeconds) {
    int found = Arrays.binarySearch(starts, wallClockSeconds);
    int period = found >= 0 ? found : -found - 2;
    return period < 0 ? UNKNOWN : offsets[period];
  }
}
