package dev.sluice.internal.write;

import dev.sluice.internal.base.Message;
import dev.sluice.internal.base.RecordError;
import dev.sluice.internal.base.Words;
import dev.sluice.internal.catalog.TableInfo;
import dev.sluice.internal.db.DbError;
import dev.sluice.internal.encode.UncheckedValue;
import java.util.regex.Pattern;

/** Words the server's verdicts for the user. */
public final class ServerErrors {
  private static final int LONGEST_DETAIL = 300;

  /** Ways to say "no value". Any other word is more likely a totals row, or a mistake. */
  private static final Pattern NOTHING =
      Pattern.compile(
          "(?i)[\\p{Punct}\\p{Pd}\\s]*(n[./]?[ad]?|nul+|none|nil|nat|nan|unknown|missing|undefined)?[\\p{Punct}\\s]*|#[a-z/0]+[!?]|0000-00-00[ 0:]*");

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
    String what =
        unreadable
            ? value + " is not a valid " + type + "."
            : value + " does not fit: " + Words.sentence(Words.shortened(message, LONGEST_DETAIL));
    boolean couldMeanNull = unreadable && NOTHING.matcher(doubt.written()).matches();
    return new RecordError(
        state,
        doubt.slot().name(),
        what,
        couldMeanNull ? Message.of("Use --null %s to store it as NULL", doubt.written()) : "");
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
    return new RecordError(
        verdict.state(),
        column,
        message,
        duplicate
            ? Message.of("Use --mode upsert or --mode skip-existing if keys may repeat")
            : "");
  }
}
