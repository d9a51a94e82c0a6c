package dev.sluice.internal.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.connect.ConnectionSettings;
import dev.sluice.internal.base.Failure;
import dev.sluice.internal.db.Connector;
import dev.sluice.internal.db.Session;
import dev.sluice.internal.db.Sessions;
import dev.sluice.internal.db.Timeouts;
import dev.sluice.options.Wording;
import dev.sluice.testing.PgBouncer;
import dev.sluice.testing.PrivateServer;
import dev.sluice.testing.TestDatabase;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
final class TimeSettingsTest {
  private static final TimeSettings UNKNOWN = new TimeSettings("UTC", false, null);

  private final TestDatabase db = TestDatabase.create();
  private final Sessions sessions = sessions(db.dataSource());

  @AfterAll
  void close() {
    sessions.close();
    db.close();
  }

  private static Sessions sessions(DataSource source) {
    return new Sessions(new Connector(source, null), Timeouts.DEFAULT, notice -> {});
  }

  private static String zone(DataSource source) {
    try (Sessions sessions = sessions(source);
        Session session = sessions.begin()) {
      TimeSettings time = TimeSettings.resolve(session, null, null);
      session.set(time.asSettings(null));
      assertThat(TimeSettings.resolve(session, null, null)).isEqualTo(time);
      return time.zoneKnown() ? time.zone() : "unknown";
    }
  }

  private static DataSource likePsql(String uri) {
    return ConnectionSettings.resolve(uri, Map.of()).dataSource();
  }

  @Test
  void theServersZoneIsKnownForSureOrNotAtAll() throws Exception {
    try (var server =
        PrivateServer.start("timezone = 'Asia/Tokyo'", "log_timezone = 'Asia/Tokyo'")) {
      TestDatabase own = TestDatabase.create(server);
      String role = own.createRole();
      assertThat(zone(own.dataSource())).isEqualTo("Asia/Tokyo");
      assertThat(zone(own.dataSourceAs(role, role))).isEqualTo("unknown");

      own.execute("ALTER SYSTEM SET timezone = 'America/Lima'");
      assertThat(zone(own.dataSource())).isEqualTo("unknown");
      assertThat(zone(likePsql(own.uri()))).isEqualTo("Asia/Tokyo");

      own.execute("ALTER ROLE " + role + " SET timezone = 'Europe/Oslo'");
      assertThat(zone(own.dataSourceAs(role, role))).isEqualTo("Europe/Oslo");
    }
  }

  @Test
  @Tag(PgBouncer.TAG)
  void aPoolerShowsTheServersZone() throws Exception {
    try (var server = PrivateServer.start("timezone = 'Pacific/Chatham'")) {
      TestDatabase own = TestDatabase.create(server);
      try (var bouncer = PgBouncer.start(own, 1)) {
        assertThat(zone(own.dataSourceVia(bouncer.port()))).isEqualTo("Pacific/Chatham");
        assertThat(zone(likePsql(own.uriVia(bouncer.port())))).isEqualTo("Pacific/Chatham");
      }
    }
  }

  private boolean stops(String setup, Map<String, String> assignments, List<String> filters) {
    try (Session session = sessions.begin()) {
      session.execute(setup);
      TableInfo table = Catalog.read(session, TableContext.find(session, "t"));
      UNKNOWN.requireKnownFor(session, table, Set.of("given"), assignments, filters, false);
      return false;
    } catch (Failure stop) {
      assertThat(stop.wayOut().in(Wording.FLAGS)).contains("--timezone");
      return true;
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          true  | c timestamp DEFAULT now()
          true  | c timestamp(3) DEFAULT CURRENT_TIMESTAMP(3)
          true  | c timestamp DEFAULT LOCALTIMESTAMP
          true  | c date DEFAULT CURRENT_DATE
          true  | c date DEFAULT clock_timestamp()
          true  | c timetz DEFAULT now()
          true  | c text DEFAULT to_char(now(), 'YYYY')
          true  | c int DEFAULT extract(year FROM now())
          true  | c timestamptz DEFAULT timezone('utc', now())
          true  | c timestamptz DEFAULT date_trunc('day', now())
          true  | c timestamptz DEFAULT now() + '30 days'
          true  | c timestamp DEFAULT instant()
          true  | c date DEFAULT today()
          true  | c stamp
          false | given timestamp DEFAULT now()
          false | c timestamptz DEFAULT now()
          false | c timestamptz(0) DEFAULT CURRENT_TIMESTAMP
          false | c timestamptz DEFAULT clock_timestamp() + '2 hours'
          false | c timestamptz DEFAULT '2024-01-01 12:00'
          false | c timestamptz DEFAULT 'infinity'
          false | c timestamptz DEFAULT to_timestamp(0)
          false | c timestamptz DEFAULT instant()
          false | c timestamptz[] DEFAULT '{}'
          false | c tstzrange DEFAULT tstzrange(now(), NULL)
          false | c timestamp DEFAULT (now() AT TIME ZONE 'utc')
          false | c timestamp DEFAULT timezone('utc', now())
          false | c date DEFAULT (now() AT TIME ZONE 'utc')::date
          false | c bigint DEFAULT extract(epoch FROM now()) * 1000
          false | c float8 DEFAULT date_part('epoch', now())
          false | c text DEFAULT 'today'
          false | c text DEFAULT 'now() or current_date', d serial, e uuid DEFAULT gen_random_uuid()
          false | c timestamp DEFAULT '2024-01-01', d timestamptz
          """)
  void defaults(boolean stops, String columns) {
    String setup =
        """
        CREATE FUNCTION instant() RETURNS timestamptz LANGUAGE sql AS 'SELECT now()';
        CREATE FUNCTION today() RETURNS date LANGUAGE plpgsql AS 'BEGIN RETURN now(); END';
        CREATE DOMAIN stamp AS timestamp DEFAULT now(); CREATE TABLE t (%s)
        """;
    assertThat(stops(setup.formatted(columns), Map.of(), List.of())).isEqualTo(stops);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          true  | wall  | now()
          true  | wall  | at
          true  | day   | at::date
          true  | day   | 'today'
          true  | at    | wall
          true  | at    | '2024-01-01'
          true  | at    | to_timestamp(note, 'YYYY')
          true  | note  | note::timestamptz::text
          true  |       | at > '2024-01-01'
          true  |       | wall < now()
          true  |       | day = current_date
          true  |       | age(day) > '1 year'
          false | at    | now()
          false | at    | coalesce(at, NOW())
          false | at    | to_timestamp(n / 1000.0)
          false | at    | wall AT TIME ZONE 'Asia/Tokyo'
          false | at    | note::timestamp at time zone 'UTC'
          false | wall  | at AT TIME ZONE 'UTC'
          false | note  | upper(note) -- as of now()
          false | note  | 'at'
          false |       | at > now() - interval '2 hours' AND n > 0
          false |       | at IS NOT NULL AND at >= '2024-01-01 00:00+00'
          false |       | day > '2024-01-01'
          """)
  void expressions(boolean stops, String column, String sql) {
    assertThat(
            stops(
                "CREATE TABLE t (at timestamptz, wall timestamp, day date, note text, n bigint)",
                column == null ? Map.of() : Map.of(column, sql),
                column == null ? List.of(sql) : List.of()))
        .isEqualTo(stops);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          true  | INSERT | BEGIN NEW.wall := now();
          true  | INSERT | BEGIN IF NEW.wall IS NULL THEN NEW.wall = NEW.at; END IF;
          true  | INSERT | BEGIN NEW.note := current_date;
          true  | INSERT | BEGIN NEW.at := NEW.wall;
          true  | INSERT | DECLARE v timestamp := now(); BEGIN NEW.wall := v;
          true  | INSERT | BEGIN INSERT INTO local_log VALUES (now());
          true  | INSERT | BEGIN INSERT INTO public.stamped_log (n) VALUES (1);
          true  | INSERT | BEGIN INSERT INTO log (note) VALUES (to_char(now(), 'DD'));
          false | UPDATE | BEGIN NEW.wall := now();
          false | INSERT | BEGIN NEW.at := now();
          false | INSERT | BEGIN NEW.at = coalesce(NEW.at, now()); NEW.note := lower(NEW.note); /* no current_date; */
          false | INSERT | DECLARE v timestamptz := now(); BEGIN NEW.at := v;
          false | INSERT | BEGIN INSERT INTO log (at, note) VALUES (now(), NEW.note);
          """)
  void triggers(boolean stops, String event, String body) {
    String setup =
        """
        CREATE TABLE t (at timestamptz, wall timestamp, note text); CREATE TABLE log (at timestamptz, note text);
        CREATE TABLE local_log (at timestamp); CREATE TABLE stamped_log (n int, at timestamp DEFAULT now());
        CREATE FUNCTION f() RETURNS trigger LANGUAGE plpgsql AS $$ %s RETURN NEW; END $$;
        CREATE TRIGGER fills BEFORE %s ON t FOR EACH ROW EXECUTE FUNCTION f()
        """;
    assertThat(stops(setup.formatted(body, event), Map.of(), List.of())).isEqualTo(stops);
  }

  @Test
  void theDefaultsBeneathAView() {
    assertThat(
            stops(
                "CREATE TABLE base (given int, at timestamp DEFAULT now()); CREATE VIEW t AS SELECT given FROM base",
                Map.of(),
                List.of()))
        .isTrue();
  }
}
