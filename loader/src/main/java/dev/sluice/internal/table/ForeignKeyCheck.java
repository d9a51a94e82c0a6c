package dev.sluice.internal.table;

import static java.util.Objects.requireNonNull;

import dev.sluice.internal.catalog.Constraint;
import dev.sluice.internal.catalog.Site;
import dev.sluice.internal.catalog.TableInfo;
import dev.sluice.internal.catalog.TableInfo.Trait;
import dev.sluice.internal.db.DbError;
import dev.sluice.internal.db.Session;
import dev.sluice.internal.db.Sql;
import dev.sluice.options.Mode;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Checks foreign keys once for all rows, in place of the trigger that checks each. It takes no lock
 * that the trigger would not: only a key-share lock on each parent row.
 */
record ForeignKeyCheck(List<Constraint> keys, String rows) {
  static final ForeignKeyCheck NONE = new ForeignKeyCheck(List.of(), "");

  /** Replica mode silences every trigger, so there must be none that has any other job. */
  static boolean isPossible(Site site, TableInfo table, Mode mode) {
    return site.has(Site.Fact.MAY_SILENCE_TRIGGERS)
        && table.is(Trait.PLAIN)
        && table.is(Trait.OWNED)
        && Stream.of(
                Trait.TRIGGERS, Trait.RULES, Trait.INHERITED, Trait.DISTRIBUTED, Trait.ROW_SECURITY)
            .noneMatch(table::is)
        && !(mode == Mode.UPSERT && (table.is(Trait.REFERENCED) || table.refersToItself()))
        && table.foreignKeys().stream().allMatch(key -> requireNonNull(key.parent()).lockable());
  }

  static ForeignKeyCheck ofWholeTable(TableInfo table) {
    return new ForeignKeyCheck(table.foreignKeys(), table.only());
  }

  /** Takes the rows of this transaction, its savepoints and any later one. */
  static ForeignKeyCheck ofOwnRows(TableInfo table) {
    return new ForeignKeyCheck(
        table.foreignKeys(), "(SELECT * FROM " + table.only() + " WHERE age(xmin) <= 0) AS own");
  }

  void silence(Session session) {
    if (!keys.isEmpty()) {
      session.setOnce(Map.of("session_replication_role", "replica"));
    }
  }

  /** Throws a {@link DbError} about a row, with no line, if any row lacks its parent. */
  void run(Session session) {
    session.setOnce(Map.of("session_replication_role", "origin"));
    for (Constraint key : keys) {
      String orphans =
          """
          (WITH child AS MATERIALIZED (SELECT DISTINCT %s FROM %s WHERE %s)
           SELECT (SELECT count(*) FROM child)
             <> (SELECT count(*) FROM (SELECT FROM child JOIN %s AS parent ON %s FOR KEY SHARE OF parent) AS found))
          """
              .formatted(
                  Sql.names(key.columns()),
                  rows,
                  key.needsParent(),
                  requireNonNull(key.parent()).from(),
                  key.references("child"));
      if (session.holds(orphans)) {
        throw new DbError(
            new SQLException(
                "a row violates the foreign key " + key.name(), DbError.FOREIGN_KEY_VIOLATION));
      }
    }
  }
}
