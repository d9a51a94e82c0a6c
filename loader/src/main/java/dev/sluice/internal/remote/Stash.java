package dev.sluice.internal.remote;

import dev.sluice.internal.base.Failure;
import dev.sluice.internal.base.Spool;
import dev.sluice.internal.base.Words;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Keeps the bytes that a load will read again: the first in memory, the rest in one spool. */
final class Stash {
  private static final int MEMORY_BYTES = 2 << 20;

  private final List<byte[]> inMemory = new ArrayList<>();
  private int memoryUsed;
  private long spooled;
  private @Nullable Spool spool;
  private boolean closed;

  /** Returns the piece's place, which is negative in memory. */
  synchronized long put(byte[] piece, int length) {
    if (memoryUsed + length <= MEMORY_BYTES) {
      memoryUsed += length;
      inMemory.add(Arrays.copyOf(piece, length));
      return -inMemory.size();
    }
    try {
      spool().write(spooled, piece, length);
      spooled += length;
      return spooled - length;
    } catch (IOException e) {
      throw failure(e);
    }
  }

  synchronized void get(long place, int skipped, byte[] into, int at, int length) {
    if (place < 0) {
      System.arraycopy(inMemory.get((int) -place - 1), skipped, into, at, length);
      return;
    }
    try {
      spool().open(place + skipped).readNBytes(into, at, length);
    } catch (IOException e) {
      throw failure(e);
    }
  }

  private Spool spool() throws IOException {
    if (closed) {
      throw new IOException("the load has ended");
    } else if (spool == null) {
      spool = new Spool(null);
    }
    return spool;
  }

  private static Failure failure(IOException e) {
    return new Failure(
        "Cannot keep a temporary copy of a download: "
            + Words.sentence(String.valueOf(e.getMessage())),
        "Set java.io.tmpdir to a folder with more room.",
        e);
  }

  synchronized void close() {
    closed = true;
    if (spool != null) {
      spool.close();
    }
  }
}
