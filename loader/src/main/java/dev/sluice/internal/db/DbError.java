package dev.sluice.internal.db;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.sluice.internal.base.Words;
import dev.sluice.report.FailureKind;
import dev.sluice.sink.SluiceException;
import java.io.IOException;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

/** An error from the server or the driver, sorted by what can be done about it. */
public final class DbError extends SluiceException {
  public static final String LOCK_TIMEOUT = "55P03";
  public static final String UNIQUE_VIOLATION = "23505";
  public static final String FOREIGN_KEY_VIOLATION = "23503";

  /**
   * The SQLSTATEs that by themselves make an error a row's, as a pattern that Java and the server
   * read alike. Extensions refuse values with 42601 and XX000; 2200H is a sequence at its end.
   */
  public static final String ROW_STATES =
      "^((?!2200H)(2[01237F]|3[89]|44|P0)...|5400[01]|42601|XX000)$";

  private static final Pattern ROW_STATE = Pattern.compile(ROW_STATES);

  /** Whoever raises these means "not now", and not "not this row". */
  private static final Pattern PASSING_STATE = Pattern.compile("(08|25|40|53|57|58)...|55P03");

  /** The server's routines that raise a function's own error, or refuse a row for a policy. */
  private static final Set<String> REFUSING_ROUTINES =
      Set.of("exec_stmt_raise", "exec_stmt_assert", "PLy_elog_impl", "ExecWithCheckOptions");

  private static final Pattern COPY_COLUMN = Pattern.compile("COPY [^,\n]*, \\D{1,20}\\d+, ");
  private static final int LONGEST_DETAIL = 300;
  private static final long serialVersionUID = 1L;
  private static final Pattern COPY_LINE = Pattern.compile("(?m)^COPY .*?, \\D{1,20}(\\d{1,9})\\b");

  /** The parts of a server's error that say what is wrong with a row. Missing ones are empty. */
  public record Verdict(
      String state, String message, String detail, String hint, String column, String constraint) {
    /** Returns the detail and the hint, each after a space. */
    public String explanation() {
      return Stream.of(detail, hint)
          .filter(part -> !part.isEmpty())
          .map(part -> " " + Words.sentence(Words.shortened(part, LONGEST_DETAIL)))
          .collect(joining());
    }
  }

  private final transient Verdict verdict;
  private final String context;
  private final boolean fromServer;
  private final boolean refusal;
  private final boolean inStatementText;

  public DbError(SQLException cause) {
    this(cause, cause instanceof PSQLException driver ? driver.getServerErrorMessage() : null);
  }

  private DbError(SQLException cause, @Nullable ServerErrorMessage server) {
    super(
        Words.sentence(orEmpty(server == null ? cause.getMessage() : server.getMessage())), cause);
    String state = orEmpty(cause.getSQLState());
    verdict =
        server == null
            ? new Verdict(state, orEmpty(cause.getMessage()), "", "", "", "")
            : new Verdict(
                state,
                orEmpty(server.getMessage()),
                orEmpty(server.getDetail()),
                orEmpty(server.getHint()),
                orEmpty(server.getColumn()),
                orEmpty(server.getConstraint()));
    context = server == null ? "" : orEmpty(server.getWhere());
    // The server names the routine behind each of its own errors, and a pooler names none.
    fromServer = server != null && server.getRoutine() != null;
    refusal = server != null && REFUSING_ROUTINES.contains(orEmpty(server.getRoutine()));
    inStatementText = server != null && server.getPosition() > 0;
  }

  private static String orEmpty(@Nullable String text) {
    return requireNonNullElse(text, "");
  }

  public Verdict verdict() {
    return verdict;
  }

  /** Returns the message with the server's detail and hint, or the driver's underlying reason. */
  public String describe() {
    Throwable reason = requireNonNull(getCause()).getCause();
    if (getCause() instanceof SQLTransientConnectionException
        && reason instanceof SQLException driver) {
      // A pool's timeout hides the driver's own error.
      return new DbError(driver).describe();
    }
    return getMessage()
        + (reason instanceof IOException && reason.getMessage() != null
            ? " " + Words.shortened(Words.sentence(reason.getMessage()), LONGEST_DETAIL)
            : verdict.explanation());
  }

  public boolean is(String state) {
    return verdict.state().equals(state);
  }

  /**
   * Says whether some row can be at fault, rather than the statement or the server. A trigger, a
   * policy or a type's input function may refuse it with nearly any SQLSTATE.
   */
  public boolean isAboutARow() {
    String state = verdict.state();
    if (!fromServer) {
      return state.startsWith("22") || state.startsWith("23");
    } else if (inStatementText || PASSING_STATE.matcher(state).matches()) {
      return false;
    }
    return ROW_STATE.matcher(state).matches()
        || refusal
        || COPY_COLUMN.matcher(context).lookingAt();
  }

  /** Says whether a function of the user's, a policy or a view's check option raised this. */
  public boolean isRefusal() {
    return refusal;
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

  /** Says whether the load can go on, another way, once the statement is rolled back. */
  public boolean isSurvivable() {
    return !isConnectionLoss() && !is("57014");
  }

  public boolean isLockConflict() {
    return is(LOCK_TIMEOUT) || is("40P01");
  }

  public FailureKind kind() {
    if (isLockConflict()) {
      return FailureKind.LOCK_TIMEOUT;
    }
    // These refuse a login: its credentials, one client too many, or no such database.
    return isConnectionLoss() || verdict.state().matches("28...|53300|3D000")
        ? FailureKind.CONNECTION
        : FailureKind.SERVER;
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
