package dev.sluice.internal.input;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.internal.base.BulkInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;

class DecompressAheadTest {
  private static final int MEGABYTE = 1 << 20;

  private final AtomicLong megabytesBegun = new AtomicLong();
  private final Semaphore opened = new Semaphore(0);
  private final Semaphore closed = new Semaphore(0);
  private final List<Thread> readers = new CopyOnWriteArrayList<>();

  /** Gives a gzip member of a megabyte of zeros, again and again. */
  private InputStream endless() throws IOException {
    var bytes = new ByteArrayOutputStream();
    try (var out = new GZIPOutputStream(bytes)) {
      out.write(new byte[MEGABYTE]);
    }
    byte[] member = bytes.toByteArray();
    readers.add(Thread.currentThread());
    opened.release();
    return new BulkInputStream() {
      private int next;

      @Override
      public int read(byte[] into, int at, int most) {
        megabytesBegun.addAndGet(next == 0 ? 1 : 0);
        int count = Math.min(most, member.length - next);
        System.arraycopy(member, next, into, at, count);
        next = (next + count) % member.length;
        return count;
      }

      @Override
      public void close() {
        closed.release();
      }
    };
  }

  private Replay sniffed() {
    var replay =
        new Replay(
            new Input("in", "in", 1, true, this::endless),
            new ReadSettings(),
            () -> {},
            window -> window);
    replay.peek(window -> window.fillWholly(1), Window::ended);
    return replay;
  }

  @Test
  void worksOnAFileForEachWorkerWithinItsMemoryUntilItIsClosed() throws InterruptedException {
    List<Replay> inputs = Stream.generate(this::sniffed).limit(5).toList();
    opened.drainPermits();
    closed.drainPermits();
    readers.clear();
    megabytesBegun.set(0);

    try (var ahead = new DecompressAhead(inputs, 2)) {
      ahead.reach(0);
      opened.acquire(2);
      while (megabytesBegun.get() < 30
          || readers.stream().anyMatch(reader -> reader.getState() != Thread.State.WAITING)) {
        Thread.sleep(5);
      }
      assertThat(readers).hasSize(2).doesNotContain(Thread.currentThread());
      assertThat(megabytesBegun.get()).isLessThan(40);

      // A file that is read out of its turn does not wait for the others' memory.
      try (Window early = inputs.get(2).open()) {
        assertThat(early.drain(50L * MEGABYTE, _ -> {})).isEqualTo(50L * MEGABYTE);
      }
    }
    closed.acquire(2);
    assertThat(megabytesBegun.get()).as("no work goes on once it is closed").isLessThan(100);
  }
}
