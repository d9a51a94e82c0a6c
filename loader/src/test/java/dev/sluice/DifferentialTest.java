package dev.sluice;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.options.Method;
import dev.sluice.report.LoadReport;
import java.io.ByteArrayInputStream;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.postgresql.PGConnection;

/**
 * Holds every encoder, by both methods, to the verdict and stored text of the server's own text
 * COPY.
 */
class DifferentialTest extends LoadFixture {
  @BeforeEach
  void createTypes() {
    db.execute(
        Spellings.TYPES + "; ALTER DATABASE " + db.name() + " SET timezone = 'Europe/Berlin'");
  }

  @ParameterizedTest
  @MethodSource("dev.sluice.Spellings#all")
  void storesWhatTheServerWould(Spellings spellings) throws Exception {
    var random = new Random(Long.getLong("sluice.seed", 7));
    List<String> plain = Stream.generate(() -> spellings.plain().apply(random)).limit(150).toList();
    List<String> odd =
        Stream.concat(
                spellings.odd().stream(), Stream.generate(() -> spellings.mutant(random)).limit(80))
            .toList();
    List<String> values = Stream.concat(plain.stream(), odd.stream()).toList();
    db.execute("CREATE TABLE t (id int, v " + spellings.type() + "); CREATE TABLE oracle (LIKE t)");
    List<Integer> valid = copyEachAsText(values);
    List<String> expected = db.rows("SELECT * FROM oracle ORDER BY id");
    List<Integer> all = IntStream.range(0, values.size()).boxed().toList();
    assertThat(valid).containsAll(all.subList(0, plain.size()));

    for (Method method : Method.values()) {
      LoadReport report =
          reload(loader(csv(values, all.subList(0, plain.size())).strict()).method(method));
      assertThat(stored()).isEqualTo(expected.subList(0, plain.size()));
      if (spellings.hasEncoder()) {
        assertThat(report.traffic().textBatches()).as("text batches of plain values").isZero();
      }
      // One record to a batch, so that no odd value takes its neighbours off the binary path.
      for (int batchSize : List.of(1, 64)) {
        Loader loader =
            loader(csv(values, all).strict()).method(method).workers(1).batchSize(batchSize);
        report = reload(loader.maxErrors(Loader.UNLIMITED).onReject(reject -> {}));
        assertThat(stored()).as("%s in batches of %d", method, batchSize).isEqualTo(expected);
        assertThat(report.rejected()).isEqualTo(values.size() - valid.size());
      }
    }
    // Detection may read more spellings, but must not change one that the server reads.
    if (!spellings.type().matches("date|timestamp.*")) {
      reload(loader(csv(values, valid).decimal('.')).workers(1).batchSize(1));
      assertThat(stored()).isEqualTo(expected);
    }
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

  private LoadReport reload(Loader loader) {
    db.execute("TRUNCATE t");
    return loader.run();
  }

  private List<String> stored() {
    return db.rows("SELECT * FROM t ORDER BY id");
  }

  private Source csv(List<String> values, List<Integer> chosen) {
    return text(
        "id,v\n"
            + chosen.stream()
                .map(id -> id + ",\"" + values.get(id).replace("\"", "\"\"") + "\"\n")
                .collect(joining()));
  }

  private List<Integer> copyEachAsText(List<String> values) throws Exception {
    List<Integer> valid = new ArrayList<>();
    try (Connection connection =
        holding("SET timezone = 'Europe/Berlin'; SET synchronous_commit = off")) {
      connection.setAutoCommit(true);
      for (int id = 0; id < values.size(); id++) {
        String line =
            id
                + "\t"
                + values
                    .get(id)
                    .replace("\\", "\\\\")
                    .replace("\t", "\\t")
                    .replace("\n", "\\n")
                    .replace("\r", "\\r");
        try {
          connection
              .unwrap(PGConnection.class)
              .getCopyAPI()
              .copyIn("COPY oracle FROM STDIN", new ByteArrayInputStream(line.getBytes(UTF_8)));
          valid.add(id);
        } catch (SQLException e) {
          assertThat(e.getSQLState()).matches("2[23]...|54000|42601");
        }
      }
    }
    return valid;
  }
}
