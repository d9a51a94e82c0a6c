package dev.sluice.testing;

import java.io.Closeable;
import java.io.IOException;
import java.net.Socket;
import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** One direction of a proxied connection: delivers bytes in order, each after the same delay. */
final class Link {
  /** The most that Linux, by default, lets a TCP sender have in flight. */
  private static final int WINDOW_BYTES = 4 << 20;

  private record Delivery(long dueNanos, int size, Daemons.Task task) {}

  private final BlockingQueue<Delivery> inFlight = new LinkedBlockingQueue<>();
  private final Semaphore window = new Semaphore(WINDOW_BYTES);
  private final Socket destination;
  private final Duration delay;

  Link(Socket destination, Duration delay) {
    this.destination = destination;
    this.delay = delay;
  }

  void send(byte[] bytes) throws IOException, InterruptedException {
    schedule(bytes.length, () -> destination.getOutputStream().write(bytes));
  }

  /** Passes on the end of the stream, behind the bytes that are still in flight. */
  void finish(Closeable ending) throws IOException, InterruptedException {
    schedule(0, ending::close);
  }

  /** Carries out delayed deliveries until the thread is interrupted. */
  void deliver() throws InterruptedException {
    while (true) {
      Delivery next = inFlight.take();
      TimeUnit.NANOSECONDS.sleep(next.dueNanos() - System.nanoTime());
      try {
        next.task().run();
      } catch (IOException expected) {
        // The destination is gone. Its reader sees that too, and ends the connection.
      }
      window.release(next.size());
    }
  }

  private void schedule(int size, Daemons.Task task) throws IOException, InterruptedException {
    if (delay.isZero()) {
      task.run(); // Without a queue, a slow receiver holds the sender back as it would directly.
      return;
    }
    int share = Math.min(size, WINDOW_BYTES);
    window.acquire(share);
    inFlight.add(new Delivery(System.nanoTime() + delay.toNanos(), share, task));
  }
}
