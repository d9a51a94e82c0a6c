package dev.sluice.report;

import dev.sluice.sink.SluiceException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A load failed. The message names the cause, what is committed, and the way out. */
public final class LoadException extends SluiceException {
  private static final long serialVersionUID = 1L;

  private final transient LoadReport report;
  private final transient @Nullable Reject reject;

  /** Creates an exception for a load that got as far as {@code report} says. */
  public LoadException(
      String message, LoadReport report, @Nullable Reject reject, @Nullable Throwable cause) {
    super(message, cause);
    this.report = report;
    this.reject = reject;
  }

  /** Returns what is committed. */
  public LoadReport report() {
    return report;
  }

  /** Returns the record that stopped the load, if one did. */
  public Optional<Reject> reject() {
    return Optional.ofNullable(reject);
  }
}
