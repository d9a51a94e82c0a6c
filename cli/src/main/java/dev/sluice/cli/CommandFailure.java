package dev.sluice.cli;

import dev.sluice.options.OptionException;
import dev.sluice.options.Wording;
import dev.sluice.report.CommitStatus;
import dev.sluice.report.FailureKind;
import dev.sluice.report.LoadException;
import dev.sluice.sink.SluiceException;
import java.sql.SQLException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A failure as the command tells it. */
record CommandFailure(
    String message, FailureKind kind, @Nullable String sqlState, CommitStatus commitStatus) {
  /** The command failed before it began a load. */
  static final class BeforeLoad extends SluiceException {
    private static final long serialVersionUID = 1L;

    private final FailureKind kind;

    BeforeLoad(FailureKind kind, String message, @Nullable Throwable cause) {
      super(message, cause);
      this.kind = kind;
    }
  }

  static CommandFailure wrongFlags(String message) {
    return new CommandFailure(message, FailureKind.REFUSED, null, CommitStatus.NOTHING);
  }

  static CommandFailure of(SluiceException e) {
    String message = String.valueOf(e.getMessage());
    if (e instanceof OptionException option) {
      return wrongFlags(String.valueOf(option.withWording(Wording.FLAGS).getMessage()));
    } else if (e instanceof LoadException load) {
      return new CommandFailure(
          message, load.kind(), load.sqlState().orElse(null), load.commitStatus());
    }
    return new CommandFailure(
        message,
        e instanceof BeforeLoad early ? early.kind : FailureKind.UNEXPECTED,
        e.getCause() instanceof SQLException error ? error.getSQLState() : null,
        CommitStatus.NOTHING);
  }

  /** Returns the JSON summary's fields, which are null if nothing failed. */
  static Map<String, @Nullable Object> json(@Nullable CommandFailure failure) {
    return Json.object(
        "error", failure == null ? null : Terminal.redacted(failure.message),
        "error_kind", failure == null ? null : failure.kind,
        "sqlstate", failure == null ? null : failure.sqlState,
        "commit_status", failure == null ? null : failure.commitStatus);
  }
}
