package dev.sluice.internal.remote;

import java.util.List;

/** Keeps the next files of a pass on their way, as many as fit a fixed amount of memory. */
public final class FetchAhead {
  private static final int MOST_FILES = 16;
  private static final long MOST_BYTES = 6L * Download.BUFFER_BYTES;

  private final List<RemoteInput> inputs;

  /** The files that were last fetched ahead, from the first to just before the second. */
  private int from;

  private int to;

  public FetchAhead(List<RemoteInput> inputs) {
    this.inputs = inputs;
  }

  /** A pass is about to read the file with this index, and then those after it. */
  public synchronized void reach(int index) {
    if (index <= from) {
      inputs.forEach(RemoteInput::beginPass);
    }
    int next = index;
    for (long bytes = 0;
        next < inputs.size() && next - index < MOST_FILES && bytes < MOST_BYTES;
        next++) {
      bytes += inputs.get(next).fetchAhead();
    }
    for (int earlier = from; earlier < to; earlier++) {
      if (earlier < index || earlier >= next) {
        inputs.get(earlier).stopFetchingAhead();
      }
    }
    from = index;
    to = next;
  }
}
