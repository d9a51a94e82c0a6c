package dev.sluice.internal.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.internal.db.Connector;
import dev.sluice.internal.db.Session;
import dev.sluice.internal.db.Sessions;
import dev.sluice.internal.db.Timeouts;
import dev.sluice.testing.TestDatabase;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

final class CatalogTest {
  private final TestDatabase db = TestDatabase.create();
  private final Sessions sessions =
      new Sessions(new Connector(db.dataSource(), null), Timeouts.DEFAULT, notice -> {});

  @AfterEach
  void close() {
    sessions.close();
    db.close();
  }

  @Test
  void nothingOnTheUsersPathIsCaptured() {
    db.execute(
        """
        CREATE SCHEMA app; SET search_path = app;
        CREATE TYPE mood AS ENUM ('ok'); CREATE FUNCTION fine() RETURNS mood RETURN 'ok'::mood;
        CREATE TABLE t (id serial PRIMARY KEY, m mood DEFAULT fine(), day date, up int REFERENCES t);
        CREATE TABLE date (); CREATE TABLE pg_class (); CREATE TABLE pg_settings (); CREATE TABLE regclass ();
        CREATE FUNCTION format(text, regnamespace, name) RETURNS text AS 'BEGIN RAISE $$captured$$; END' LANGUAGE plpgsql;
        CREATE FUNCTION unnest(oid[]) RETURNS oid AS 'BEGIN RAISE $$captured$$; END' LANGUAGE plpgsql;
        CREATE FUNCTION current_setting(text) RETURNS text AS 'BEGIN RAISE $$captured$$; END' LANGUAGE plpgsql;
        CREATE FUNCTION same(oid, oid) RETURNS bool AS 'BEGIN RAISE $$captured$$; END' LANGUAGE plpgsql;
        CREATE OPERATOR = (LEFTARG = oid, RIGHTARG = oid, FUNCTION = same)
        """);
    try (Session session = sessions.begin()) {
      session.execute("SET LOCAL search_path = app, pg_catalog");
      TableContext context = TableContext.find(session, "t");
      TableInfo table = Catalog.lockAndRead(session, context, "");
      session.set(TimeSettings.resolve(session, "Asia/Tokyo", null).asSettings(null));

      assertThat(context.name()).hasToString("app.t");
      assertThat(TableContext.find(session, "other").name()).hasToString("app.other");
      assertThat(table.columns())
          .extracting(column -> column.type().names().declared())
          .containsExactly("integer", "app.mood", "pg_catalog.date", "integer");
      assertThat(table.columns())
          .extracting(Column::defaultSql)
          .containsExactly("nextval('app.t_id_seq'::regclass)", "app.fine()", null, null);
      assertThat(table.constraints()).hasSize(2);
      assertThat(Catalog.signature(session, table)).isNotEmpty();
      assertThat(session.text("SHOW search_path")).isEqualTo("app, pg_catalog");
      assertThat(session.text("SHOW TimeZone")).isEqualTo("Asia/Tokyo");
    }
  }

  @Test
  void countsWhatAWriterMayLock() {
    db.execute(
        """
        CREATE TABLE t (id int PRIMARY KEY, note text) PARTITION BY RANGE (id);
        CREATE TABLE a PARTITION OF t FOR VALUES FROM (0) TO (9); CREATE TABLE b PARTITION OF t DEFAULT
        """);
    try (Session session = sessions.begin()) {
      TableContext context = TableContext.find(session, "t");
      // Three tables with an index each, and two TOAST tables with theirs.
      assertThat(Catalog.read(session, context).relations()).isEqualTo(10);
      assertThat(context.lockSlots())
          .isGreaterThanOrEqualTo(10L * Long.parseLong(db.value("SHOW max_connections")));
    }
  }

  @Test
  void knowsWhichSchemasArePublished() {
    db.execute(
        "CREATE SCHEMA sent; CREATE TABLE sent.t (); CREATE PUBLICATION p FOR TABLES IN SCHEMA sent");
    try (Session session = sessions.begin()) {
      Map.of("sent.t", true, "sent.other", true, "other", false, "nowhere.t", false)
          .forEach((name, published) ->
              assertThat(
                      TableContext.find(session, name).has(TableContext.Fact.PUBLISHES_NEW_TABLES))
                  .as(name)
                  .isEqualTo(published));
    }
  }
}
