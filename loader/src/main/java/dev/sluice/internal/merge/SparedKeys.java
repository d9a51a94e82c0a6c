package dev.sluice.internal.merge;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.sluice.internal.base.Failure;
import dev.sluice.internal.base.Message;
import dev.sluice.internal.catalog.Constraint;
import dev.sluice.internal.catalog.TableInfo;
import dev.sluice.internal.db.DbError;
import dev.sluice.internal.db.Session;
import dev.sluice.internal.db.Sql;
import dev.sluice.report.FailureKind;
import dev.sluice.report.Reject;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The keys of the records that were set aside before the stage, whose rows a sync keeps. */
public record SparedKeys(Stage stage, TableInfo table, Constraint key) {
  static final String TABLE = "pg_temp.sluice_spared";

  /** A record that is set aside, with its key's values as text if they can be read. */
  public record Spared(Reject reject, @Nullable List<String> values) {}

  public void create(Session session) {
    session.executeWithNext(
        "CREATE TABLE %s AS SELECT %s FROM %s AS s WITH NO DATA"
            .formatted(TABLE, Sql.names(key.columns()), stage.rows()));
  }

  public void add(Session session, List<Spared> records) {
    for (Spared record : records) {
      if (record.values() == null || key.columns().contains(record.reject().column())) {
        throw keyless(record.reject());
      }
    }
    List<Object> arrays =
        IntStream.range(0, key.columns().size())
            .<Object>mapToObj(part ->
                records.stream()
                    .map(record -> requireNonNull(record.values()).get(part))
                    .toArray(String[]::new))
            .toList();
    String values =
        key.columns().stream()
            .map(name ->
                "CAST(pg_catalog.unnest(?::pg_catalog.text[]) AS %s)"
                    .formatted(table.column(name).orElseThrow().type().names().bare()))
            .collect(joining(", "));
    try {
      session.prepared(
          "INSERT INTO %s SELECT %s RETURNING 1".formatted(TABLE, values), arrays, _ -> true);
    } catch (DbError e) {
      throw e.isAboutARow() ? unreadable(e.describe()) : e;
    }
  }

  /** A staged row spares its own, unless it is refused for a NULL in its key. */
  public void requireKey(Reject staged) {
    if (staged.sqlState().equals("23502") && key.columns().contains(staged.column())) {
      throw keyless(staged);
    }
  }

  private static Failure keyless(Reject reject) {
    return new Failure(
        reject,
        Message.of(
            "Its key cannot be read, so {--mode sync} cannot tell which row to keep. Mend it, or use --mode upsert"));
  }

  private static Failure unreadable(String why) {
    return new Failure(
        FailureKind.BAD_ROW,
        Message.of(
            "The key of a bad record cannot be read, so {--mode sync} cannot tell which row to keep: %s",
            why),
        Message.of("Mend it, or use --mode upsert."),
        null);
  }

  public void drop(Session session) {
    session.executeWithNext("DROP TABLE " + TABLE);
  }
}
