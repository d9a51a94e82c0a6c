package dev.sluice.internal.remote;

import dev.sluice.internal.base.Failure;
import dev.sluice.internal.control.Cancellation;
import dev.sluice.spi.Store;
import java.io.Closeable;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.function.Consumer;

/** What one load's downloads share. Closing it ends them all. */
public final class Transfers implements Closeable {
  static final int CHUNK_BYTES = 1 << 17;

  private static final int MOST_NOTICES = 5;

  private final Pace pace;
  private final Map<String, Store> stores = new HashMap<>();
  private final Set<Thread> threads = new HashSet<>();
  private final Deque<byte[]> spareChunks = new ArrayDeque<>();
  private final Stash stash = new Stash();
  private final Runnable checkpoint;
  private final Consumer<String> notices;
  private volatile boolean answered;
  private volatile boolean closed;
  private int noticesGiven;

  /** Whoever waits for the network runs the checkpoint, which throws to end the wait. */
  public Transfers(Pace pace, Runnable checkpoint, Consumer<String> notices) {
    this.pace = pace;
    this.checkpoint = checkpoint;
    this.notices = notices;
  }

  Pace pace() {
    return pace;
  }

  Stash stash() {
    return stash;
  }

  synchronized Store store(String scheme, ClassLoader modules) {
    Store known = stores.get(scheme);
    if (known != null) {
      return known;
    }
    for (Store store : ServiceLoader.load(Store.class, modules)) {
      if (store.serves(scheme)) {
        stores.put(scheme, store);
        return store;
      }
    }
    throw new Failure(
        "Cannot read an address that begins with " + scheme + "://.",
        switch (scheme) {
          case "http", "https" -> "Add dev.sluice:sluice-http to the class path.";
          case "s3" -> "Add dev.sluice:sluice-s3 to the class path.";
          default -> "Use an http://, https:// or s3:// address, or pipe the bytes in.";
        });
  }

  /** Says whether any server has answered, after which one that is out of reach may come back. */
  boolean hasHadAnswer() {
    return answered;
  }

  void answered() {
    answered = true;
  }

  /** Many files tend to have one trouble, so only the first few say so. */
  void notice(String text) {
    synchronized (this) {
      if (closed || noticesGiven++ >= MOST_NOTICES) {
        return;
      }
    }
    notices.accept(text);
  }

  /** Throws if a thread that waits for the network should stop. */
  void check() {
    checkpoint.run();
    if (closed || Thread.currentThread().isInterrupted()) {
      throw Cancellation.failure();
    }
  }

  boolean isClosed() {
    return closed;
  }

  /** The thread is virtual, since an interrupt then also ends its wait on a socket. */
  synchronized Thread start(Runnable task) {
    Thread thread =
        Thread.ofVirtual()
            .name("sluice-transfer")
            .start(() -> {
              try {
                task.run();
              } finally {
                forget(Thread.currentThread());
              }
            });
    threads.add(thread);
    return thread;
  }

  private synchronized void forget(Thread thread) {
    threads.remove(thread);
  }

  synchronized byte[] takeChunk() {
    return spareChunks.isEmpty() ? new byte[CHUNK_BYTES] : spareChunks.pop();
  }

  synchronized void recycle(byte[] chunk) {
    spareChunks.push(chunk);
  }

  @Override
  public synchronized void close() {
    closed = true;
    threads.forEach(Thread::interrupt);
    stores.values().forEach(Store::close);
    stores.clear();
    stash.close();
  }
}
