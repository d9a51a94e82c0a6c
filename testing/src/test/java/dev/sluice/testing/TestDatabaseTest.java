package dev.sluice.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import java.sql.Connection;
import org.junit.jupiter.api.Test;

final class TestDatabaseTest {
  @Test
  void showsRowsAsTheServersText() {
    try (var database = TestDatabase.create()) {
      assertThat(
              database.rows(
                  "SELECT true, NULL, 1e30::float8, '\\x01'::bytea, '{\"a\":1}'::jsonb ? 'a',"
                      + " timestamptz '2024-01-01 12:00+02'"))
          .containsExactly("t|∅|1e+30|\\x01|t|2024-01-01 10:00:00+00");
      assertThatIllegalStateException()
          .isThrownBy(() -> database.value("VALUES (1), (2)"))
          .withMessageContaining("found 2");
    }
  }

  @Test
  void dropsItselfAndItsRolesDespiteOpenSessions() throws Exception {
    var database = TestDatabase.create();
    String role = database.createRole();
    database.execute("CREATE TABLE t (); ALTER TABLE t OWNER TO " + role);
    try (Connection session = database.dataSourceAs(role, role).getConnection();
        var other = TestDatabase.create()) {
      database.close();
      assertThat(session.isValid(0)).isFalse();
      assertThat(other.rows("SELECT datname FROM pg_database")).doesNotContain(database.name());
      assertThat(other.rows("SELECT rolname FROM pg_roles")).doesNotContain(role);
    }
  }
}
