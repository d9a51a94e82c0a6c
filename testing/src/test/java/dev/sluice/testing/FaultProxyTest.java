package dev.sluice.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.testing.FaultProxy.Action;
import dev.sluice.testing.FaultProxy.Step;
import java.net.SocketTimeoutException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyIn;
import org.postgresql.ds.PGSimpleDataSource;
import org.postgresql.jdbc.PreferQueryMode;

final class FaultProxyTest {
  private final TestDatabase database = TestDatabase.create();

  @BeforeEach
  void createTable() {
    database.execute("CREATE TABLE t (n int)");
  }

  @AfterEach
  void dropDatabase() {
    database.close();
  }

  @ParameterizedTest
  @CsvSource({
    "MID_COPY, 5, SIMPLE, 0, 2",
    "MID_COPY, 5, EXTENDED, 10, 2",
    "BEFORE_COMMIT, 8, SIMPLE, 0, 7",
    "BEFORE_COMMIT, 8, EXTENDED, 10, 7",
    "AFTER_COMMIT, 8, SIMPLE, 10, 8",
    "AFTER_COMMIT, 8, EXTENDED, 0, 8"
  })
  void cutsOnceAtTheChosenStep(
      Step step, int occurrence, PreferQueryMode mode, int delayMillis, int committed)
      throws Exception {
    try (var proxy = new FaultProxy(database, Duration.ofMillis(delayMillis))) {
      var source = (PGSimpleDataSource) database.dataSourceVia(proxy.port());
      source.setPreferQueryMode(mode);
      source.setPrepareThreshold(1);
      CountDownLatch fired = proxy.arm(step, occurrence, Action.CUT);
      try (Connection connection = source.getConnection()) {
        assertThatThrownBy(() -> commitPairs(connection, 10)).isInstanceOf(SQLException.class);
      }
      fired.await();
      assertThat(pairs()).isEqualTo(committed);

      try (Connection connection = source.getConnection()) {
        commitPairs(connection, 10);
      }
      assertThat(pairs()).isEqualTo(committed + 10);
    }
  }

  @Test
  void runsTheActionWhileTheReplyIsWithheld() throws Exception {
    try (var proxy = new FaultProxy(database);
        Connection connection = connect(proxy)) {
      var seen = new AtomicReference<Integer>();
      proxy.arm(Step.AFTER_COMMIT, 1, () -> seen.set(pairs()));
      assertThatThrownBy(() -> commitPairs(connection, 1)).isInstanceOf(SQLException.class);
      assertThat(seen).hasValue(1);
    }
  }

  @Test
  void reportsAFailedActionOnClose() throws Exception {
    var proxy = new FaultProxy(database);
    proxy.arm(Step.MID_COPY, 1, () -> database.execute("nonsense"));
    try (Connection connection = connect(proxy)) {
      assertThatThrownBy(() -> commitPairs(connection, 1)).isInstanceOf(SQLException.class);
    }
    assertThatThrownBy(proxy::close).rootCause().hasMessageContaining("nonsense");
  }

  @Test
  void stallsOnlyTheConnectionThatItStrikes() throws Exception {
    CompletableFuture<Void> stuck;
    try (var proxy = new FaultProxy(database);
        Connection other = connect(proxy)) {
      CountDownLatch fired = proxy.arm(Step.BEFORE_COMMIT, 1, Action.STALL);
      stuck =
          CompletableFuture.runAsync(() ->
              assertThatThrownBy(() -> commitPairs(connect(proxy), 1))
                  .isInstanceOf(SQLException.class));
      fired.await();
      commitPairs(other, 1);
      assertThat(stuck).isNotDone();
    }
    stuck.join();
    assertThat(pairs()).isOne();
  }

  @Test
  void stallsOldAndNewConnections() throws Exception {
    try (var proxy = new FaultProxy(database);
        Connection old = connect(proxy)) {
      proxy.stallEverything();
      old.setNetworkTimeout(Runnable::run, 100);
      assertThatThrownBy(() -> commitPairs(old, 1))
          .hasRootCauseInstanceOf(SocketTimeoutException.class);

      var source = (PGSimpleDataSource) database.dataSourceVia(proxy.port());
      source.setSocketTimeout(1);
      assertThatThrownBy(source::getConnection)
          .hasRootCauseInstanceOf(SocketTimeoutException.class);
    }
  }

  @Test
  void cutsEveryConnectionAtAStatementAfterACopy() throws Exception {
    try (var proxy = new FaultProxy(database);
        Connection idle = connect(proxy);
        Connection busy = connect(proxy)) {
      // After the first COPY come COMMIT, BEGIN, COPY and COMMIT.
      proxy.armAfterCopy(4, proxy::cutEverything);
      assertThatThrownBy(() -> commitPairs(busy, 3)).isInstanceOf(SQLException.class);
      assertThat(pairs()).isOne();
      assertThat(proxy.statementsAfterCopy()).isEqualTo(4);
      assertThat(proxy.count(Step.MID_COPY)).isEqualTo(4);
      assertThat(idle.isValid(0)).isFalse();
      assertThatThrownBy(() -> connect(proxy)).isInstanceOf(SQLException.class);
    }
  }

  private Connection connect(FaultProxy proxy) throws SQLException {
    return database.dataSourceVia(proxy.port()).getConnection();
  }

  private int pairs() {
    return Integer.parseInt(database.value("SELECT count(*) / 2 FROM t"));
  }

  /** Each transaction sends two rows, in a CopyData message each. */
  private static void commitPairs(Connection connection, int transactions) throws SQLException {
    byte[] row = "1\n".getBytes(UTF_8);
    connection.setAutoCommit(false);
    for (int i = 0; i < transactions; i++) {
      CopyIn copy = connection.unwrap(PGConnection.class).getCopyAPI().copyIn("COPY t FROM STDIN");
      copy.writeToCopy(row, 0, row.length);
      copy.writeToCopy(row, 0, row.length);
      copy.endCopy();
      connection.commit();
    }
  }
}
