package dev.sluice.internal.write;

import dev.sluice.internal.encode.Payload;
import dev.sluice.report.Counts;

/** Sends rows over one session. */
public interface RowWriter {
  /** Sends rows. The server's verdict on them may come only with a later call. */
  void write(Payload payload, int from, int to);

  /** Waits for the verdict on every row sent, and returns the counts since the last call. */
  Counts finish();

  /** Forgets what was sent since the last {@link #finish}, after a rollback. */
  void reset();
}
