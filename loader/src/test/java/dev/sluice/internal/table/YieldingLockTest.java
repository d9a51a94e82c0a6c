package dev.sluice.internal.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.zaxxer.hikari.HikariDataSource;
import dev.sluice.internal.catalog.Catalog;
import dev.sluice.internal.catalog.TableContext;
import dev.sluice.internal.db.Connector;
import dev.sluice.internal.db.DbError;
import dev.sluice.internal.db.Session;
import dev.sluice.internal.db.Sessions;
import dev.sluice.internal.db.Timeouts;
import dev.sluice.internal.mapping.TableSettings;
import dev.sluice.testing.FaultProxy;
import dev.sluice.testing.PgBouncer;
import dev.sluice.testing.PrivateServer;
import dev.sluice.testing.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.postgresql.copy.CopyIn;

/** The exclusive lock of an automatic deferral, at each moment at which another may want it. */
class YieldingLockTest {
  private static final String WATCHER =
      "FROM pg_stat_activity WHERE datname = current_database() AND query LIKE '%bool_or(granted%' AND pid <> pg_backend_pid()";

  private final Deque<AutoCloseable> opened = new ArrayDeque<>();
  private TestDatabase db;
  private Session session;

  @BeforeEach
  void createTables() {
    use(TestDatabase.create());
  }

  private void use(TestDatabase database) {
    db = closedLater(database);
    db.execute(
        """
        CREATE TABLE p (id int PRIMARY KEY); INSERT INTO p VALUES (1);
        CREATE TABLE t (id serial PRIMARY KEY, n int GENERATED ALWAYS AS IDENTITY (START 10 INCREMENT 5 CACHE 20), p int REFERENCES p)
        """);
  }

  @AfterEach
  void closeAll() throws Exception {
    for (AutoCloseable resource : opened) {
      resource.close();
    }
  }

  private <R extends AutoCloseable> R closedLater(R resource) {
    opened.push(resource);
    return resource;
  }

  private Deferral choose(DataSource dataSource) {
    var sessions = new Sessions(new Connector(dataSource, null), Timeouts.DEFAULT, notice -> {});
    session = closedLater(closedLater(sessions).begin());
    TableContext context = TableContext.find(session, "t");
    return Deferral.choose(
        session,
        context,
        Catalog.lockAndRead(session, context, ""),
        new TableSettings(),
        new Deferral.Size(true, 1),
        false,
        null,
        notice -> {});
  }

  private Deferral begin(DataSource dataSource) {
    Deferral deferral = choose(dataSource);
    assertThat(deferral.isExclusive()).isTrue();
    session.execute("SAVEPOINT merge");
    deferral.begin(session);
    return deferral;
  }

  private Deferral begin() {
    return begin(db.dataSource());
  }

  private static CompletableFuture<Void> inBackground(Runnable work) {
    return CompletableFuture.runAsync(work, task -> new Thread(task).start());
  }

  private static void assertGivesWay(String reason, Runnable work) {
    DbError error = catchThrowableOfType(DbError.class, work::run);
    assertThat(error).hasMessageContaining(reason).matches(Deferral::gaveWay);
  }

  private void assertLoadsThePlainWay() {
    session.attempt(error -> false, () -> session.execute("INSERT INTO t (p) VALUES (1)"));
    session.execute("SELECT pg_sleep(0.15)");
    session.commit();
    assertThat(db.rows("TABLE t")).containsExactly("1|10|1");
    assertThat(db.value("SELECT count(*) FROM pg_index WHERE indrelid = 't'::regclass"))
        .isEqualTo("1");
  }

  private Connection holding(String sql) throws SQLException {
    Connection connection = closedLater(db.dataSource().getConnection());
    connection.setAutoCommit(false);
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
    return connection;
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "TABLE t",
        "DELETE FROM t",
        "ANALYZE t",
        "SELECT pg_relation_size('t_pkey')",
        "SELECT pg_sequence_last_value('t_id_seq')"
      })
  void anIdleHolderLetsOthersInAndCannotCommit(String other) {
    Deferral deferral = begin();
    session.execute("INSERT INTO t (p) VALUES (1), (1)");
    deferral.finish(session, phase -> {});
    db.execute(other);
    assertGivesWay("Another session needs public.t", session::commit);
    session.execute("ROLLBACK TO merge");
    assertLoadsThePlainWay();
  }

  @Test
  void aReaderOfOnePartitionIsLetIn() {
    db.execute(
        """
        DROP TABLE t; CREATE TABLE t (id serial PRIMARY KEY) PARTITION BY LIST (id);
        CREATE TABLE t1 PARTITION OF t DEFAULT
        """);
    begin();
    session.execute("INSERT INTO t DEFAULT VALUES");
    db.execute("TABLE t1");
    assertGivesWay("Another session needs public.t", session::commit);
    session.undoAll();
    assertThat(session.number("SELECT nextval('t_id_seq')")).isEqualTo(1);
  }

  @Test
  void aCopyThatWaitsForItsInputLetsOthersIn() {
    begin();
    CopyIn copy = session.startCopy("COPY t (p) FROM STDIN");
    db.execute("TABLE t");
    assertGivesWay("Another session needs", () -> session.call(connection -> copy.endCopy()));
    session.undoAll();
    assertLoadsThePlainWay();
  }

  @Test
  void aRunningStatementIsCancelled() {
    begin();
    var reader =
        inBackground(() -> {
          db.await(
              "EXISTS (SELECT FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'PgSleep')");
          db.execute("TABLE t");
        });
    assertGivesWay("Another session needs", () -> session.execute("SELECT pg_sleep(600)"));
    reader.join();
    session.execute("ROLLBACK TO merge");
    assertLoadsThePlainWay();
  }

  @Test
  void aRollbackOfItsOwnLeavesNoInterruptionBehind() {
    begin();
    db.execute("TABLE t");
    session.execute("ROLLBACK TO merge");
    db.await("NOT EXISTS (SELECT " + WATCHER + ")");
    assertLoadsThePlainWay();
  }

  @Test
  void whoeverWouldWaitForACopyTooWaits() {
    Deferral deferral = begin();
    var other = inBackground(() -> db.execute("CREATE INDEX ON t (p)"));
    db.await("EXISTS (SELECT FROM pg_locks WHERE relation = 't'::regclass AND NOT granted)");
    String now = db.value("SELECT now()");
    db.await("EXISTS (SELECT " + WATCHER + " AND query_start > '" + now + "' AND state = 'idle')");
    session.execute("INSERT INTO t (p) VALUES (1)");
    deferral.finish(session, phase -> {});
    session.commit();
    other.join();
    db.await("NOT EXISTS (SELECT " + WATCHER + ")");
    assertThat(db.value("SELECT nextval('t_id_seq'), count(*) FROM t")).isEqualTo("2|1");
  }

  @Test
  void theHolderDoesNotWaitForALockedParent() throws SQLException {
    Deferral deferral = begin();
    session.execute("INSERT INTO t (p) VALUES (1)");
    holding("SELECT FROM p FOR UPDATE");
    assertThat(catchThrowableOfType(DbError.class, () -> deferral.finish(session, phase -> {})))
        .matches(DbError::isLockConflict);
  }

  @Test
  void choosingLocksNothingAndBeginningLooksAgain() throws SQLException {
    Deferral deferral = choose(db.dataSource());
    Connection reader = holding("TABLE t");
    assertGivesWay("is using", () -> deferral.begin(session));
    reader.rollback();
    db.execute("COMMENT ON INDEX t_pkey IS 'new'");
    assertGivesWay("has changed", () -> deferral.begin(session));
  }

  @Test
  void losingTheWatcherIsGivingWay() {
    begin();
    db.execute("SELECT pg_terminate_backend(pid) " + WATCHER);
    db.execute("TABLE t");
    assertGivesWay("No second connection", () -> session.execute("SELECT"));
    session.undoAll();
    assertLoadsThePlainWay();
  }

  private HikariDataSource pool(int size) {
    var pool = closedLater(new HikariDataSource());
    pool.setDataSource(db.dataSource());
    pool.setMaximumPoolSize(size);
    pool.setAutoCommit(false);
    return pool;
  }

  @Test
  void aFullPoolMeansNoLock() {
    assertGivesWay("No second connection", () -> begin(pool(1)));
    assertLoadsThePlainWay();
  }

  @Test
  void theWatcherHoldsNoTransactionAndIsGoneWithTheSession() {
    HikariDataSource pool = pool(2);
    begin(pool);
    db.await("EXISTS (SELECT " + WATCHER + " AND state = 'idle')");
    session.close();
    assertThat(pool.getHikariPoolMXBean().getActiveConnections()).isZero();
  }

  @Test
  @Tag(PgBouncer.TAG)
  void aFullPoolerMeansNoLock() throws Exception {
    int port = closedLater(PgBouncer.start(db, 1)).port();
    assertGivesWay("No second connection", () -> begin(db.dataSourceVia(port)));
    assertLoadsThePlainWay();
  }

  @Test
  @Tag(PgBouncer.TAG)
  void givesWayThroughAPooler() throws Exception {
    begin(db.dataSourceVia(closedLater(PgBouncer.start(db, 2)).port()));
    var reader = inBackground(() -> db.execute("TABLE t"));
    assertGivesWay("Another session needs", () -> session.execute("SELECT pg_sleep(600)"));
    reader.join();
    session.undoAll();
    assertLoadsThePlainWay();
  }

  @Test
  void aStandbyRulesTheLockOutAndCannotWatchIt() throws Exception {
    PrivateServer primary = closedLater(PrivateServer.start());
    use(TestDatabase.create(primary));
    var proxy = closedLater(new FaultProxy(db));
    Deferral before = choose(db.dataSourceVia(proxy.port()));
    proxy.redirectTo(closedLater(primary.startStandby()).address());
    assertGivesWay("No second connection", () -> before.begin(session));
    session.close();
    db.await("EXISTS (TABLE pg_stat_replication)");
    assertThat(choose(db.dataSource()).describe())
        .isEqualTo("1 foreign key checked after the rows");
  }
}
