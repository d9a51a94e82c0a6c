package dev.sluice.internal.input;

import dev.sluice.internal.base.Failure;
import dev.sluice.internal.base.Threads;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.ByteBuffer;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Reads a pipe on a thread of its own. A read from a pipe can be neither timed nor interrupted, and
 * the reader has to notice a flush interval, a failure or a cancellation. It also decompresses a
 * file before its turn.
 */
final class Pump implements ByteSource {
  static final int CHUNK_BYTES = 1 << 17;

  private static final int PIPE_CHUNKS = 4;
  private static final long MOMENT_MILLIS = 10;
  private static final ByteBuffer END = ByteBuffer.allocate(0);

  /** Lends the buffers, and so decides how far ahead a pump gets. */
  interface Chunks {
    ByteBuffer take() throws InterruptedException;

    void give(ByteBuffer chunk);
  }

  private record FixedChunks(BlockingQueue<ByteBuffer> empty) implements Chunks {
    @Override
    public ByteBuffer take() throws InterruptedException {
      return empty.take();
    }

    @Override
    public void give(ByteBuffer chunk) {
      empty.add(chunk);
    }
  }

  private final BlockingQueue<ByteBuffer> full = new LinkedBlockingQueue<>();
  private final Chunks chunks;
  private final boolean fillsChunks;
  private final Thread thread;
  private volatile Encoding encoding = Encoding.PLAIN;
  private volatile @Nullable Throwable failure;
  private @Nullable ByteBuffer current;

  private Pump(Callable<Text> opener, Chunks chunks, boolean fillsChunks) {
    this.chunks = chunks;
    this.fillsChunks = fillsChunks;
    thread = Threads.start("input", () -> pump(opener));
  }

  /** Passes on whatever comes, at once. */
  static Pump ofPipe(Callable<Text> opener) {
    var chunks = new FixedChunks(new LinkedBlockingQueue<>());
    for (int i = 0; i < PIPE_CHUNKS; i++) {
      chunks.give(ByteBuffer.allocate(CHUNK_BYTES));
    }
    return new Pump(opener, chunks, false);
  }

  static Pump ofFile(Callable<Text> opener, Chunks chunks) {
    return new Pump(opener, chunks, true);
  }

  private void pump(Callable<Text> opener) {
    try (Text text = opener.call()) {
      encoding = text.encoding();
      for (boolean more = true; more; ) {
        more = fill(chunks.take().clear(), text);
      }
    } catch (Throwable e) {
      failure = e;
    }
    full.add(END);
  }

  /** Returns false at the end. What came before a fault is passed on too. */
  @SuppressWarnings("ByteBufferBackingArray") // Every chunk is a whole array.
  private boolean fill(ByteBuffer chunk, Text text) throws IOException {
    try {
      do {
        int count = text.read(chunk.array(), chunk.position(), chunk.remaining());
        if (count < 0) {
          return false;
        }
        chunk.position(chunk.position() + count);
      } while (fillsChunks && chunk.hasRemaining());
      return true;
    } finally {
      full.add(chunk.flip());
    }
  }

  @Override
  public int read(byte[] into, int at, int most) throws IOException {
    try {
      if (current == null) {
        current = full.poll(MOMENT_MILLIS, TimeUnit.MILLISECONDS);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("interrupted");
    }
    ByteBuffer chunk = current;
    if (chunk == null) {
      return 0;
    } else if (chunk.capacity() == 0) {
      Throwable cause = failure;
      if (cause instanceof Failure own) {
        throw own;
      } else if (cause != null) {
        throw cause instanceof IOException io ? io : new IOException(cause.getMessage(), cause);
      }
      return -1;
    }
    int count = Math.min(most, chunk.remaining());
    chunk.get(into, at, count);
    if (!chunk.hasRemaining()) {
      chunks.give(chunk);
      current = null;
    }
    return count;
  }

  @Override
  public Encoding encoding() {
    return encoding;
  }

  @Override
  public void close() {
    thread.interrupt();
    Threads.join(thread, MOMENT_MILLIS);
  }
}
