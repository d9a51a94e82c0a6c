package dev.sluice.internal.write;

import static java.util.stream.Collectors.joining;

import dev.sluice.internal.base.RecordError;
import dev.sluice.internal.base.Words;
import dev.sluice.internal.catalog.Constraint;
import dev.sluice.internal.catalog.TableInfo;
import dev.sluice.internal.db.DbError;
import dev.sluice.internal.db.Session;
import dev.sluice.internal.db.Sql;
import dev.sluice.internal.encode.Payload;
import dev.sluice.internal.encode.RowShape;
import dev.sluice.internal.mapping.SentField;
import java.sql.ResultSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Has the server evaluate NOT NULL and the checks for a whole batch, given only the columns that
 * they read. A load whose bad rows break nothing else can then stay parallel.
 */
public final class ConstraintPrecheck {
  private final Destination destination;
  private final List<RowRule> rules;

  public ConstraintPrecheck(TableInfo table, Destination destination) {
    this.destination = destination;
    // Where a row can still change on its way, only the table itself can judge it.
    rules =
        table.maySuppressRows() || !destination.transform().isEmpty()
            ? List.of()
            : RowRule.of(table).stream().filter(RowRule::isExact).toList();
  }

  /** Returns the fault of each bad row that it can find, by the row's index. */
  public Map<Integer, RecordError> judge(Payload payload, ValuePrecheck.Lender lender) {
    Map<Integer, RecordError> faults = new HashMap<>();
    if (!rules.isEmpty()) {
      payload.forEachRun(
          0,
          payload.rows(),
          (shape, from, to) ->
              lender.lend(session ->
                  session.attempt(
                      DbError::isSurvivable,
                      () ->
                          ask(session, new ColumnArrays.Rows(payload, shape, from, to), faults))));
    }
    return faults;
  }

  private void ask(Session session, ColumnArrays.Rows rows, Map<Integer, RecordError> faults) {
    Set<String> usable =
        rows.shape().slots().stream()
            .filter(slot ->
                slot.column() != null
                    && slot.type().element() == null
                    && slot.type().category() != 'C')
            .map(SentField::name)
            .filter(name -> !rows.shape().defaulted().contains(name))
            .collect(Collectors.toSet());
    List<RowRule> asked =
        rules.stream().filter(rule -> usable.containsAll(rule.columns())).toList();
    if (asked.isEmpty()) {
      return;
    }
    List<SentField> slots =
        rows.shape().slots().stream()
            .filter(slot -> asked.stream().anyMatch(rule -> rule.columns().contains(slot.name())))
            .map(SentField::asStored)
            .toList();
    var sql = new InsertSql(destination, new RowShape(slots, Set.of()), rows.payload().isBinary());
    String verdict =
        IntStream.range(0, asked.size())
            .mapToObj(index ->
                " WHEN "
                    + asked.get(index).broken()
                    + " THEN ARRAY['"
                    + index
                    + "', "
                    + shown(asked.get(index))
                    + "]")
            .collect(joining("", "CASE", " END"));
    String query =
        "SELECT n, verdict[1]::int, verdict[2] FROM (SELECT pg_catalog.row_number() OVER () AS n, "
            + Sql.forPreparing(verdict)
            + " AS verdict"
            + sql.source()
            + ") AS judged WHERE verdict IS NOT NULL";
    new ColumnArrays()
        .run(
            session,
            sql,
            rows,
            query,
            statement -> {
              ResultSet row = statement.executeQuery();
              while (row.next()) {
                faults.put(
                    rows.from() + row.getInt(1) - 1,
                    fault(asked.get(row.getInt(2)), row.getString(3)));
              }
              return faults;
            });
  }

  private static String shown(RowRule rule) {
    return "pg_catalog.concat_ws(', ', " + Sql.names(rule.columns()) + ")";
  }

  private static RecordError fault(RowRule rule, String values) {
    Constraint check = rule.check();
    String columns = String.join(", ", rule.columns());
    return check == null
        ? new RecordError("23502", columns, "NULL violates the not-null constraint.", "")
        : new RecordError(
            "23514",
            columns,
            "%s violates the check constraint %s."
                .formatted(Words.quoted(values), Words.quoted(check.name())),
            "");
  }
}
