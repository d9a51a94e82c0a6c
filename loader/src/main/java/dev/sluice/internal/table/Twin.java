package dev.sluice.internal.table;

import dev.sluice.internal.base.Failure;
import dev.sluice.internal.catalog.Catalog;
import dev.sluice.internal.catalog.TableContext;
import dev.sluice.internal.catalog.TableInfo;
import dev.sluice.internal.catalog.TableName;
import dev.sluice.internal.db.Connector;
import dev.sluice.internal.db.DbError;
import dev.sluice.internal.db.Session;
import dev.sluice.internal.db.Sql;
import dev.sluice.internal.db.SystemPath;
import java.util.function.Function;

/**
 * An empty table with another's columns, checks and indexes, and none of its ties. It is a scratch
 * table beside the other, or a temporary one for a role that may not create that.
 */
public final class Twin implements AutoCloseable {
  private static final String SERVER =
      """
      SELECT format('PostgreSQL %s%s, database %s', split_part(current_setting('server_version'), ' ', 1),
        ' at ' || host(inet_server_addr()) || ' port ' || inet_server_port(), current_database())
      """;

  private final Connector connector;
  private final HeldScratch scratch;
  private final TableContext context;
  private final TableInfo original;
  private final String server;
  private final boolean temporary;
  private final TableName name;

  private Twin(Connector connector, HeldScratch scratch, String originalName) {
    this.connector = connector;
    this.scratch = scratch;
    Session session = scratch.guard();
    context = TableContext.find(session, originalName);
    original = Catalog.read(session, context);
    server = SystemPath.text(session, SERVER);
    String schema = context.name().schema();
    temporary =
        !SystemPath.holds(session, "has_schema_privilege(" + Sql.literal(schema) + ", 'CREATE')");
    name = Scratch.newName(temporary ? "pg_temp" : schema);
    if (!temporary) {
      // A subscriber has no such table, and would stop at its first row.
      boolean unlogged =
          original.is(TableInfo.Trait.UNLOGGED)
              || context.has(TableContext.Fact.PUBLISHES_NEW_TABLES);
      TwinDefinition.create(session, context.withName(name), original, unlogged);
      scratch.publish(name, original);
    } else if (context.has(TableContext.Fact.MAY_USE_TEMP)) {
      session.close();
    } else {
      throw new Failure(
          "Tuning loads a copy of the table, and this role may not create one.",
          "Grant it TEMP on the database, or CREATE on the schema " + schema + ".");
    }
  }

  public static Twin of(Connector connector, String original) {
    try {
      var scratch = new HeldScratch(connector, _ -> {});
      try {
        return new Twin(connector, scratch, original);
      } catch (RuntimeException e) {
        scratch.close();
        throw e;
      }
    } catch (DbError e) {
      throw cannotCreate(e);
    }
  }

  public String name() {
    return name.sql();
  }

  /** A temporary twin is seen by one connection only. */
  public boolean isTemporary() {
    return temporary;
  }

  /** Describes the server that it is on. */
  public String server() {
    return server;
  }

  /** Empties it, and gives the work the connections that see it. */
  public <R> R whileEmpty(Function<Connector, R> work) {
    if (!temporary) {
      scratch
          .sessions()
          .commitAlone(session -> session.execute("TRUNCATE " + name() + " RESTART IDENTITY"));
      return work.apply(connector);
    }
    // It lasts for one transaction, since behind a pooler the next may be in another session.
    try (Session session = scratch.sessions().begin()) {
      try {
        TwinDefinition.create(session, context.withName(name), original, false);
      } catch (DbError e) {
        throw cannotCreate(e);
      }
      return session.lend(work);
    }
  }

  private static Failure cannotCreate(DbError e) {
    return new Failure(e.kind(), "Cannot make a scratch copy of the table: " + e.describe(), "", e);
  }

  @Override
  public void close() {
    scratch.close();
  }
}
