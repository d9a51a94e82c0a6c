package dev.sluice.testing;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag(PgBouncer.TAG)
final class PgBouncerTest {
  @Test
  void clientsShareOneServerSession() throws Exception {
    try (var database = TestDatabase.create();
        var bouncer = PgBouncer.start(database, 1);
        var first = database.dataSourceVia(bouncer.port()).getConnection();
        var second = database.dataSourceVia(bouncer.port()).getConnection()) {
      database.execute("CREATE TABLE t (pid int DEFAULT pg_backend_pid())");
      first.createStatement().execute("INSERT INTO t DEFAULT VALUES");
      second.createStatement().execute("INSERT INTO t DEFAULT VALUES");
      assertThat(database.value("SELECT count(*), count(DISTINCT pid) FROM t")).isEqualTo("2|1");
    }
  }
}
