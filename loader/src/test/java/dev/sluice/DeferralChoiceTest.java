package dev.sluice;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.options.Defer;
import dev.sluice.options.Mode;
import dev.sluice.report.LoadReport;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;

/** What is deferred by default, and what is not because somebody could tell. */
class DeferralChoiceTest extends LoadFixture {
  private static final String BOTH = "1 index built and 1 foreign key checked";
  private static final String KEY = "1 foreign key checked";
  private static final String INDEX = "1 index built";
  private static final String NOTHING = "";
  private static final String TABLES =
      """
      CREATE TABLE p (id int PRIMARY KEY); INSERT INTO p VALUES (1); CREATE TABLE t (p int PRIMARY KEY REFERENCES p);
      CREATE FUNCTION f(int) RETURNS int IMMUTABLE LANGUAGE plpgsql AS 'BEGIN RETURN $1; END';
      """;
  private static final String BLIND =
      "CREATE COLLATION blind (provider = icu, locale = 'und-u-ks-level2', deterministic = false);";

  private record Case(String sql, String deferred) {}

  private static String deferred(LoadReport report) {
    return reason(report).replaceAll(".*?(\\d+ (?:index|foreign key).*) after the rows.*|.*", "$1");
  }

  private LoadReport load(String csv, Table table) {
    return asLarge(loader(csv)).into(table).workers(1).run();
  }

  private void recreate(String sql) {
    db.execute("DROP SCHEMA public CASCADE; CREATE SCHEMA public;" + sql);
  }

  private void assertEach(String tables, String csv, Case... cases) {
    var softly = new SoftAssertions();
    for (Case each : cases) {
      recreate(tables + each.sql());
      softly.assertThat(deferred(load(csv, T))).as(each.sql()).isEqualTo(each.deferred());
    }
    softly.assertAll();
  }

  private static Case adding(String column, String deferred) {
    return new Case("ALTER TABLE t ADD c " + column, deferred);
  }

  @Test
  void theServersOwnCodeIsPlain() {
    assertEach(
        TABLES,
        "p\n1\n",
        adding(
            "serial CHECK (c > 0), ADD d timestamptz DEFAULT now(), ADD e uuid DEFAULT gen_random_uuid()",
            BOTH),
        adding("int GENERATED ALWAYS AS (p * 2) STORED", BOTH),
        new Case(
            "CREATE DOMAIN d AS int CHECK (VALUE > 0); CREATE TYPE e AS ENUM (); ALTER TABLE t ADD c d[], ADD e e",
            BOTH),
        new Case("CREATE EXTENSION citext; ALTER TABLE t ADD c citext CHECK (c <> 'x')", BOTH));
  }

  @Test
  void userCodeIsFoundWhereverARowCanReachIt() {
    String domain = "CREATE DOMAIN d AS int CHECK (f(VALUE) > 0);";
    assertEach(
        TABLES,
        "p\n1\n",
        adding("int DEFAULT f(1)", NOTHING),
        adding("int CHECK (f(c) > 0)", NOTHING),
        adding("int GENERATED ALWAYS AS (f(p)) STORED", NOTHING),
        adding("xml DEFAULT query_to_xml('SELECT f(1)', true, true, '')", NOTHING),
        adding("text DEFAULT current_setting('session_replication_role')", NOTHING),
        new Case("CREATE INDEX ON t (f(p))", NOTHING),
        new Case("CREATE INDEX ON t (p) WHERE f(p) > 0", NOTHING),
        new Case(
            "CREATE OPERATOR ! (function = f, rightarg = int); ALTER TABLE t ADD CHECK ((!p) > 0)",
            NOTHING),
        new Case("CREATE DOMAIN d AS int DEFAULT f(1); ALTER TABLE t ADD c d", NOTHING),
        new Case(domain + "ALTER TABLE t ADD CHECK (p::d > 0)", NOTHING),
        new Case(
            domain + "CREATE DOMAIN e AS d; CREATE TYPE r AS (x e); ALTER TABLE t ADD c r[]",
            NOTHING),
        new Case(
            """
            CREATE FUNCTION cmp(int, int) RETURNS int IMMUTABLE LANGUAGE sql AS 'SELECT $1 - $2';
            CREATE OPERATOR CLASS o FOR TYPE int USING btree AS OPERATOR 3 =, FUNCTION 1 cmp(int, int); CREATE INDEX ON t (p o)
            """,
            NOTHING));
  }

  @Test
  void anIndexStaysWhereDroppingItCouldShow() {
    assertEach(
        TABLES,
        "p\n1\n",
        new Case("CREATE EXTENSION bloom; CREATE INDEX ON t USING bloom (p)", BOTH),
        new Case("CREATE SEQUENCE shared; ALTER TABLE t ADD c int DEFAULT nextval('shared')", KEY),
        new Case("ALTER TABLE t ADD c serial; CREATE TABLE u (LIKE t INCLUDING DEFAULTS)", KEY),
        new Case("CREATE PUBLICATION feed FOR TABLE t", KEY));
  }

  @Test
  void theSessionsSettingsAndTheLoadsOwnSqlCount() {
    recreate(TABLES);
    Table replace = T.mode(Mode.REPLACE);
    assertThat(
            List.of(
                replace,
                replace.before("SET LOCAL session_replication_role = replica"),
                replace.before("SET LOCAL temp_file_limit = 0"),
                replace.where("f(p) > 0")))
        .map(table -> deferred(load("p\n1\n", table)))
        .containsExactly(BOTH, INDEX, NOTHING, NOTHING);
  }

  @Test
  void theCallersOneConnectionDropsIndexesOnlyUnderALockThatItHasAnyway() throws SQLException {
    recreate(TABLES);
    try (Connection only = db.dataSource().getConnection()) {
      assertThat(List.of(T, T.mode(Mode.REPLACE), T.before("TRUNCATE t")))
          .map(
              table -> deferred(asLarge(Loader.using(only).from(text("p\n1\n"))).into(table).run()))
          .containsExactly(KEY, BOTH, BOTH);
    }
  }

  private static Case key(String child, String parent, String deferred) {
    return new Case(
        "CREATE TABLE child (id %s PRIMARY KEY); INSERT INTO child VALUES ('1'); CREATE TABLE t (parent %s REFERENCES child)"
            .formatted(parent, child),
        deferred);
  }

  @Test
  void onlyKeysThatAJoinComparesAsTheTriggerDoesAreCheckedAsASet() {
    assertEach(
        BLIND + "CREATE EXTENSION citext;",
        "parent\n1\n",
        key("smallint", "bigint", KEY),
        key("varchar(3)", "text", KEY),
        key("numeric(5, 2)", "numeric", KEY),
        key("text COLLATE \"C\"", "text COLLATE \"C\"", KEY),
        key("char(2)", "varchar(5)", NOTHING),
        key("int", "numeric", NOTHING),
        key("citext", "citext", NOTHING),
        key("text COLLATE \"C\"", "text COLLATE \"POSIX\"", NOTHING),
        key("text COLLATE blind", "text COLLATE blind", NOTHING),
        new Case(key("int", "int", "").sql() + "; ALTER TABLE t DISABLE TRIGGER ALL", NOTHING),
        new Case(
            """
            CREATE TABLE p (id int PRIMARY KEY) PARTITION BY LIST (id); CREATE TABLE p1 PARTITION OF p FOR VALUES IN (1);
            CREATE TABLE p2 PARTITION OF p DEFAULT; INSERT INTO p VALUES (1); CREATE TABLE t (parent int REFERENCES p)
            """,
            KEY));
  }

  private void assertOrphanIsRefused(String sql, String csv) {
    recreate(sql);
    assertThat(failure(asLarge(loader(csv)))).as(sql).hasMessageContaining("foreign key");
    assertThat(rows()).isEmpty();
  }

  @Test
  void noOrphanIsCommitted() {
    assertOrphanIsRefused(
        "CREATE TABLE p (c varchar(5) PRIMARY KEY); INSERT INTO p VALUES ('de '); CREATE TABLE t (c char(2) REFERENCES p)",
        "c\nde\n");
    assertOrphanIsRefused(
        "CREATE TABLE p (a int, b int, UNIQUE (a, b)); INSERT INTO p VALUES (1, NULL); CREATE TABLE t (a int, b int, FOREIGN KEY (a, b) REFERENCES p (a, b) MATCH FULL)",
        "a,b\n1,\n");
    // Version 18 brought temporal keys, and refuses a key across such collations.
    if (db.version() >= 18) {
      assertOrphanIsRefused(
          """
          CREATE TABLE p (id int4range, at int4range, PRIMARY KEY (id, at WITHOUT OVERLAPS)); INSERT INTO p VALUES ('[1,2)', '[1,5)');
          CREATE TABLE t (id int4range, at int4range, FOREIGN KEY (id, PERIOD at) REFERENCES p)
          """,
          "id,at\n\"[1,2)\",\"[4,9)\"\n");
    } else {
      assertOrphanIsRefused(
          BLIND
              + "CREATE TABLE p (c text PRIMARY KEY); INSERT INTO p VALUES ('de'); CREATE TABLE t (c text COLLATE blind REFERENCES p)",
          "c\nde\nDE\n");
    }
  }

  @Test
  void theTriggersOfATableThatADefaultWritesToFire() {
    for (Defer defer : List.of(Defer.AUTO, Defer.ALL)) {
      recreate(
          TABLES
              + """
              CREATE TABLE registry (id serial); CREATE TABLE audit (id int);
              CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN INSERT INTO audit VALUES (NEW.id); RETURN NULL; END';
              CREATE TRIGGER note AFTER INSERT ON registry FOR EACH ROW EXECUTE FUNCTION note();
              CREATE FUNCTION register() RETURNS int LANGUAGE sql AS 'INSERT INTO registry DEFAULT VALUES RETURNING id';
              ALTER TABLE t ADD object int DEFAULT register()
              """);
      load("p\n1\n", T.defer(defer));
      assertThat(db.rows("TABLE audit")).as(defer.name()).containsExactly("1");
    }
  }

  @Test
  void aReplaceUnderADeferredReferenceKeepsItsIndexes() {
    db.execute(
        """
        CREATE TABLE t (id int PRIMARY KEY, name text UNIQUE); INSERT INTO t VALUES (1, 'a');
        CREATE TABLE c (t int REFERENCES t DEFERRABLE INITIALLY DEFERRED)
        """);
    assertThat(deferred(load("id,name\n2,b\n", T.mode(Mode.REPLACE)))).isEqualTo(NOTHING);
    assertThat(rows()).containsExactly("2|b");
  }
}
