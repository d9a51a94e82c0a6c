package dev.sluice.internal.table;

import dev.sluice.internal.base.Failure;
import dev.sluice.internal.catalog.Catalog;
import dev.sluice.internal.catalog.Column;
import dev.sluice.internal.catalog.TableContext;
import dev.sluice.internal.catalog.TableInfo;
import dev.sluice.internal.catalog.TableName;
import dev.sluice.internal.db.Connector;
import dev.sluice.internal.db.DbError;
import dev.sluice.internal.db.Session;
import dev.sluice.internal.db.Sql;
import java.util.Objects;

/** An empty scratch table with another's columns, checks and indexes, and none of its ties. */
public final class ScratchCopy implements AutoCloseable {
  private final HeldScratch scratch;
  private final TableName name;

  public ScratchCopy(Connector connector, String original) {
    try {
      scratch = new HeldScratch(connector, notice -> {});
      name = create(scratch, original);
    } catch (DbError e) {
      throw new Failure(
          e.kind(), "Cannot make a scratch copy of the table: " + e.describe(), "", e);
    }
  }

  private static TableName create(HeldScratch scratch, String original) {
    Session session = scratch.guard();
    try {
      TableContext site = TableContext.find(session, original);
      TableInfo table = Catalog.read(session, site);
      TableName name = Scratch.newName(site.name().schema());
      // A subscriber has no such table, and would stop at its first row.
      boolean unlogged =
          table.is(TableInfo.Trait.UNLOGGED) || site.has(TableContext.Fact.PUBLISHES_NEW_TABLES);
      session.execute(
          "CREATE %s TABLE %s (LIKE %s INCLUDING ALL)"
              .formatted(unlogged ? "UNLOGGED" : "", name.sql(), table.sql()));
      detachSequences(session, site.withName(name), table);
      scratch.publish(name, table);
      return name;
    } catch (RuntimeException e) {
      scratch.close();
      throw e;
    }
  }

  /** A copied default would use up the values of the real table's sequence. */
  private static void detachSequences(Session session, TableContext site, TableInfo original) {
    TableName name = site.name();
    int copies = 0;
    for (Column column : Catalog.read(session, site).columns()) {
      if (column.isNumbered()
          && Objects.equals(
              column.defaultSql(), original.column(column.name()).orElseThrow().defaultSql())) {
        String sequence = new TableName(name.schema(), name.table() + "_seq" + copies++).sql();
        session.execute(
            "CREATE SEQUENCE %1$s OWNED BY %2$s.%3$s; ALTER TABLE %2$s ALTER %3$s SET DEFAULT pg_catalog.nextval(%4$s)"
                .formatted(sequence, name.sql(), Sql.name(column.name()), Sql.literal(sequence)));
      }
    }
  }

  public String name() {
    return name.sql();
  }

  public void empty() {
    try (Session session = scratch.sessions().begin()) {
      session.execute("TRUNCATE " + name.sql() + " RESTART IDENTITY");
      session.commit();
    }
  }

  @Override
  public void close() {
    scratch.close();
  }
}
