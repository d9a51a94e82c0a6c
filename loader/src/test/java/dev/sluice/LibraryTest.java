package dev.sluice;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import dev.sluice.options.Commit;
import dev.sluice.options.Mode;
import dev.sluice.options.OptionException;
import dev.sluice.report.LoadReport;
import dev.sluice.report.Reject;
import dev.sluice.sink.BufferedDataSink;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What a program that embeds the loader relies on. */
class LibraryTest extends LoadFixture {
  private static final String NUMBERS = "id\n" + lines(1, 3000, Integer::toString);

  @BeforeEach
  void createTable() {
    db.execute("CREATE TABLE t (id int PRIMARY KEY)");
  }

  private static String show(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet row = statement.executeQuery(sql)) {
      row.next();
      return row.getString(1);
    }
  }

  @Test
  void joinsTheCallersTransactionAndLeavesItAsItWas() throws SQLException {
    String settings =
        "SELECT concat_ws(' ', current_setting('lock_timeout'), current_setting('TimeZone'), current_setting('work_mem'), current_setting('client_min_messages'))";
    try (Connection connection =
        holding("INSERT INTO t VALUES (0); SET LOCAL lock_timeout = '7s'")) {
      String before = show(connection, settings);
      Loader loader = Loader.using(connection).into(T);
      assertThat(failure(loader.from(text(NUMBERS + "0\n")))).hasMessageContaining("line 3,002");
      loader.from(text(NUMBERS).timeZone("Asia/Tokyo")).into(T.mode(Mode.UPSERT)).run();
      assertThatThrownBy(loader.from(text(NUMBERS)).commit(Commit.BATCH)::run)
          .isInstanceOf(OptionException.class);
      assertThat(show(connection, settings)).isEqualTo(before);
      assertThat(show(connection, "SELECT count(*) FROM t")).isEqualTo("3001");
      assertThat(rows()).isEmpty();
      connection.commit();
    }
    assertThat(rows()).hasSize(3001);
  }

  @Test
  void commitsOnAConnectionInAutocommit() throws SQLException {
    try (Connection connection = db.dataSource().getConnection()) {
      Loader.using(connection).from(text(NUMBERS)).into(T).run();
      assertThat(connection.getAutoCommit()).isTrue();
      assertThat(rows()).hasSize(3000);
    }
  }

  @ParameterizedTest
  @EnumSource(Commit.class)
  void leavesTheCallersPoolOpenAndCleanAndNoThreadBehind(Commit commit) throws Exception {
    try (var pool = new HikariDataSource()) {
      pool.setDataSource(db.dataSource());
      pool.setMaximumPoolSize(2);
      pool.setTransactionIsolation("TRANSACTION_SERIALIZABLE");
      Set<Thread> before = Thread.getAllStackTraces().keySet();
      failure(parallel(loader(pool, text("id\nx\n" + NUMBERS))).commit(commit));
      parallel(loader(pool, stream(NUMBERS))).commit(commit).run();
      assertThat(Thread.getAllStackTraces().keySet())
          .filteredOn(thread -> !before.contains(thread))
          .noneMatch(thread -> thread.getName().startsWith("sluice"));
      assertThat(pool.getHikariPoolMXBean().getActiveConnections()).isZero();
      try (Connection connection = pool.getConnection()) {
        assertThat(show(connection, "SELECT count(*) || current_setting('lock_timeout') FROM t"))
            .isEqualTo("30000");
      }
    }
  }

  @Test
  void aListenerGetsEachRejectOnceAndNoFileIsWritten() {
    List<Reject> rejects = new ArrayList<>();
    LoadReport report =
        parallel(loader(NUMBERS + "x\n1\n")).maxErrors(5).onReject(rejects::add).run();
    assertThat(rejects).extracting(Reject::line).containsExactly(3002L, 3003L);
    assertThat(report.rejects().files()).isEmpty();
  }

  @Test
  void readsLinesAndRowsForAPipeline() throws InterruptedException {
    List<String> seen = new ArrayList<>();
    try (var sink = BufferedDataSink.<String>builder(seen::addAll).build()) {
      text("a,\"b\r\n\nc").lines().into(sink);
      text("id;name\n1;\"x;y\"\n2;\n")
          .rows()
          .map(row -> row.line() + row.get("name").orElse("null"))
          .into(sink);
      text("{\"a\":1}\n{\"b\":[2]}\n").rows().map(row -> row.get("b").orElse("none")).into(sink);
      assertThatThrownBy(() -> text("a,b\n1\n").rows().map(Row::toString).into(sink))
          .hasMessageContaining("line 2");
    }
    assertThat(seen).containsExactly("a,\"b", "", "c", "2x;y", "3null", "none", "[2]");
  }

  @Test
  void theRateLimitHoldsTheReaderBack() {
    LoadReport report = loader(NUMBERS).maxRowsPerSecond(10_000).run();
    assertThat(report.plan().orElseThrow().batching().batchSize()).isEqualTo(500);
    assertThat(report.timing().throttled()).isPositive();
  }
}
