package dev.sluice;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import dev.sluice.report.FailureKind;
import dev.sluice.rows.RowMapping;
import dev.sluice.sink.BufferedDataSink;
import dev.sluice.sink.TransactionalWriter;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.AbstractDataSource;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.LazyConnectionDataSourceProxy;
import org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy;
import org.springframework.transaction.support.TransactionTemplate;

/** A transaction that a data source lends is the caller's; a pool's own habits are not. */
class CallersTransactionTest extends LoadFixture {
  private static final RowMapping<Integer> IDS =
      new RowMapping<>(List.of("id"), (id, row) -> row.addLong(id));

  private final HikariDataSource pool = new HikariDataSource();

  @BeforeEach
  void createTable() {
    db.execute("CREATE TABLE t (id int CHECK (id < 1000))");
    pool.setDataSource(db.dataSource());
  }

  @AfterEach
  void closePool() {
    pool.close();
  }

  private void inTransaction(boolean commits, Runnable work) {
    new TransactionTemplate(new DataSourceTransactionManager(pool))
        .executeWithoutResult(status -> {
          work.run();
          if (!commits) {
            status.setRollbackOnly();
          }
        });
  }

  private static void write(DataSource source, boolean eachBatch, int id) {
    TableWriter<Integer> writer = TableWriter.of(source, "t", IDS);
    BufferedDataSink.Builder<Integer> builder =
        eachBatch
            ? BufferedDataSink.builder(writer.committingEachBatch())
            : BufferedDataSink.transactional(writer.allOrNothing());
    try (var sink = builder.workers(2).build()) {
      sink.push(id);
      sink.commit();
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
  }

  @ParameterizedTest
  @CsvSource({"true,true", "true,false", "false,true", "false,false"})
  void springDecidesWhatIsCommitted(boolean commits, boolean writesFirst) {
    var lent = new TransactionAwareDataSourceProxy(pool);
    inTransaction(
        commits,
        () -> {
          if (writesFirst) {
            new JdbcTemplate(pool).update("INSERT INTO t VALUES (0)");
          }
          parallel(loader(lent, text("id\n1\n"))).run();
          assertThat(failure(loader(lent, text("id\n2\n1000\n"))).kind())
              .isEqualTo(FailureKind.BAD_ROW);
          write(lent, true, 3);
          write(lent, false, 4);
          assertThatThrownBy(() -> write(lent, false, 1000)).hasMessageContaining("t_id_check");
          assertThatThrownBy(() -> StagedLoad.open(lent, T, List.of("id")))
              .hasMessageContaining("inside the caller's");
          assertThat(rows()).isEmpty();
        });

    assertThat(String.join("", rows())).isEqualTo(!commits ? "" : writesFirst ? "0134" : "134");
    assertThat(pool.getHikariPoolMXBean().getActiveConnections()).isZero();
  }

  @Test
  void aPoolWithAutocommitOffIsCommitted() {
    pool.setAutoCommit(false);
    pool.setMaximumPoolSize(1);
    db.execute("CREATE SCHEMA app; CREATE TABLE app.t (id int)");
    pool.setConnectionInitSql("SET search_path = app");

    loader(pool, text("id\n1\n")).run();
    write(pool, true, 2);
    loader(new TransactionAwareDataSourceProxy(db.dataSource()), text("id\n3\n")).run();

    assertThat(db.rows("SELECT id FROM app.t UNION ALL SELECT -id FROM t"))
        .containsExactly("1", "2", "-3");
  }

  @Test
  void aConnectionOfItsOwnIsCommittedBesideASpringTransaction() {
    pool.setAutoCommit(false);

    inTransaction(
        false, () -> loader(new LazyConnectionDataSourceProxy(pool), text("id\n1\n")).run());

    assertThat(rows()).containsExactly("1");
  }

  /** As under JTA: the connection has run nothing yet, and refuses to commit. */
  @Test
  void anEnlistedConnectionIsNotCommitted() throws SQLException {
    try (Connection real = db.dataSource().getConnection()) {
      real.setAutoCommit(false);
      var first = new AtomicBoolean(true);
      var enlisted =
          new AbstractDataSource() {
            @Override
            public Connection getConnection() throws SQLException {
              return !first.getAndSet(false)
                  ? pool.getConnection()
                  : (Connection)
                      Proxy.newProxyInstance(
                          getClass().getClassLoader(),
                          new Class<?>[] {Connection.class},
                          (_, method, arguments) ->
                              switch (method.getName()) {
                                case "commit" ->
                                    throw new SQLException(
                                        "The connection is in a managed transaction.");
                                case "close" -> null;
                                default -> method.invoke(real, arguments);
                              });
            }

            @Override
            public Connection getConnection(String user, String password) throws SQLException {
              return getConnection();
            }
          };

      loader(enlisted, text("id\n1\n")).run();

      assertThat(rows()).isEmpty();
      real.commit();
    }
    assertThat(rows()).containsExactly("1");
  }

  @Test
  void twoLoadsCannotShareAConnectionAtOnce() throws Exception {
    try (Connection connection = holding("SELECT 1")) {
      TransactionalWriter<Integer> first = TableWriter.of(connection, "t", IDS).allOrNothing();
      first.write(List.of(1));

      assertThat(failure(Loader.using(connection).from(text("id\n2\n")).into(T)))
          .hasMessageContaining("Another load");
      first.commit();
      connection.commit();
    }
    assertThat(rows()).containsExactly("1");
  }
}
