package dev.sluice.internal.load;

import static java.util.Objects.requireNonNull;

import dev.sluice.internal.base.Message;
import dev.sluice.internal.catalog.TableInfo;
import dev.sluice.internal.db.DbError;
import dev.sluice.internal.db.Session;
import dev.sluice.internal.encode.Lineage;
import dev.sluice.internal.encode.Payload;
import dev.sluice.internal.encode.RowShape;
import dev.sluice.internal.encode.WireFormat;
import dev.sluice.internal.source.BoundRecords;
import dev.sluice.internal.value.ZoneOffsets;
import dev.sluice.internal.write.ColumnArrays;
import dev.sluice.internal.write.CopyFilter;
import dev.sluice.internal.write.Destination;
import dev.sluice.internal.write.InsertSql;
import dev.sluice.options.Method;
import java.sql.PreparedStatement;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Has the server plan --where and --set before any row is sent. The field of a computed column has
 * the column's type if the SQL works that way, as in {@code price * 100}, and is text otherwise, as
 * in {@code to_date(day, 'DD Mon YY')}.
 */
final class TransformCheck {
  private TransformCheck() {}

  static void run(Session session, TableInfo table, BoundRecords bound) {
    Set<String> computed = bound.transform().assignments().keySet();
    List<Set<String>> candidates = new ArrayList<>(List.of(Set.of()));
    computed.forEach(column -> candidates.add(Set.of(column)));
    candidates.add(computed);
    DbError first = null;
    for (Set<String> asText : candidates) {
      bound.readAsText(asText);
      DbError error =
          session.attempt(e -> !e.isConnectionLoss(), () -> explain(session, table, bound));
      if (error == null) {
        return;
      }
      first = first == null ? error : first;
    }
    bound.readAsText(Set.of());
    DbError error = requireNonNull(first);
    Message flag =
        FailingSql.find(
                session, table, destination(table, bound), noRows(bound), error.verdict().state())
            .map(FailingSql::flag)
            .orElse(Message.of("--set"));
    throw UserSql.failure(flag, error);
  }

  private static void explain(Session session, TableInfo table, BoundRecords bound) {
    ColumnArrays.Rows rows = noRows(bound);
    var sql = new InsertSql(destination(table, bound), rows.shape(), false);
    new ColumnArrays()
        .run(session, sql, rows, "EXPLAIN " + sql.insert(), PreparedStatement::execute);
  }

  private static Destination destination(TableInfo table, BoundRecords bound) {
    return new Destination(
        table.sql(),
        new WireFormat(Method.INSERT, ZoneOffsets.NONE, true, null, Lineage.NONE),
        bound.transform(),
        CopyFilter.NONE,
        false);
  }

  private static ColumnArrays.Rows noRows(BoundRecords bound) {
    var shape =
        new RowShape(
            Stream.concat(
                    bound.slots().stream(),
                    new Lineage(bound.transform().places()).slots().stream())
                .toList(),
            Set.of());
    return new ColumnArrays.Rows(new Payload(0), shape, 0, 0);
  }
}
