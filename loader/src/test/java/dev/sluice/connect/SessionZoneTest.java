package dev.sluice.connect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.testing.PgBouncer;
import dev.sluice.testing.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.SimpleTimeZone;
import java.util.TimeZone;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

/** Sessions have psql's time zone, in a JVM whose own zone no server knows. */
@Isolated
final class SessionZoneTest {
  private final TimeZone original = TimeZone.getDefault();
  private final TestDatabase database = TestDatabase.create();

  @BeforeEach
  void setZones() {
    database.execute("ALTER DATABASE " + database.name() + " SET timezone = 'Asia/Tokyo'");
    TimeZone.setDefault(new SimpleTimeZone(0, "Nowhere/Known"));
  }

  @AfterEach
  void restore() {
    TimeZone.setDefault(original);
    database.close();
  }

  @Test
  void takesTheDatabasesZone() throws Exception {
    assertThat(zone(database.uri(), Map.of())).isEqualTo("Asia/Tokyo database");
    assertThat(TimeZone.getDefault().getID()).isEqualTo("Nowhere/Known");
  }

  @Test
  void takesTheZoneOfTheEnvironment() throws Exception {
    assertThat(zone(database.uri(), Map.of("PGTZ", "Europe/Oslo")))
        .isEqualTo("Europe/Oslo session");
    assertThat(zone(database.uri(), Map.of("PGOPTIONS", "-c timezone=America/Lima")))
        .isEqualTo("America/Lima session");
    assertThatThrownBy(() -> zone(database.uri(), Map.of("PGTZ", "Mars/Base")))
        .hasMessageContaining("Mars/Base");
  }

  @Test
  void leavesLongOptionsAndTheWordTimeZoneAlone() throws Exception {
    String value = "é".repeat(4500);
    var environment = Map.of("PGAPPNAME", "TimeZone", "PGOPTIONS", "-c my.value=" + value);
    String sql = "SELECT current_setting('application_name') || current_setting('my.value')";
    assertThat(query(database.uri(), environment, sql)).isEqualTo("TimeZone" + value);
  }

  @Test
  @Tag(PgBouncer.TAG)
  void doesNotInheritAZoneFromPgBouncersLastClient() throws Exception {
    try (var bouncer = PgBouncer.start(database, 1)) {
      String uri = database.uriVia(bouncer.port());
      assertThat(zone(uri, Map.of())).startsWith("Asia/Tokyo");
      assertThat(zone(uri, Map.of("PGTZ", "Europe/Oslo"))).startsWith("Europe/Oslo");
      assertThat(zone(uri, Map.of())).startsWith("Asia/Tokyo");
    }
  }

  private static String zone(String db, Map<String, String> environment) throws SQLException {
    return query(
        db,
        environment,
        "SELECT setting || ' ' || source FROM pg_settings WHERE name = 'TimeZone'");
  }

  private static String query(String db, Map<String, String> environment, String sql)
      throws SQLException {
    try (Connection connection =
            ConnectionSettings.resolve(db, environment).dataSource().getConnection();
        var rows = connection.createStatement().executeQuery(sql)) {
      rows.next();
      return rows.getString(1);
    }
  }
}
