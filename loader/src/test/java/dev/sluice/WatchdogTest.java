package dev.sluice;

import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import dev.sluice.connect.ConnectionSettings;
import dev.sluice.testing.FaultProxy;
import dev.sluice.testing.PgBouncer;
import dev.sluice.testing.PrivateServer;
import dev.sluice.testing.TestDatabase;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import javax.sql.DataSource;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.ThrowingSupplier;

/** A statement that outlasts the silence timeout, where no session can be had to ask about it. */
class WatchdogTest extends LoadFixture {
  private static final String SLOW = "CREATE TABLE t (id int CHECK (pg_sleep(2) IS NOT NULL))";

  private final AtomicInteger asked = new AtomicInteger();

  @BeforeEach
  void createTable() {
    db.execute(SLOW);
  }

  private Loader impatient(DataSource dataSource) {
    return loader(dataSource, text("id\n1\n")).silenceTimeout(Duration.ofMillis(1500));
  }

  private DataSource firstAndThen(
      ThrowingSupplier<Connection> first, ThrowingSupplier<Connection> later) {
    return (DataSource)
        Proxy.newProxyInstance(
            getClass().getClassLoader(),
            new Class<?>[] {DataSource.class},
            (proxy, method, arguments) -> (asked.getAndIncrement() == 0 ? first : later).get());
  }

  private HikariDataSource poolOfOne(DataSource dataSource) {
    var pool = new HikariDataSource();
    pool.setDataSource(dataSource);
    pool.setMaximumPoolSize(1);
    return pool;
  }

  @Test
  void aFullPoolIsNoSignOfADeadServer() {
    try (HikariDataSource pool =
        poolOfOne(ConnectionSettings.resolve(db.uri(), Map.of()).dataSource())) {
      assertThat(impatient(pool).run().loaded()).isEqualTo(1);
    }
  }

  @Test
  @Tag(PgBouncer.TAG)
  void norIsAFullPooler() throws IOException {
    try (var pooler = PgBouncer.start(db, 1)) {
      assertThat(impatient(db.dataSourceVia(pooler.port())).run().loaded()).isEqualTo(1);
    }
  }

  @Test
  void norIsALoginThatIsRefusedSinceTheStart() {
    DataSource refused = db.dataSourceAs("no_such_role", "expired");
    DataSource expiring = firstAndThen(db.dataSource()::getConnection, refused::getConnection);
    assertThat(impatient(expiring).run().loaded()).isEqualTo(1);
    assertThat(asked).hasValueGreaterThan(1);
  }

  @Test
  void aFullPoolDoesNotHideASilentServer() throws IOException {
    var proxy = new FaultProxy(db);
    // The proxy closes first, or the pool would wait for its next connection.
    try (HikariDataSource pool = poolOfOne(db.dataSourceVia(proxy.port()));
        proxy) {
      assertGivesUp(impatient(pool), proxy::stallEverything);
    }
  }

  @Test
  void anotherServerSaysNothingAboutTheSession() throws IOException {
    try (var other = PrivateServer.start();
        var elsewhere = TestDatabase.create(other);
        var proxy = new FaultProxy(db)) {
      DataSource twoHosts =
          firstAndThen(db.dataSource()::getConnection, elsewhere.dataSource()::getConnection);
      assertThat(impatient(twoHosts).run().loaded()).isEqualTo(1);
      assertThat(asked.getAndSet(0)).isGreaterThan(1);

      DataSource failover =
          firstAndThen(
              db.dataSourceVia(proxy.port())::getConnection,
              elsewhere.dataSourceVia(proxy.port())::getConnection);
      assertGivesUp(impatient(failover), () -> proxy.redirectTo(other.address()));
    }
  }

  private void assertGivesUp(Loader loader, Runnable fault) {
    db.execute("DROP TABLE t;" + SLOW.replace("2", "600"));
    var load = inBackground(() -> failure(loader));
    db.await(
        "EXISTS (SELECT FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'PgSleep')");
    fault.run();
    assertThat(load.join()).hasMessageContaining("has not answered");
  }
}
