package dev.sluice;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.options.Commit;
import dev.sluice.report.LoadException;
import java.io.IOException;
import java.io.PipedInputStream;
import java.io.PipedOutputStream;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A value is read the same way whatever the workers, batch sizes, timing and resumes. */
class SettledConventionsTest extends LoadFixture {
  /** Longer than the opening sample, and says nothing. */
  private static final String SILENT = "0;7\n".repeat(20_000);

  private List<String> amounts() {
    return db.rows("SELECT n FROM t WHERE id > 0 ORDER BY id");
  }

  @Test
  void aLaterFileDecidesWithAValueFarFromItsStart() {
    db.execute("CREATE TABLE t (id int, n numeric)");
    loader(text("id;n\n1;1.234\n").and(text("id;n\n" + SILENT + "2;1.234,50\n"))).run();
    assertThat(amounts()).containsExactly("1234", "1234.50");
  }

  @Test
  void anEarlierStreamDecidesForALaterOne() {
    db.execute("CREATE TABLE t (id int, n numeric)");
    loader(stream("id;n\n" + SILENT + "1;0,5\n").and(stream("id;n\n2;1.234\n"))).run();
    assertThat(amounts()).containsExactly("0.5", "1234");
  }

  @ParameterizedTest
  @ValueSource(strings = {"file", "stream", "json"})
  void aResumedLoadLearnsFromItsCommittedPart(String kind) {
    db.execute("CREATE TABLE t (id int CONSTRAINT stop CHECK (id < 2), n numeric)");
    String csv = "id;n\n" + SILENT + "1;1.234,50\n" + SILENT + "2;1.234\n";
    String json =
        "["
            + csv.substring(5)
                .strip()
                .replaceAll("(.*);(.*)", "{\"id\":$1,\"n\":\"$2\"}")
                .replace('\n', ',')
            + "]";
    Supplier<Source> source =
        () ->
            kind.equals("file")
                ? Source.of(file("in.csv", csv))
                : stream(kind.equals("json") ? json : csv);
    UnaryOperator<Loader> resumable = l -> l.commit(Commit.BATCH).batchSize(7000).loadId("a");
    assertThat(failure(resumable.apply(loader(source.get())))).hasMessageContaining("stop");
    db.execute("ALTER TABLE t DROP CONSTRAINT stop");
    resumable.apply(loader(source.get())).run();
    assertThat(amounts()).containsExactly("1234.50", "1234");
    assertThat(db.value("SELECT count(*) FROM t")).isEqualTo("40002");
  }

  @ParameterizedTest
  @ValueSource(ints = {500, 100_000})
  void aStreamIsReadAheadPastTheBatch(int batchSize) {
    db.execute("CREATE TABLE t (id int, n numeric)");
    String text = "id;n\n" + SILENT + "1;1.234\n" + SILENT + "2;0,5\n";
    loader(stream(text)).batchSize(batchSize).run();
    assertThat(amounts()).containsExactly("1234", "0.5");
  }

  @Test
  void aRejectedRecordOfAStreamIsEvidenceToo() {
    db.execute("CREATE TABLE t (id int, note text, n numeric)");
    String silent = "0;x;7\n".repeat(20_000);
    String text = "id;note;n\n" + silent + "one;\0;0,5\n" + silent + "1;x;1.234\n";
    lenient(loader(stream(text))).batchSize(1000).workers(1).run();
    assertThat(amounts()).containsExactly("1234");
  }

  @Test
  void aSlowStreamsRowWaitsForTheValueThatExplainsIt() throws IOException {
    db.execute("CREATE TABLE t (id int, n numeric)");
    var out = new PipedOutputStream();
    Source source = Source.of(new PipedInputStream(out), "pipe");
    var load = inBackground(loader(source).commit(Commit.BATCH).batchSize(1)::run);
    try (out) {
      out.write("id;n\n0;7\n1;1.234\n".getBytes(UTF_8));
      out.flush();
      awaitTrue("count(*) = 1 FROM t");
      out.write("2;0,5\n".getBytes(UTF_8));
      out.flush();
      awaitTrue("count(*) = 3 FROM t");
    }
    load.join();
    assertThat(amounts()).containsExactly("1234", "0.5");
  }

  @Test
  void aGuessThatAStreamContradictsStopsEvenALenientLoad() {
    db.execute("CREATE TABLE t (id int, n numeric)");
    Loader soon = loader(stream("id;n\n1;1.234\n2;0,5\n")).flushInterval(Duration.ofSeconds(1));
    assertThat(failure(lenient(soon))).hasMessageContainingAll("line 3", "--decimal ,");
    String far = "id;n\n" + SILENT + "1;1.234\n" + SILENT.repeat(14) + "2;0,5\n";
    assertThat(failure(lenient(loader(stream(far))))).hasMessageContaining("--decimal ,");
    assertThat(rows()).isEmpty();
  }

  @Test
  void randomInputsLoadAlikeUnderAnyFlow() {
    db.execute("CREATE TABLE t (id int, n numeric, i int, day date)");
    var random = new Random(1);
    for (int round = 0; round < 8; round++) {
      List<String> texts = List.of(randomText(random), randomText(random));
      boolean streamed = round % 2 == 0;
      assertThat(outcome(texts, streamed, loader -> loader.workers(4).batchSize(300)))
          .as("round %s", round)
          .isEqualTo(outcome(texts, streamed, loader -> loader.workers(1)));
    }
  }

  private static String randomText(Random random) {
    var text = new StringBuilder("id;n;i;day\n" + "0;7;7;2024-01-01\n".repeat(4000));
    for (int id = 1; id < 6; id++) {
      text.append("0;7;7;\n".repeat(random.nextInt(400)))
          .append(
              String.join(
                  ";",
                  pick(random, "1", "2", "bad"),
                  pick(random, "1.234", "1.234", "1,234", "0,5", "0.5"),
                  pick(random, "7", "1.000", "2,0"),
                  pick(random, "04/03/2024", "25/03/2024", "03/25/2024")))
          .append('\n');
    }
    return text.toString();
  }

  private List<String> outcome(List<String> texts, boolean streamed, UnaryOperator<Loader> flow) {
    db.execute("TRUNCATE t");
    Source source =
        texts.stream().map(text -> streamed ? stream(text) : text(text)).reduce(Source::and).get();
    try {
      flow.apply(loader(source)).maxErrors(Loader.UNLIMITED).onReject(reject -> {}).run();
      return db.rows("SELECT * FROM t WHERE id > 0 ORDER BY t");
    } catch (LoadException e) {
      assertThat(e).hasMessageContaining("nothing in the input says which");
      return List.of("stopped");
    }
  }
}
