package dev.sluice.internal.control;

import dev.sluice.internal.base.Failure;
import dev.sluice.internal.base.Threads;
import dev.sluice.internal.base.Words;
import dev.sluice.internal.plan.RunSettings;
import dev.sluice.report.FailureKind;
import dev.sluice.report.Progress;
import dev.sluice.report.ResultTable;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Calls the user's listeners, on other threads so that one that blocks cannot keep a load from
 * being cancelled.
 */
public final class Listeners implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Listeners.class);
  private static final long TICK_MILLIS = 100;

  /** How long a cancelled load waits for one call of a listener. */
  private static final long GRACE_NANOS = 500_000_000;

  /** The same finding in many files is said once. */
  private static final Pattern PER_FILE = Pattern.compile("^.*?: (?=detected |reading )");

  private final RunSettings run;
  private final BooleanSupplier cancelled;
  private final Set<String> said = ConcurrentHashMap.newKeySet();
  private @Nullable Thread ticker;

  public Listeners(RunSettings run, BooleanSupplier cancelled) {
    this.run = run;
    this.cancelled = cancelled;
  }

  public void reportProgress(Supplier<Progress> progress) {
    Consumer<Progress> listener = run.progress;
    if (listener != null) {
      ticker =
          Threads.repeat(
              "progress",
              TICK_MILLIS,
              () -> {
                try {
                  listener.accept(progress.get());
                } catch (RuntimeException e) {
                  LOG.warn("The progress listener failed, and is not called again", e);
                  Thread.currentThread().interrupt();
                }
              });
    }
  }

  public void notice(String text) {
    if (said.add(PER_FILE.matcher(text).replaceFirst(""))) {
      LOG.info("{}", text);
      try {
        deliver(next -> next.accept(text), run.notices);
      } catch (RuntimeException e) {
        LOG.warn("The notice listener failed", e);
      }
    }
  }

  public void result(ResultTable rows) {
    deliver(next -> next.accept(rows), run.results);
  }

  /** Passes the items to the listener, and throws what it throws. */
  public <T> void deliver(Consumer<Consumer<T>> items, Consumer<T> listener) {
    var lastReturn = new AtomicLong(System.nanoTime());
    var failure = new AtomicReference<RuntimeException>();
    Consumer<T> timed = listener.andThen(item -> lastReturn.set(System.nanoTime()));
    Thread thread =
        Threads.start(
            "listener",
            () -> {
              try {
                items.accept(timed);
              } catch (RuntimeException | Error e) {
                failure.set(
                    new Failure(
                        FailureKind.UNEXPECTED,
                        "A listener failed: " + Words.sentence(e.toString()),
                        "",
                        e));
              }
            });
    while (thread.isAlive()) {
      if (cancelled.getAsBoolean() && System.nanoTime() - lastReturn.get() > GRACE_NANOS) {
        thread.interrupt();
        throw Cancellation.failure();
      }
      Threads.join(thread, TICK_MILLIS);
    }
    RuntimeException thrown = failure.get();
    if (thrown != null) {
      throw thrown;
    }
  }

  @Override
  public void close() {
    if (ticker != null) {
      ticker.interrupt();
      Threads.join(ticker, 10 * TICK_MILLIS);
    }
  }
}
