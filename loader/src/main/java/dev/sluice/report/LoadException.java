package dev.sluice.report;

import dev.sluice.sink.SluiceException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A load failed. The message names the cause, what is committed, and the way out. */
public final class LoadException extends SluiceException {
  private static final long serialVersionUID = 2L;

  private final transient Details details;

  /** What the loader knows of a failure. Callers use the exception's own methods. */
  public interface Details {
    /** See {@link LoadException#kind}. */
    FailureKind kind();

    /** See {@link LoadException#sqlState}. */
    Optional<String> sqlState();

    /** See {@link LoadException#commitStatus}. */
    CommitStatus commitStatus();

    /** See {@link LoadException#rerunResumes}. */
    boolean rerunResumes();

    /** See {@link LoadException#report}. */
    LoadReport report();

    /** See {@link LoadException#reject}. */
    Optional<Reject> reject();
  }

  /** Creates the exception. Only the loader does. */
  public LoadException(String message, Details details, @Nullable Throwable cause) {
    super(message, cause);
    this.details = details;
  }

  /** Returns why the load failed. */
  public FailureKind kind() {
    return details.kind();
  }

  /** Returns the SQLSTATE of the server's error or of the bad record, if there is one. */
  public Optional<String> sqlState() {
    return details.sqlState();
  }

  /** Returns what is known of the rows. */
  public CommitStatus commitStatus() {
    return details.commitStatus();
  }

  /** Says whether the same load, run again, would double none of the rows that are or may be in. */
  public boolean rerunResumes() {
    return details.rerunResumes();
  }

  /** Returns what is committed. */
  public LoadReport report() {
    return details.report();
  }

  /** Returns the record that stopped the load, if one did. */
  public Optional<Reject> reject() {
    return details.reject();
  }
}
