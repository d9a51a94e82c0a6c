package dev.sluice.internal.lane;

import dev.sluice.internal.catalog.TableInfo.Trait;
import dev.sluice.internal.db.Session;
import dev.sluice.internal.table.TargetTable;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Says how many bytes of rows each COPY of a load carries.
 *
 * <p>A COPY that has filled 16 MB of pages reuses them, and so has to write each one out itself,
 * after waiting for its log. A shorter one leaves them in the shared buffers, for the server to
 * write in the background. So statements are short until the load has had its share of the buffers.
 */
public final class CopyLengths {
  public static final long SHORT = 14 << 20;
  public static final long LONG = 256 << 20;

  /** The rest stays with the server's other work. */
  private static final int CACHE_SHARE = 2;

  /** Beyond this, the two round trips between statements cost more than a short one saves. */
  private static final Duration NEARBY = Duration.ofMillis(2);

  private final AtomicLong cacheLeft;

  public CopyLengths(long cacheBytes, Duration roundTrip) {
    cacheLeft = new AtomicLong(roundTrip.compareTo(NEARBY) < 0 ? cacheBytes / CACHE_SHARE : 0);
  }

  public static CopyLengths of(TargetTable target, boolean staged, Session lead) {
    // A temporary table has buffers of its own, and each partition has its own 16 MB.
    boolean gains =
        target.info().is(Trait.PLAIN)
            && !target.info().is(Trait.TEMPORARY)
            && !staged
            && !mayHaveNewFiles(target, lead);
    return new CopyLengths(gains ? target.context().cacheBytes() : 0, lead.roundTrip());
  }

  /** In files that its own transaction made, each COPY leaves its last few pages empty. */
  private static boolean mayHaveNewFiles(TargetTable target, Session lead) {
    return target.replaces()
        || target.settings().before != null
        || (target.ddl() != null && !target.isHidden())
        || lead.isNested();
  }

  /** Returns the length of the statement that follows one of this many bytes. */
  public long after(long bytes) {
    return cacheLeft.addAndGet(-bytes) > 0 ? SHORT : LONG;
  }
}
