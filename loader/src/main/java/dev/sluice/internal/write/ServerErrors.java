package dev.sluice.internal.write;

import dev.sluice.internal.base.Message;
import dev.sluice.internal.base.RecordError;
import dev.sluice.internal.base.Words;
import dev.sluice.internal.catalog.TableInfo;
import dev.sluice.internal.db.DbError;
import dev.sluice.internal.encode.UncheckedValue;

/** Words the server's verdicts for the user. */
public final class ServerErrors {
  private static final int LONGEST_DETAIL = 300;

  public static final Message NO_PARTITION =
      Message.of("Create the partition, or use --where SQL to leave its rows out");

  private ServerErrors() {}

  /** Says whether one value's type or domain may have raised the error, and not the table. */
  public static boolean mayBeAboutAValue(DbError error, TableInfo table) {
    DbError.Verdict verdict = error.verdict();
    if (error.is("23514") || error.is("23502")) {
      return !error.isRefusal()
          && verdict.column().isEmpty()
          && table.constraints().stream().noneMatch(c -> c.name().equals(verdict.constraint()));
    }
    return error.isAboutARow() && !error.isRefusal() && !verdict.state().startsWith("23");
  }

  /** Returns the fault of a value that its type's input function refused. */
  static RecordError ofValue(UncheckedValue doubt, String state, String message) {
    String value = Words.quoted(doubt.written());
    String type = doubt.slot().type().names().declared();
    boolean unreadable = state.matches("22P02|2200[78]|42601");
    // The server quotes what it was sent, which may be a respelling.
    String said = message.replace('"' + doubt.sent() + '"', value);
    String what =
        unreadable
            ? value + " is not a valid " + type + "."
            : value + " does not fit: " + Words.sentence(Words.shortened(said, LONGEST_DETAIL));
    return new RecordError(state, doubt.slot().name(), what, "").about(doubt.written());
  }

  /** Returns the fault of a row that the table refused. */
  public static RecordError ofRow(DbError.Verdict verdict, TableInfo table) {
    String column =
        table.constraints().stream()
            .filter(constraint -> constraint.name().equals(verdict.constraint()))
            .map(constraint -> String.join(", ", constraint.columns()))
            .findFirst()
            .orElse(verdict.column());
    String message =
        Words.sentence(Words.shortened(verdict.message(), LONGEST_DETAIL)) + verdict.explanation();
    boolean duplicate = verdict.state().equals(DbError.UNIQUE_VIOLATION);
    boolean unplaced =
        verdict.state().equals("23514")
            && verdict.constraint().isEmpty()
            && table.is(TableInfo.Trait.PARTITIONED);
    return new RecordError(
        verdict.state(),
        column,
        message,
        duplicate
            ? Message.of("Use --mode upsert or --mode skip-existing if keys may repeat")
            : unplaced ? NO_PARTITION : "");
  }
}
