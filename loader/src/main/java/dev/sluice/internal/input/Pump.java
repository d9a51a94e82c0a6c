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
 * the reader has to notice a flush interval, a failure or a cancellation.
 */
final class Pump implements ByteSource {
  private static final int CHUNKS = 4;
  private static final int CHUNK_BYTES = 1 << 17;
  private static final long MOMENT_MILLIS = 10;
  private static final ByteBuffer END = ByteBuffer.allocate(0);

  private final BlockingQueue<ByteBuffer> full = new LinkedBlockingQueue<>();
  private final BlockingQueue<ByteBuffer> empty = new LinkedBlockingQueue<>();
  private final Thread thread;
  private volatile Encoding encoding = Encoding.PLAIN;
  private volatile @Nullable Throwable failure;
  private @Nullable ByteBuffer current;

  Pump(Callable<Text> opener) {
    for (int i = 0; i < CHUNKS; i++) {
      empty.add(ByteBuffer.allocate(CHUNK_BYTES));
    }
    thread = Threads.start("input", () -> pump(opener));
  }

  @SuppressWarnings("ByteBufferBackingArray") // Every chunk is allocated here.
  private void pump(Callable<Text> opener) {
    try (Text text = opener.call()) {
      encoding = text.encoding();
      while (true) {
        ByteBuffer chunk = empty.take();
        int count = text.read(chunk.array(), 0, CHUNK_BYTES);
        if (count < 0) {
          break;
        }
        full.add(chunk.clear().limit(count));
      }
    } catch (Throwable e) {
      failure = e;
    }
    full.add(END);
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
      empty.add(chunk);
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
