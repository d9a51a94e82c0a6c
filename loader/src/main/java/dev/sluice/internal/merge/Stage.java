package dev.sluice.internal.merge;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.internal.base.Failure;
import dev.sluice.internal.base.Words;
import dev.sluice.internal.catalog.Column;
import dev.sluice.internal.catalog.Constraint;
import dev.sluice.internal.catalog.TableInfo;
import dev.sluice.internal.db.Session;
import dev.sluice.internal.db.Sql;
import dev.sluice.internal.encode.WireFormat.Staging;
import dev.sluice.internal.write.StageLayout;
import dev.sluice.options.Mode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A table that holds a load's rows, with their places in the input, until they are merged. */
public record Stage(String name, Staging staging) {
  private static final int MOST_COLUMNS = 1600;
  private static final String TEMPORARY = "pg_temp.sluice_stage";
  private static final String REST_TYPE = "pg_temp." + StageLayout.REST;

  public static Stage temporary(Staging staging) {
    return new Stage(TEMPORARY, staging);
  }

  public void create(Session session, String kind) {
    StageLayout layout = layout();
    List<String> columns = new ArrayList<>(definitions(layout.direct()));
    for (Column column : staging.bookkeeping()) {
      String type = column.type().names().base();
      columns.add(column.name() + (type.matches("text|bytea") ? " pg_catalog." : " ") + type);
    }
    if (!layout.packed().isEmpty()) {
      session.execute(
          "CREATE TYPE %s AS (%s)"
              .formatted(REST_TYPE, String.join(", ", definitions(layout.packed()))));
      columns.add(StageLayout.REST + " " + REST_TYPE);
    }
    if (columns.size() > MOST_COLUMNS) {
      throw new Failure(
          "A staged load takes at most "
              + Words.count(MOST_COLUMNS - staging.bookkeeping().size(), "column")
              + ", since the stage adds its own.",
          "");
    }
    session.execute("CREATE " + kind + " TABLE " + name + " (" + String.join(", ", columns) + ")");
  }

  /** A row that lacks a column holds NULL there, which a domain could refuse. */
  private List<String> definitions(List<Column> columns) {
    return columns.stream()
        .map(column ->
            Sql.name(column.name())
                + " "
                + (staging.sparse()
                    ? column.type().names().base()
                    : column.type().names().declared()))
        .toList();
  }

  /** Other processes write to a stage that is not temporary, and know its columns by name. */
  StageLayout layout() {
    return name.equals(TEMPORARY)
        ? StageLayout.of(staging)
        : new StageLayout(staging.columns(), List.of());
  }

  /** Returns the staged rows as a FROM item, with their ctid. */
  String rows() {
    return layout().unpacked(name);
  }

  /** Returns the list of the stage's own columns. */
  String storedColumns() {
    StageLayout layout = layout();
    return Sql.names(
            Stream.concat(layout.direct().stream(), staging.bookkeeping().stream())
                .map(Column::name)
                .toList())
        + (layout.packed().isEmpty() ? "" : ", " + StageLayout.REST);
  }

  void drop(Session session) {
    session.execute(
        "DROP TABLE " + name + (layout().packed().isEmpty() ? "" : "; DROP TYPE " + REST_TYPE));
  }

  /** Returns the merge of the columns that any row has. */
  public MergeSql mergeInto(
      Session session, TableInfo table, Mode asked, @Nullable Constraint key) {
    // A sync's deletes are no part of the merge.
    Mode mode = asked.updates() ? Mode.UPSERT : asked;
    List<Column> all = staging.columns();
    if (!staging.sparse()) {
      return new MergeSql(table, mode, key, all, Map.of());
    }
    String[] seen =
        session
            .query(
                """
                SELECT pg_catalog.bit_and(flags), pg_catalog.bit_or(flags)
                FROM (SELECT %s::bit(%s) AS flags FROM %s) AS s
                """
                    .formatted(Staging.ABSENT, Integer.toString(all.size()), name),
                row -> new String[] {requireNonNullElse(row.getString(1), ""), row.getString(2)})
            .get(0);
    List<Column> present = new ArrayList<>();
    Map<String, Integer> absences = new HashMap<>();
    for (int flag = 0; flag < seen[0].length(); flag++) {
      Column column = all.get(flag);
      // ON CONFLICT needs a column to insert, and the key's default is as good as leaving it out.
      if (seen[0].charAt(flag) == '0' || (key != null && key.columns().contains(column.name()))) {
        present.add(column);
        if (seen[1].charAt(flag) == '1') {
          absences.put(column.name(), flag + 1);
        }
      }
    }
    return new MergeSql(table, mode, key, present, absences);
  }
}
