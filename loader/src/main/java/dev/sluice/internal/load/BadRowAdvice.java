package dev.sluice.internal.load;

import dev.sluice.internal.base.Message;
import dev.sluice.internal.catalog.Column;
import dev.sluice.internal.catalog.TableInfo;
import dev.sluice.internal.db.DbError;
import dev.sluice.internal.encode.BadRecord;
import dev.sluice.internal.encode.Symptoms;
import dev.sluice.internal.mapping.ColumnMatcher;
import dev.sluice.internal.mapping.TableSettings;
import dev.sluice.internal.reject.RejectTally;
import dev.sluice.internal.source.BoundRecords;
import dev.sluice.internal.source.Records;
import dev.sluice.internal.write.ServerErrors;
import dev.sluice.report.Reject;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Looks for the cause of the bad row that stops a load, and says what would let the rows in. */
record BadRowAdvice(Records records, BoundRecords bound, TableInfo table, TableSettings settings)
    implements RejectTally.Advisor {
  private static final String NOT_NULL_VIOLATION = "23502";
  private static final Pattern UNREADABLE = Pattern.compile("22P02|2200[78]|42601");
  private static final Message NONE = Message.of("");

  /** Ways to say "no value". Any other word is more likely a totals row, or a mistake. */
  private static final Pattern NO_VALUE =
      Pattern.compile(
          "(?i)[\\p{Punct}\\p{Pd}\\s]*(n[./]?[ad]?|nul+|none|nil|nat|nan|unknown|missing|undefined)?[\\p{Punct}\\s]*|#[a-z/0]+[!?]|0000-00-00[ 0:]*");

  BadRowAdvice(Attempt attempt) {
    this(attempt.job().records, attempt.prepared().bound(), attempt.table(), attempt.job().table);
  }

  @Override
  public RejectTally.Remedy remedyFor(BadRecord record) {
    Symptoms symptoms = record.symptoms();
    Message own = Message.from(record.wayOut());
    Message asNull = own.isEmpty() ? nullMarker(record) : NONE;
    Message cause = own.isEmpty() && asNull.isEmpty() ? cause(record) : NONE;
    Message best = Message.join("", List.of(own, asNull, cause));
    // Where the other rows were not tried, a cause that the very first one shows is likely theirs.
    boolean general =
        symptoms.areKnown()
            ? symptoms.affectNearlyAllRows()
            : record.ordinal() == 0 && (!cause.isEmpty() || own.equals(ServerErrors.NO_PARTITION));
    if (!symptoms.affectMostRows()) {
      return new RejectTally.Remedy(NONE, best, !general);
    }
    return new RejectTally.Remedy(
        Message.of(
            "%s of the first %s rows fail alike.",
            symptoms.alike() == symptoms.tried() ? "All" : symptoms.alike(), symptoms.tried()),
        best.isEmpty() ? commonCause(record) : best,
        !general);
  }

  /** A marker replaces those in force, so they are named again. */
  private Message nullMarker(BadRecord record) {
    List<String> values = record.symptoms().values();
    List<String> inForce = records.nullMarkers(record.document());
    if (inForce == null
        || !isUnreadable(record)
        || !NO_VALUE.matcher(values.getFirst()).matches()
        || inForce.contains(values.getFirst())) {
      return NONE;
    }
    boolean emptyMatters =
        bound.matcher().isStrict()
            || !bound.transform().isEmpty()
            || table.columns().stream().anyMatch(column -> column.type().holdsEmptyText());
    Message markers =
        Message.nulls(
            Stream.concat(
                    values.stream().filter(NO_VALUE.asMatchPredicate()),
                    inForce.stream().filter(marker -> emptyMatters || !marker.isEmpty()))
                .toList());
    return values.getFirst().equals("\\N") && inForce.contains("")
        ? Message.of(
            "Use --format %s if a backslash begins an escape, or %s if it does not",
            "text", markers)
        : Message.of("Use %s to store it as NULL", markers);
  }

  private static boolean isUnreadable(BadRecord record) {
    return !record.symptoms().values().isEmpty()
        && UNREADABLE.matcher(record.reject().sqlState()).matches();
  }

  /** Returns the remedy for a cause that one row is enough to show. */
  private Message cause(BadRecord record) {
    Reject reject = record.reject();
    Column column = table.column(reject.column()).orElse(null);
    if (column == null) {
      return NONE;
    }
    boolean computed = bound.transform().assignments().containsKey(column.name());
    if (reject.sqlState().equals(NOT_NULL_VIOLATION)) {
      return computed
          ? Message.of("Change {--set %s}, which gives NULL", column.name())
          : defaultValue(column, record);
    } else if (!isUnreadable(record) || hasChosenType(column)) {
      return NONE;
    }
    return computed
        ? Message.of(
            "Use --type %s=%s to have the SQL read the field as it is written",
            column.name(), "text")
        : Conversions.forValues(column, record.symptoms().values());
  }

  private boolean hasChosenType(Column column) {
    return ColumnMatcher.find(settings.types.keySet(), column.name()) != null;
  }

  private Message defaultValue(Column column, BadRecord record) {
    if (column.defaultSql() == null) {
      return NONE;
    }
    Message whereEmpty =
        Message.of(
            "--set %s=%s to put the default where a value is missing",
            column.name(),
            "coalesce(%s, %s)".formatted(Conversions.nameOf(column), column.defaultSql()));
    String field = bound.matcher().fieldOf(column);
    // Leaving the field out would lose the values that some rows have, or the key that finds them.
    Symptoms symptoms = record.symptoms();
    boolean noneHasOne =
        symptoms.areKnown() ? symptoms.alike() == symptoms.tried() : record.ordinal() == 0;
    return noneHasOne && !settings.mode.usesKey()
        ? Message.of("Use --ignore %s to give every row the default, or %s", field, whereEmpty)
        : Message.of("Use %s", whereEmpty);
  }

  /** Returns what to try when most rows fail, and nothing in them says why. */
  private Message commonCause(BadRecord record) {
    Reject reject = record.reject();
    Column column = table.column(reject.column()).orElse(null);
    if (reject.sqlState().equals(DbError.FOREIGN_KEY_VIOLATION)) {
      return Message.of("Load the rows that they refer to first");
    } else if (column == null || bound.transform().assignments().containsKey(column.name())) {
      return NONE;
    } else if (reject.sqlState().equals(NOT_NULL_VIOLATION)) {
      return Message.of("Use --set %s=SQL to give it a value", column.name());
    } else if (record.symptoms().values().isEmpty()) {
      return NONE;
    }
    return Message.of(
        "If the field belongs in another column, use --map or --columns. Otherwise change the column's type, or %suse --type %s=%s --set %s=SQL to convert the values",
        column.type().hasDate() ? Message.of("give their --date-format, or ") : NONE,
        column.name(),
        "text",
        column.name());
  }
}
