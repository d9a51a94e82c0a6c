package dev.sluice.internal.lane;

import dev.sluice.internal.base.Threads;
import dev.sluice.internal.db.DbError;
import dev.sluice.internal.db.Session;
import dev.sluice.internal.db.Sessions;
import dev.sluice.report.Counts;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The lanes that workers share. More are opened in the background and used once they have a
 * transaction, so a full server, pool or pooler only means fewer of them.
 */
public final class Lanes implements AutoCloseable {
  private static final long POLL_MILLIS = 20;

  private final Sessions sessions;
  private final Consumer<String> notices;
  private final Function<Session, Lane> setUp;
  private final int wanted;
  private final BlockingQueue<Lane> free = new LinkedBlockingQueue<>();
  private final List<Lane> all = new ArrayList<>();
  private final Set<Session> starting = new HashSet<>();
  private final Set<Thread> openers = new HashSet<>();
  private boolean sealed;
  private String server;

  /** {@code setUp} begins a new session's transaction. */
  public Lanes(
      Sessions sessions,
      Consumer<String> notices,
      Lane lead,
      int wanted,
      Function<Session, Lane> setUp) {
    this.sessions = sessions;
    this.notices = notices;
    server = lead.session().server();
    this.setUp = setUp;
    this.wanted = wanted;
    all.add(lead);
    free.add(lead);
  }

  public synchronized void topUp() {
    while (!sealed && all.size() + openers.size() < wanted) {
      openers.add(Threads.start("connect", this::openInBackground));
    }
  }

  private void openInBackground() {
    try {
      Lane lane = open();
      if (lane != null) {
        give(lane);
      }
    } catch (DbError e) {
      if (!isSealed()) {
        notices.accept("Going on with fewer connections: " + e.describe());
      }
    } finally {
      synchronized (this) {
        openers.remove(Thread.currentThread());
      }
    }
  }

  private @Nullable Lane open() {
    Session session = sessions.connect();
    Lane lane = null;
    try {
      synchronized (this) {
        starting.add(session);
      }
      Lane started = isSealed() ? null : setUp.apply(session);
      lane = started == null ? null : onSameServer(started);
    } finally {
      synchronized (this) {
        starting.remove(session);
        lane = sealed ? null : lane;
        if (lane != null) {
          all.add(lane);
        }
      }
      if (lane == null) {
        session.close();
      }
    }
    return lane;
  }

  /**
   * A list of hosts or a load balancer may lead elsewhere. Only when no lane is left does another
   * server count.
   */
  private synchronized Lane onSameServer(Lane lane) {
    server = all.isEmpty() ? lane.session().server() : server;
    if (!lane.session().server().equals(server)) {
      throw new DbError(new SQLException("A new connection reached another server", "08004"));
    }
    return lane;
  }

  private synchronized boolean isSealed() {
    return sealed;
  }

  public synchronized boolean isEmpty() {
    return all.isEmpty() && openers.isEmpty();
  }

  /** Returns a free lane, opening one if none is left at all. */
  public Lane take() throws InterruptedException {
    while (true) {
      Lane lane = takeUnless(this::isEmpty);
      lane = lane != null ? lane : open();
      if (lane != null) {
        return lane;
      }
    }
  }

  public @Nullable Lane takeUnless(BooleanSupplier givenUp) throws InterruptedException {
    Lane lane = free.poll();
    while (lane == null && !givenUp.getAsBoolean()) {
      lane = free.poll(POLL_MILLIS, TimeUnit.MILLISECONDS);
    }
    return lane;
  }

  /** Keeps the workers from a lane, unless that would leave them none. All must be free. */
  synchronized @Nullable Lane reserve() {
    return all.size() > 1 && free.remove(all.getLast()) ? all.getLast() : null;
  }

  public void give(Lane lane) {
    free.add(lane);
  }

  public void discard(Lane lane) {
    lane.session().close();
    synchronized (this) {
      all.remove(lane);
    }
  }

  /** Opens as many lanes as can be had in this time, and seals them. */
  public List<Lane> gather(Duration time) {
    topUp();
    long deadline = System.nanoTime() + time.toNanos();
    for (Thread opener : openers()) {
      Threads.join(
          opener, Math.max(1, TimeUnit.NANOSECONDS.toMillis(deadline - System.nanoTime())));
    }
    return seal();
  }

  private synchronized List<Thread> openers() {
    return List.copyOf(openers);
  }

  /** Stops opening lanes, and returns them all, the lead first. */
  public List<Lane> seal() {
    synchronized (this) {
      sealed = true;
      starting.forEach(sessions::abandon);
    }
    List<Thread> running = openers();
    running.forEach(Thread::interrupt);
    running.forEach(opener -> Threads.join(opener, 5 * POLL_MILLIS));
    synchronized (this) {
      return List.copyOf(all);
    }
  }

  /**
   * Seals the lanes, and returns the lead and those that did anything. The rest would only hold
   * locks.
   */
  public List<Lane> closeUnused() {
    List<Lane> lanes = new ArrayList<>(seal());
    List<Lane> unused =
        lanes.stream().skip(1).filter(lane -> lane.counts().equals(Counts.NONE)).toList();
    unused.forEach(this::discard);
    lanes.removeAll(unused);
    return lanes;
  }

  public static Counts total(List<Lane> lanes) {
    return lanes.stream().map(Lane::counts).reduce(Counts.NONE, Counts::plus);
  }

  /**
   * Works on the lanes side by side: the server leaves much for a statement's end. Throws the first
   * failure.
   */
  public void onEach(List<Lane> lanes, Consumer<Lane> work) {
    var first = new AtomicReference<RuntimeException>();
    Consumer<Lane> guarded =
        lane -> {
          try {
            work.accept(lane);
          } catch (RuntimeException e) {
            if (first.compareAndSet(null, e) && lanes.size() > 1) {
              sessions.haltAll();
            }
          }
        };
    Executor ownThread = task -> Threads.start("finish", task);
    CompletableFuture<?>[] others =
        lanes.stream()
            .skip(1)
            .map(lane -> CompletableFuture.runAsync(() -> guarded.accept(lane), ownThread))
            .toArray(CompletableFuture[]::new);
    guarded.accept(lanes.get(0));
    CompletableFuture.allOf(others).join();
    RuntimeException failure = first.get();
    if (failure != null) {
      throw failure;
    }
  }

  @Override
  public void close() {
    seal().forEach(lane -> lane.session().close());
  }
}
