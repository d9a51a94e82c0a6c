package dev.sluice.internal.table;

import dev.sluice.internal.catalog.Column;
import dev.sluice.internal.catalog.TableInfo;
import dev.sluice.internal.db.Session;
import dev.sluice.internal.encode.Lineage;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The defaults that tell when the transaction began, such as {@code now()}. One statement gives all
 * its rows the same value, which several transactions would not.
 */
public final class TransactionTimes {
  private static final Pattern CLOCK =
      Pattern.compile(
          "(?<![.\\w])(?:(?:now|transaction_timestamp)\\(\\)|(?:CURRENT_TIMESTAMP|LOCALTIMESTAMP)(?:\\(\\d\\))?|CURRENT_DATE)");

  /** What may stand around it and leave the value the same for each row. */
  private static final Pattern STEADY =
      Pattern.compile(
          "(?:'[^']*+'|::(?:text|interval|date|timestamp(?:\\(\\d\\))? with(?:out)? time zone)|timezone|date_trunc|AT TIME ZONE|[-+(), \\d])*+");

  private TransactionTimes() {}

  /** Returns this session's value of each such column that is not given. */
  public static List<Lineage.Constant> of(
      Session session, TableInfo table, Predicate<String> given) {
    return table.loadable().stream()
        .filter(column -> !given.test(column.name()))
        .flatMap(column -> valueOf(session, column))
        .toList();
  }

  private static Stream<Lineage.Constant> valueOf(Session session, Column column) {
    String sql = column.defaultSql();
    return sql != null
            && CLOCK.matcher(sql).find()
            && STEADY.matcher(CLOCK.matcher(sql).replaceAll("")).matches()
        ? Stream.ofNullable(CopyTransform.constant(session, column, sql))
        : Stream.empty();
  }
}
