package dev.sluice.internal.base;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.report.FailureKind;
import dev.sluice.report.LoadException;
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
  private final Message problem;
  private final Message wayOut;
  private final transient @Nullable Reject reject;

  public Failure(CharSequence problem, CharSequence wayOut) {
    this(problem, wayOut, null);
  }

  public Failure(CharSequence problem, CharSequence wayOut, @Nullable Throwable cause) {
    this(
        cause instanceof IOException ? FailureKind.IO : FailureKind.REFUSED,
        problem,
        wayOut,
        cause);
  }

  public Failure(
      FailureKind kind, CharSequence problem, CharSequence wayOut, @Nullable Throwable cause) {
    super(problem.toString(), cause);
    this.problem = Message.from(problem);
    this.kind = kind;
    this.wayOut = Message.from(wayOut);
    this.reject = null;
  }

  public Failure(Reject reject, CharSequence wayOut) {
    super(reject.toString(), null);
    this.kind = FailureKind.BAD_ROW;
    this.problem = Message.from(reject.toString());
    this.wayOut = Message.from(wayOut).sentence();
    this.reject = reject;
  }

  /** Takes over a failure of Sluice's own that came through the caller's source. */
  public Failure(LoadException inner) {
    super(String.valueOf(inner.getMessage()), inner);
    this.kind = inner.kind();
    this.problem = Message.from(String.valueOf(inner.getMessage()));
    this.wayOut = Message.of("");
    this.reject = inner.reject().orElse(null);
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

  public static Failure lockTimeout(String lock) {
    return new Failure(
        FailureKind.LOCK_TIMEOUT,
        "Gave up waiting for " + lock,
        Message.of("Try again when it is free, or raise --lock-timeout."),
        null);
  }

  /** Returns the failure of an input that is missing, or is not what it was. */
  public static Failure ofInput(CharSequence problem, CharSequence wayOut) {
    return new Failure(FailureKind.IO, problem, wayOut, null);
  }

  public FailureKind kind() {
    return kind;
  }

  public Message problem() {
    return problem;
  }

  public Message wayOut() {
    return wayOut;
  }

  public @Nullable Reject reject() {
    return reject;
  }
}
