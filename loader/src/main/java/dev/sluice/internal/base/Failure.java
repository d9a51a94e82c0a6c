package dev.sluice.internal.base;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.report.FailureKind;
import dev.sluice.report.Reject;
import dev.sluice.sink.SluiceException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import org.jspecify.annotations.Nullable;

/** A reason to stop, on its way up to the code that knows what is committed. */
public final class Failure extends SluiceException {
  private static final long serialVersionUID = 1L;

  private final FailureKind kind;
  private final String wayOut;
  private final transient @Nullable Reject reject;

  public Failure(String problem, String wayOut) {
    this(problem, wayOut, null);
  }

  public Failure(String problem, String wayOut, @Nullable Throwable cause) {
    this(
        cause instanceof IOException ? FailureKind.IO : FailureKind.REFUSED,
        problem,
        wayOut,
        cause);
  }

  public Failure(FailureKind kind, String problem, String wayOut, @Nullable Throwable cause) {
    super(problem, cause);
    this.kind = kind;
    this.wayOut = wayOut;
    this.reject = null;
  }

  public Failure(Reject reject, String wayOut) {
    super(reject.toString(), null);
    this.kind = FailureKind.BAD_ROW;
    this.wayOut = Words.sentence(wayOut);
    this.reject = reject;
  }

  public static Failure of(String doing, IOException e) {
    String why = requireNonNullElse(e.getMessage(), "it ends too early");
    if (e instanceof NoSuchFileException) {
      why = "no such file or folder";
    } else if (e instanceof AccessDeniedException) {
      why = "permission denied";
    }
    return new Failure(doing + ": " + Words.sentence(why), "", e);
  }

  /** Returns the problem and the way out as one message, for callers that commit nothing. */
  public SluiceException whole() {
    return new SluiceException((getMessage() + " " + wayOut).strip(), getCause());
  }

  public FailureKind kind() {
    return kind;
  }

  public String wayOut() {
    return wayOut;
  }

  public @Nullable Reject reject() {
    return reject;
  }
}
