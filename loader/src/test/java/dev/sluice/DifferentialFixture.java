package dev.sluice;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.internal.base.Bytes;
import dev.sluice.internal.value.Encoder;
import dev.sluice.internal.value.Encoders;
import dev.sluice.internal.value.PgType;
import dev.sluice.internal.value.ZoneOffsets;
import dev.sluice.options.Method;
import dev.sluice.report.LoadReport;
import java.io.ByteArrayInputStream;
import java.io.StringReader;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyManager;

/** Holds encoders to the verdict and stored text of the server's own text input. */
abstract class DifferentialFixture extends LoadFixture {
  /** Loads plain and odd values by both methods. */
  void assertStoresWhatTheServerWould(Spellings spellings) throws Exception {
    var random = new Random(Long.getLong("sluice.seed", 7));
    List<String> plain = Stream.generate(() -> spellings.plain().apply(random)).limit(150).toList();
    List<String> odd =
        Stream.concat(
                spellings.odd().stream(), Stream.generate(() -> spellings.mutant(random)).limit(80))
            .toList();
    List<String> values = Stream.concat(plain.stream(), odd.stream()).toList();
    createTables(spellings);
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

  /**
   * Gives an encoder thousands of damaged values. The server must take each that it accepts, and
   * store the same from text as from binary.
   */
  void assertAcceptsOnlyWhatTheServerReadsAlike(Spellings spellings, String receiver)
      throws Exception {
    createTables(spellings);
    String modifier =
        "SELECT atttypmod FROM pg_attribute WHERE attrelid = 't'::regclass AND attnum = 2";
    var type =
        new PgType(
            PgType.TEXT.names(),
            PgType.TEXT.oids(),
            receiver,
            Integer.parseInt(db.value(modifier)),
            'U',
            List.of(),
            null);
    Encoder encoder = Objects.requireNonNull(Encoders.of(type, ZoneOffsets.UTC));
    var random = new Random(Long.getLong("sluice.seed", 7));
    var text = new StringBuilder();
    var binary = Bytes.of("PGCOPY\n");
    binary.put(0xFF);
    binary.put("\r\n" + "\0".repeat(9));
    int tries = Integer.getInteger("sluice.mutants", 10_000);
    int accepted = 0;
    for (int id = 0; id < tries; id++) {
      String value = spellings.plain().apply(random);
      for (int changes = id % 4; changes > 0 && !value.isEmpty(); changes--) {
        value = Spellings.mutant(value, random);
      }
      // What follows a value in its buffer must not matter.
      Bytes field = Bytes.of(value + spellings.plain().apply(random).substring(id % 2));
      int mark = binary.size();
      binary.putShort(2);
      binary.putIntField(id);
      if (encoder.encode(field.array(), 0, value.length(), binary)) {
        text.append(id).append('\t').append(value).append('\n');
        accepted++;
      } else {
        binary.truncate(mark);
      }
    }
    assertThat(accepted).isGreaterThan(tries / 4);
    try (Connection connection = db.dataSource().getConnection()) {
      CopyManager copy = connection.unwrap(PGConnection.class).getCopyAPI();
      copy.copyIn("COPY oracle FROM STDIN", new StringReader(text.toString()));
      copy.copyIn(
          "COPY t FROM STDIN BINARY", new ByteArrayInputStream(binary.array(), 0, binary.size()));
    }
    assertThat(
            db.rows(
                "SELECT * FROM t FULL JOIN oracle o USING (id) WHERE t.v::text IS DISTINCT FROM o.v::text"))
        .isEmpty();
  }

  private void createTables(Spellings spellings) {
    db.execute(
        "DROP TABLE IF EXISTS t, oracle; CREATE TABLE t (id int, v "
            + spellings.type()
            + "); CREATE TABLE oracle (LIKE t)");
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
          assertThat(e.getSQLState()).matches("2[23]...|54000|42601|XX000");
        }
      }
    }
    return valid;
  }
}
