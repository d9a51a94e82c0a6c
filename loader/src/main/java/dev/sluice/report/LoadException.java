package dev.sluice.report;

import dev.sluice.options.Advice;
import dev.sluice.options.Wording;
import dev.sluice.sink.SluiceException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A load failed. The message names the cause, what is committed, and the way out. */
public final class LoadException extends SluiceException {
  private static final long serialVersionUID = 3L;

  private final Details details;
  private final Advice[] advice;

  /** What the loader knows of a failure. Callers use the exception's own methods. */
  public interface Details extends Wording.Text {
    /** See {@link LoadException#advice}. */
    List<Advice> advice(Wording wording);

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
  public LoadException(Details details, Wording wording, @Nullable Throwable cause) {
    super(details.in(wording), cause);
    this.details = details;
    advice = details.advice(wording).toArray(Advice[]::new);
  }

  /** Returns the same exception with its message and advice in another wording. */
  public LoadException withWording(Wording wording) {
    var copy = new LoadException(details, wording, getCause());
    copy.setStackTrace(getStackTrace());
    return copy;
  }

  /**
   * Returns the settings that the message offers as a way out, in its order. They are often
   * alternatives, of which only the caller can know which is right.
   */
  public List<Advice> advice() {
    return List.of(advice);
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
