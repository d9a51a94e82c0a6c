package dev.sluice.internal.load;

import dev.sluice.internal.catalog.TableInfo.Trait;
import dev.sluice.options.Mode;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Says how many bytes of rows each COPY of a load carries.
 *
 * <p>A COPY that has filled 16 MB of pages reuses them, and so has to write each one out itself,
 * after waiting for its log. A shorter one leaves them in the shared buffers, for the server to
 * write in the background. So statements are short until the load has had its share of the buffers.
 */
final class CopyLengths {
  static final long SHORT = 14 << 20;
  static final long LONG = 256 << 20;

  /** The rest stays with the server's other work. */
  private static final int CACHE_SHARE = 2;

  /** Beyond this, the two round trips between statements cost more than a short one saves. */
  private static final Duration NEARBY = Duration.ofMillis(2);

  private final AtomicLong cacheLeft;

  CopyLengths(long cacheBytes, Duration roundTrip) {
    cacheLeft = new AtomicLong(roundTrip.compareTo(NEARBY) < 0 ? cacheBytes / CACHE_SHARE : 0);
  }

  static CopyLengths of(Attempt attempt) {
    // A temporary table has buffers of its own, and each partition has its own 16 MB.
    boolean gains =
        attempt.table().is(Trait.PLAIN)
            && !attempt.table().is(Trait.TEMPORARY)
            && !attempt.plan().staged()
            && !mayHaveNewFiles(attempt);
    return new CopyLengths(
        gains ? attempt.target().site().cacheBytes() : 0, attempt.lead().roundTrip());
  }

  /** In files that its own transaction made, each COPY leaves its last few pages empty. */
  private static boolean mayHaveNewFiles(Attempt attempt) {
    Target target = attempt.target();
    return target.settings().mode == Mode.REPLACE
        || target.settings().before != null
        || (target.ddl() != null && target.scratch() == null)
        || attempt.lead().isNested();
  }

  /** Returns the length of the statement that follows one of this many bytes. */
  long after(long bytes) {
    return cacheLeft.addAndGet(-bytes) > 0 ? SHORT : LONG;
  }
}
