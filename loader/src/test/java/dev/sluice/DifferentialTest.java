package dev.sluice;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.report.LoadReport;
import java.time.LocalDateTime;
import java.util.List;
import java.util.function.IntFunction;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Holds every encoder, by both methods, to the verdict and stored text of the server's own text
 * COPY.
 */
class DifferentialTest extends DifferentialFixture {
  @BeforeEach
  void createTypes() {
    db.execute(
        Spellings.TYPES + "; ALTER DATABASE " + db.name() + " SET timezone = 'Europe/Berlin'");
  }

  @ParameterizedTest
  @MethodSource("dev.sluice.Spellings#all")
  void storesWhatTheServerWould(Spellings spellings) throws Exception {
    if (spellings.type().matches("citext|hstore|ltree")) {
      db.execute("CREATE EXTENSION " + spellings.type());
    }
    assertStoresWhatTheServerWould(spellings);
  }

  @ParameterizedTest
  @ValueSource(strings = {"postgres", "sql_standard"})
  void readsIntervalsAsTheServerDoesInAnyStyle(String style) throws Exception {
    db.execute("ALTER DATABASE " + db.name() + " SET IntervalStyle = " + style);
    for (String modifier : List.of("", "(2)", " year", " day to hour", " minute to second")) {
      assertAcceptsOnlyWhatTheServerReadsAlike(
          new Spellings("interval" + modifier, Spellings::interval, List.of()), "interval_recv");
    }
  }

  @Test
  void readsAddressesAndZonedTimesAsTheServerDoes() throws Exception {
    for (Spellings spellings : Spellings.all()) {
      if (spellings.type().matches("inet|cidr|macaddr8?|timetz")) {
        assertAcceptsOnlyWhatTheServerReadsAlike(spellings, spellings.type() + "_recv");
      }
    }
  }

  @Test
  void aTypeThatOnlyHasAKnownNameGoesAsText() {
    db.execute(
        """
        CREATE TYPE citext;
        CREATE FUNCTION citextin(cstring) RETURNS citext STRICT LANGUAGE internal AS 'byteain';
        CREATE FUNCTION citextout(citext) RETURNS cstring STRICT LANGUAGE internal AS 'byteaout';
        CREATE FUNCTION citextrecv(internal) RETURNS citext STRICT LANGUAGE internal AS 'bytearecv';
        CREATE TYPE citext (INPUT = citextin, OUTPUT = citextout, RECEIVE = citextrecv);
        CREATE TABLE t (id int, v citext)
        """);
    loader("id,v\n1,\\x41\n").run();
    assertThat(db.rows("TABLE t")).containsExactly("1|\\x41");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Europe/Berlin",
        "America/St_Johns",
        "Australia/Lord_Howe",
        "Africa/Monrovia",
        "UTC+3"
      })
  void readsWallClockTimesInTheServersZone(String zone) {
    db.execute(
        "ALTER DATABASE "
            + db.name()
            + " SET timezone = '"
            + zone
            + "'; CREATE TABLE t (written text, at timestamptz)");
    // Every quarter hour of a year with changes, and hours across the decades.
    IntFunction<LocalDateTime> time =
        n ->
            n <= 36_000
                ? LocalDateTime.of(2024, 1, 1, 0, 0).plusMinutes(15L * n)
                : LocalDateTime.of(1973, 1, 1, 0, 7).plusHours(3L * (n - 36_000));
    LoadReport report =
        loader("written,at\n" + lines(1, 250_000, n -> time.apply(n) + "," + time.apply(n))).run();
    assertThat(report.traffic().textBatches()).isZero();
    assertThat(
            db.value(
                "SELECT count(*) FROM t WHERE at <> written::timestamp AT TIME ZONE '"
                    + zone
                    + "'"))
        .isEqualTo("0");
  }
}
