package dev.sluice.spi;

import java.io.IOException;
import java.time.Duration;

/** A request that a {@link Store} would not make, or that its server turned down. */
public final class StoreException extends IOException {
  private static final long serialVersionUID = 1L;

  /** What the loader makes of it. */
  public enum Kind {
    /** Worth another try. */
    BUSY,
    /** There is no such file, though there may be such a folder. */
    MISSING,
    /** The version that the load began with is gone. */
    CHANGED,
    /** Anything else. */
    REFUSED
  }

  private final Kind kind;
  private final String wayOut;
  private final Duration pause;

  private StoreException(Kind kind, String reason, String wayOut, Duration pause) {
    super(reason);
    this.kind = kind;
    this.wayOut = wayOut;
    this.pause = pause;
  }

  /** The reason completes "Cannot read NAME:". The pause is what the server asked for, or zero. */
  public static StoreException busy(String reason, Duration pause) {
    return new StoreException(Kind.BUSY, reason, "", pause);
  }

  public static StoreException missing(String reason) {
    return new StoreException(Kind.MISSING, reason, "", Duration.ZERO);
  }

  public static StoreException changed() {
    return new StoreException(Kind.CHANGED, "it has changed", "", Duration.ZERO);
  }

  /** The way out is a sentence of advice, or empty. */
  public static StoreException refused(String reason, String wayOut) {
    return new StoreException(Kind.REFUSED, reason, wayOut, Duration.ZERO);
  }

  public Kind kind() {
    return kind;
  }

  public String wayOut() {
    return wayOut;
  }

  public Duration pause() {
    return pause;
  }
}
