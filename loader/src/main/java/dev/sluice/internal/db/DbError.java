package dev.sluice.internal.db;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.sluice.internal.base.Words;
import dev.sluice.sink.SluiceException;
import java.io.IOException;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

/** An error from the server or the driver, sorted by what can be done about it. */
public final class DbError extends SluiceException {
  public static final String LOCK_TIMEOUT = "55P03";
  public static final String UNIQUE_VIOLATION = "23505";
  public static final String FOREIGN_KEY_VIOLATION = "23503";
  private static final long serialVersionUID = 1L;
  private static final Pattern COPY_LINE = Pattern.compile("(?m)^COPY .*?, \\D{1,20}(\\d{1,9})\\b");

  /** The parts of a server's error that say what is wrong with a row. Missing ones are empty. */
  public record Verdict(
      String state, String message, String detail, String column, String constraint) {}

  private final transient Verdict verdict;
  private final String context;
  private final boolean fromServer;

  public DbError(SQLException cause) {
    this(cause, cause instanceof PSQLException driver ? driver.getServerErrorMessage() : null);
  }

  private DbError(SQLException cause, @Nullable ServerErrorMessage server) {
    super(
        Words.sentence(orEmpty(server == null ? cause.getMessage() : server.getMessage())), cause);
    String state = orEmpty(cause.getSQLState());
    verdict =
        server == null
            ? new Verdict(state, orEmpty(cause.getMessage()), "", "", "")
            : new Verdict(
                state,
                orEmpty(server.getMessage()),
                orEmpty(server.getDetail()),
                orEmpty(server.getColumn()),
                orEmpty(server.getConstraint()));
    context = server == null ? "" : orEmpty(server.getWhere());
    // The server names the routine behind each of its own errors, and a pooler names none.
    fromServer = server != null && server.getRoutine() != null;
  }

  private static String orEmpty(@Nullable String text) {
    return requireNonNullElse(text, "");
  }

  public Verdict verdict() {
    return verdict;
  }

  /** Returns the message with the server's detail, or the driver's underlying reason. */
  public String describe() {
    Throwable reason = requireNonNull(getCause()).getCause();
    if (getCause() instanceof SQLTransientConnectionException
        && reason instanceof SQLException driver) {
      // A pool's timeout hides the driver's own error.
      return new DbError(driver).describe();
    }
    String detail =
        reason instanceof IOException && reason.getMessage() != null
            ? Words.sentence(reason.getMessage())
            : verdict.detail();
    return getMessage() + (detail.isEmpty() ? "" : " " + Words.shortened(detail, 300));
  }

  public boolean is(String state) {
    return verdict.state().equals(state);
  }

  /** Says whether some row is at fault, rather than the statement or the server. */
  public boolean isAboutARow() {
    return verdict.state().matches("22(?!00H)...|23...|54000|P0001");
  }

  /** Says whether the verdict could depend on which other rows the transaction holds. */
  public boolean dependsOnOtherRows() {
    return is(UNIQUE_VIOLATION) || is("23P01");
  }

  /** The server raises class 08 too, for a malformed message or for a connection of its own. */
  public boolean isConnectionLoss() {
    return (verdict.state().startsWith("08") && !fromServer)
        || verdict.state().matches("57P0[1-5]|25P0[34]")
        || getCause() instanceof SQLTransientConnectionException;
  }

  public boolean isLockConflict() {
    return is(LOCK_TIMEOUT) || is("40P01");
  }

  public boolean isWorthRetrying() {
    return isConnectionLoss() || verdict.state().startsWith("40") || is("53300");
  }

  /** Returns the row, from 0, that COPY was reading, or -1. It is only a hint. */
  public int hintedRow() {
    Matcher line = COPY_LINE.matcher(context);
    return line.find() ? Integer.parseInt(line.group(1)) - 1 : -1;
  }
}
