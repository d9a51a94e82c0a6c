package dev.sluice.internal.merge;

import static java.util.stream.Collectors.joining;

import dev.sluice.internal.catalog.Column;
import dev.sluice.internal.catalog.Constraint;
import dev.sluice.internal.catalog.TableInfo;
import dev.sluice.internal.db.Session;
import dev.sluice.internal.db.Sql;
import dev.sluice.internal.encode.Wire.Staging;
import dev.sluice.options.Mode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A table that holds a load's rows, with their places in the input, until they are merged. */
public record Stage(String name, Staging staging) {
  public static Stage temporary(Staging staging) {
    return new Stage("pg_temp.sluice_stage", staging);
  }

  /** A row that lacks a column holds NULL there, which a domain could refuse. */
  public void create(Session session, String kind) {
    String columns =
        Stream.concat(staging.columns().stream(), staging.bookkeeping().stream())
            .map(
                column ->
                    Sql.name(column.name())
                        + " "
                        + (staging.sparse()
                            ? column.type().names().base()
                            : column.type().names().declared()))
            .collect(joining(", "));
    session.execute("CREATE " + kind + " TABLE " + name + " (" + columns + ")");
  }

  /** Returns the merge of the columns that any row has. */
  public MergeSql mergeInto(Session session, TableInfo table, Mode mode, @Nullable Constraint key) {
    List<Column> all = staging.columns();
    if (!staging.sparse()) {
      return new MergeSql(table, mode, key, all, Map.of());
    }
    String[] seen =
        session
            .query(
                "SELECT coalesce(bit_and(flags)::text, ''), coalesce(bit_or(flags)::text, '') FROM (SELECT %s::bit(%s) AS flags FROM %s) AS s"
                    .formatted(Staging.ABSENT, Integer.toString(all.size()), name),
                row -> new String[] {row.getString(1), row.getString(2)})
            .get(0);
    List<Column> present = new ArrayList<>();
    Map<String, String> absences = new HashMap<>();
    for (int flag = 0; flag < seen[0].length(); flag++) {
      if (seen[0].charAt(flag) == '0') {
        present.add(all.get(flag));
      }
      if (seen[1].charAt(flag) == '1') {
        absences.put(
            all.get(flag).name(),
            "(substr(s.%s, %s, 1) = '1')".formatted(Staging.ABSENT, Integer.toString(flag + 1)));
      }
    }
    return new MergeSql(table, mode, key, present, absences);
  }
}
