package dev.sluice;

import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import dev.sluice.internal.db.Connector;
import dev.sluice.internal.table.Twin;
import dev.sluice.testing.PgBouncer;
import dev.sluice.testing.PrivateServer;
import dev.sluice.testing.TestDatabase;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import javax.sql.DataSource;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

final class ScratchTablesTest extends LoadFixture {
  private static final String SCRATCH =
      "SELECT count(*) FROM pg_tables WHERE tablename LIKE 'sluice_scratch%'";
  private static final String ADVISORY_LOCKS =
      "SELECT count(*) FROM pg_locks JOIN pg_database d ON d.oid = database WHERE locktype = 'advisory' AND datname = current_database()";
  private static final String IDLE_TRANSACTIONS =
      "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND state LIKE 'idle in%'";

  private void sweep() {
    loader("id\n0\n").run();
  }

  /** Says whether the role may read all of the scratch tables and their sequences, or any. */
  private String readsScratch(String role) {
    return db.value(
        "SELECT bool_and(may), bool_or(may) FROM pg_class, has_table_privilege('%s', oid, 'SELECT') AS may WHERE relname LIKE 'sluice_scratch%%' AND relkind IN ('r', 'S')"
            .formatted(role));
  }

  @Test
  void subscribersGetNoScratchTable() throws Exception {
    try (var server = PrivateServer.start("wal_level = logical")) {
      for (String published : List.of("ALL TABLES", "TABLES IN SCHEMA public")) {
        TestDatabase primary = TestDatabase.create(server);
        primary.execute(
            "CREATE TABLE t (id int PRIMARY KEY); CREATE PUBLICATION p FOR " + published);
        primary.execute(
            "SELECT pg_create_logical_replication_slot(current_database(), 'pgoutput')");
        Loader loader =
            loader(primary.dataSource(), text("id\n" + lines(1, 300, Integer::toString)));
        loader.tune(Duration.ofMillis(1));
        asLarge(parallel(loader)).into(Table.named("made").create()).run();

        assertThat(
                primary.value(
                    """
                    SELECT bool_or(position('made' IN data) > 0), bool_or(position('sluice_scratch' IN data) > 0)
                    FROM pg_logical_slot_get_binary_changes(current_database(), NULL, NULL, 'proto_version', '1', 'publication_names', 'p')
                    """))
            .isEqualTo("t|f");
      }
    }
  }

  @Test
  void onlyThoseWhoReadTheTableReadItsStageAndTwin() {
    String owner = db.createRole();
    String reader = db.createRole();
    String outsider = db.createRole();
    db.execute(
        """
        CREATE TABLE t (id serial, n int GENERATED ALWAYS AS IDENTITY); ALTER TABLE t OWNER TO %1$s; GRANT SELECT ON t TO %2$s;
        ALTER DEFAULT PRIVILEGES GRANT ALL ON TABLES TO %3$s, PUBLIC; ALTER DEFAULT PRIVILEGES GRANT ALL ON SEQUENCES TO %3$s
        """
            .formatted(owner, reader, outsider));
    try (var stage = StagedLoad.open(db.dataSource(), T, List.of("id"));
        var twin = Twin.of(new Connector(db.dataSource(), null), "t")) {
      assertThat(stage.stageTable()).isNotEqualTo(twin.name());
      assertThat(List.of(readsScratch(owner), readsScratch(reader), readsScratch(outsider)))
          .containsExactly("t|t", "t|t", "f|f");
      db.execute("INSERT INTO " + twin.name() + " DEFAULT VALUES");
      assertThat(db.value("SELECT nextval('t_id_seq'), nextval('t_n_seq')")).isEqualTo("1|1");
    }
    db.execute("ALTER TABLE t ENABLE ROW LEVEL SECURITY");
    try (var stage = StagedLoad.open(db.dataSource(), T, List.of("id"))) {
      assertThat(List.of(readsScratch(owner), readsScratch(reader)))
          .as(stage.stageTable())
          .containsExactly("t|t", "f|f");
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aNewTableIsHiddenOnlyIfTheOwnerCanDumpIt(boolean ownerReads) {
    String owner = db.createRole();
    db.execute("ALTER DATABASE " + db.name() + " OWNER TO " + owner);
    if (ownerReads) {
      db.execute("ALTER DEFAULT PRIVILEGES IN SCHEMA public GRANT SELECT ON TABLES TO " + owner);
    }
    var report =
        asLarge(parallel(loader("id\n" + lines(1, 300, Integer::toString)))).into(T.create()).run();

    assertThat(report.plan().orElseThrow().connections() > 1).isEqualTo(ownerReads);
    db.execute("CREATE TABLE plain (id int)");
    assertThat(
            db.rows("SELECT DISTINCT relacl::text FROM pg_class WHERE relname IN ('t', 'plain')"))
        .hasSize(1);
  }

  private void assertHeldQuietly(DataSource source, String locks) {
    try (var stage = StagedLoad.open(source, T, List.of("id"))) {
      assertThat(db.value(IDLE_TRANSACTIONS)).isEqualTo("0");
      assertThat(db.value(ADVISORY_LOCKS)).isEqualTo(locks);
      sweep();
      db.execute("INSERT INTO " + stage.stageTable() + " VALUES (7, 1, 1)");
      assertThat(stage.publish(Map.of(1L, 1L)).loaded()).isEqualTo(1);
    }
    assertThat(List.of(db.value(SCRATCH), db.value(ADVISORY_LOCKS))).containsExactly("0", "0");
  }

  @Test
  void aStageIsHeldWithoutATransaction() {
    db.execute("CREATE TABLE t (id int)");
    assertHeldQuietly(db.dataSource(), "1");
  }

  @Test
  @Tag(PgBouncer.TAG)
  void aStageLeavesNoLockWithAPooler() throws Exception {
    db.execute("CREATE TABLE t (id int)");
    try (var bouncer = PgBouncer.start(db, 3)) {
      assertHeldQuietly(db.dataSourceVia(bouncer.port()), "0");
    }
  }

  @Test
  void aPoolGetsItsConnectionBackAsItWas() throws Exception {
    db.execute(
        "CREATE TABLE t (id int); ALTER DATABASE "
            + db.name()
            + " SET idle_session_timeout = '1h'");
    try (var pool = new HikariDataSource()) {
      pool.setDataSource(db.dataSource());
      pool.setMaximumPoolSize(1);
      StagedLoad.open(pool, T, List.of("id")).close();
      try (Connection connection = pool.getConnection();
          Statement sql = connection.createStatement();
          ResultSet timeout = sql.executeQuery("SHOW idle_session_timeout")) {
        timeout.next();
        assertThat(timeout.getString(1)).isEqualTo("1h");
      }
      assertThat(List.of(db.value(SCRATCH), db.value(ADVISORY_LOCKS))).containsExactly("0", "0");
    }
  }

  @Test
  void aSweepDropsOnlyWhatIsAbandoned() throws Exception {
    db.execute("CREATE TABLE t (id int)");
    List<String> comments =
        List.of(
            "Scratch table of a Sluice load. Safe to drop when none is running.",
            "Scratch table of a Sluice load. Safe to drop when none is running.",
            "Scratch table of a Sluice load. Safe to drop after 2001-01-01 00:00:00.000 UTC.",
            "Scratch table of a Sluice load. Safe to drop after 2999-01-01 00:00:00.000 UTC.",
            "Somebody else kept this.");
    for (int n = 0; n < comments.size(); n++) {
      db.execute(
          "CREATE TABLE sluice_scratch_%1$016x (); COMMENT ON TABLE sluice_scratch_%1$016x IS '%2$s'"
              .formatted(n, comments.get(n)));
    }
    try (Connection earlierVersion = holding("SELECT pg_advisory_xact_lock_shared(1)")) {
      sweep();
      earlierVersion.rollback();
    }
    assertThat(
            db.rows(
                "SELECT right(tablename, 1) FROM pg_tables WHERE tablename LIKE 'sluice_scratch%' ORDER BY 1"))
        .containsExactly("1", "3", "4");
  }

  @Test
  void rowsThatAreRelayedAsTextKeepTheirValues() {
    db.execute(
        """
        CREATE TABLE t (d float8, r real, p point, a inet[], i interval);
        ALTER DATABASE %1$s SET extra_float_digits = -3; ALTER DATABASE %1$s SET array_nulls = off;
        ALTER DATABASE %1$s SET IntervalStyle = sql_standard
        """
            .formatted(db.name()));
    String row =
        "0.1::float8 + 0.2, 1.2345678::real, point(pi(), 1), ARRAY[NULL::inet], make_interval(days => -1, hours => 2)";
    try (var stage = StagedLoad.open(db.dataSource(), T, List.of("d", "r", "p", "a", "i"))) {
      db.execute("INSERT INTO " + stage.stageTable() + " VALUES (" + row + ", 1, 1)");
      stage.publish(Map.of(1L, 1L));
    }
    assertThat(db.value("SELECT record_send(t) = record_send(ROW(" + row + ")) FROM t"))
        .isEqualTo("t");
  }
}
