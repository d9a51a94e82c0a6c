package dev.sluice.internal.load;

import dev.sluice.internal.base.Message;
import dev.sluice.internal.base.RecordError;
import dev.sluice.internal.catalog.TableInfo;
import dev.sluice.internal.db.DbError;
import dev.sluice.internal.db.Session;
import dev.sluice.internal.encode.Payload;
import dev.sluice.internal.encode.RowShape;
import dev.sluice.internal.mapping.Transform;
import dev.sluice.internal.write.ColumnArrays;
import dev.sluice.internal.write.Destination;
import dev.sluice.internal.write.InsertSql;
import java.sql.PreparedStatement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * The one of the user's expressions that raised an error. The server does not say, so each is
 * evaluated by itself.
 *
 * @param column the column that it computes, or the empty string for the filter
 */
record FailingSql(String column) {
  /** Looks for the expression that fails for one record of a payload. */
  static Optional<FailingSql> find(
      Attempt attempt, Session session, Payload payload, int record, String state) {
    Destination destination = attempt.prepared().destination();
    int row =
        IntStream.range(0, payload.rows())
            .filter(at -> payload.record(at) == record)
            .findFirst()
            .orElse(-1);
    if (destination.transform().isEmpty() || row < 0) {
      return Optional.empty();
    }
    List<RowShape> shapes = new ArrayList<>();
    payload.forEachRun(row, row + 1, (shape, _, _) -> shapes.add(shape));
    return find(
        session,
        attempt.table(),
        destination,
        new ColumnArrays.Rows(payload, shapes.getFirst(), row, row + 1),
        state);
  }

  /** Evaluates the expressions for these rows, or only plans them if there are none. */
  static Optional<FailingSql> find(
      Session session,
      TableInfo table,
      Destination destination,
      ColumnArrays.Rows rows,
      String state) {
    Transform transform = destination.transform();
    var sql = new InsertSql(destination, rows.shape(), rows.payload().isBinary());
    String select = rows.from() == rows.to() ? "EXPLAIN SELECT " : "SELECT ";
    Predicate<String> fails =
        value -> {
          DbError error =
              session.attempt(
                  DbError::isSurvivable,
                  () ->
                      new ColumnArrays()
                          .run(
                              session,
                              sql,
                              rows,
                              select + value + sql.source(),
                              PreparedStatement::execute));
          return error != null && error.is(state);
        };
    if (transform.filter() != null && fails.test("1")) {
      return Optional.of(new FailingSql(""));
    }
    Map<String, String> values = sql.values();
    List<String> computed = List.copyOf(transform.assignments().keySet());
    if (rows.from() == rows.to() && computed.size() == 1) {
      // A cast would hide that the result is not of the column's type.
      return Optional.of(new FailingSql(computed.getFirst()));
    }
    return computed.stream()
        .filter(name ->
            fails.test(
                "CAST(%s AS %s)"
                    .formatted(
                        values.get(name),
                        table.column(name).orElseThrow().type().names().declared())))
        .findFirst()
        .map(FailingSql::new);
  }

  RecordError blame(RecordError fault, String state) {
    return new RecordError(
        state,
        column,
        String.valueOf(fault.getMessage()),
        Message.of("Change %s, which fails for this row", flag()));
  }

  Message flag() {
    return column.isEmpty() ? Message.of("--where") : Message.of("{--set %s}", column);
  }
}
