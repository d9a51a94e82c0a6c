package dev.sluice;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.internal.report.Reports;
import dev.sluice.options.Commit;
import dev.sluice.options.Mode;
import dev.sluice.report.LoadReport;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The ledger: the same load goes on where it stopped, or says why it cannot. */
class ResumeTest extends LoadFixture {
  private static final String GOOD = "id\n" + lines(1, 1000, Integer::toString);
  private static final String BROKEN = GOOD.replace("\n777\n", "\nseven\n");

  @BeforeEach
  void createTable() {
    db.execute("CREATE TABLE t (id int)");
  }

  private Loader batches(String text) {
    return parallel(loader(Source.of(file("in.csv", text)))).commit(Commit.BATCH);
  }

  private String total() {
    return db.value("SELECT count(*) || ' of ' || count(DISTINCT id) FROM t");
  }

  @ParameterizedTest
  @EnumSource(Commit.class)
  void goesOnAfterTheBadRowIsMended(Commit second) {
    Table table = T.before("INSERT INTO t VALUES (0)");
    assertThat(failure(batches(BROKEN).into(table)))
        .hasMessageContainingAll("line 778", "750 rows are committed");
    assertThat(batches(GOOD).into(table).batchSize(7).workers(2).commit(second).run().counts())
        .isEqualTo(new Reports.Counts(250, 0, 0, 0, 750, 0, 0));
    assertThat(total()).isEqualTo("1001 of 1001");
    assertThat(db.rows("TABLE sluice_state.ledger")).isEmpty();
  }

  @Test
  void laterLinesKeepTheirNumbersAndTheRejectsAreComplete() throws IOException {
    Loader loader =
        lenient(
            batches(
                BROKEN.replace("\n5\n", "\nfive\n").replace("\n900\n", "\n\"nine\nhundred\"\n")));
    assertThat(failure(loader.maxErrors(1))).hasMessageContaining("line 778");
    assertThat(loader.run().counts()).isEqualTo(new Reports.Counts(248, 3, 0, 0, 749, 0, 0));
    assertThat(read("bad.csv")).isEqualTo("id\nfive\nseven\n\"nine\nhundred\"\n");
    assertThat(read("bad.csv.reasons.jsonl"))
        .contains("\"line\":6,", "\"line\":778,", "\"line\":901,")
        .hasLineCount(3);
  }

  @Test
  void aResumeLeavesAloneAnotherLoadsRejectsUnderTheSameName() throws IOException {
    failure(lenient(batches(GOOD + "\"unclosed")));
    lenient(loader("id\ntheirs\n")).run();
    lenient(batches(GOOD + "ours\n")).run();
    assertThat(read("bad.csv")).isEqualTo("id\ntheirs\n");
    assertThat(read("bad-2.csv")).isEqualTo("id\nours\n");
    assertThat(folder).isDirectoryNotContaining("glob:**.unfinished");
  }

  @Test
  void refusesWhenTheCommittedPartChanged() {
    failure(batches(BROKEN));
    for (String changed :
        List.of(
            GOOD.replace("\n12\n", "\n21\n"),
            GOOD.substring(0, 100),
            "id\n0\n" + GOOD.substring(3))) {
      assertThat(failure(batches(changed))).hasMessageContainingAll("has changed", "--restart");
    }
    assertThat(
            failure(batches(GOOD).from(Source.of(folder.resolve("in.csv")).and(text("id\n1\n")))))
        .hasMessageContaining("unfinished load");
    assertThat(total()).isEqualTo("750 of 750");
  }

  @ParameterizedTest
  @ValueSource(strings = {"TRUNCATE t", "DROP TABLE t; CREATE TABLE t (id int)"})
  void refusesWhenTheTableLostItsRows(String change) {
    failure(batches(BROKEN));
    db.execute(change);
    assertThat(failure(batches(GOOD))).hasMessageContainingAll("truncated", "--restart");
    assertThat(batches(GOOD).restart().run().loaded()).isEqualTo(1000);
  }

  @Test
  void aRewrittenTableCanBeVouchedFor() {
    failure(batches(BROKEN));
    db.execute("VACUUM FULL t");
    String message = failure(batches(GOOD)).getMessage();
    db.execute(message.substring(message.indexOf("UPDATE")));
    batches(GOOD).run();
    assertThat(total()).isEqualTo("1000 of 1000");
  }

  @ParameterizedTest
  @CsvSource({"END,APPEND", "BATCH,APPEND", "END,REPLACE"})
  void aLoadIdMakesARepeatANoOp(Commit commit, Mode mode) {
    Loader loader =
        lenient(batches(BROKEN))
            .commit(commit)
            .loadId("march")
            .into(T.mode(mode).after("INSERT INTO t VALUES (0)"));
    assertThat(loader.run().loaded()).isEqualTo(999);
    assertThat(loader.run().counts()).isEqualTo(new Reports.Counts(0, 0, 0, 0, 1000, 0, 0));
    assertThat(failure(loader.from(text(GOOD)))).hasMessageContaining("has changed");
    assertThat(total()).isEqualTo("1000 of 1000");
  }

  @Test
  void aLoadIdLetsAStreamResume() {
    String all = "id\n" + lines(1, 30_000, Integer::toString);
    failure(
        parallel(loader(stream(all.replace("\n20000\n", "\nx\n"))))
            .batchSize(999)
            .commit(Commit.BATCH)
            .loadId("feed"));
    loader(stream(all)).commit(Commit.BATCH).loadId("feed").run();
    assertThat(total()).isEqualTo("30000 of 30000");
  }

  @Test
  void resumesInsideAJsonArray() {
    String array = "[" + lines(1, 200, n -> "{\"id\":" + n + "},") + "{\"id\":\"x\"}]";
    failure(batches(array));
    batches(array.replace("\"x\"", "201")).run();
    assertThat(total()).isEqualTo("201 of 201");
  }

  @Test
  void anEndlessStreamCommitsAsItGoesAndKeepsASecondRunOut() throws Exception {
    var pipe = java.nio.channels.Pipe.open();
    Loader loader =
        loader(Source.of(Channels.newInputStream(pipe.source()), "tail"))
            .commit(Commit.BATCH)
            .loadId("feed")
            .flushInterval(Duration.ofMillis(10));
    CompletableFuture<LoadReport> load = inBackground(loader::run);
    try (OutputStream out = Channels.newOutputStream(pipe.sink())) {
      out.write("id\n1\n2".getBytes(UTF_8));
      awaitTrue("count(*) = 1 FROM t");
      assertThat(failure(loader.from(text("id\n1\n")))).hasMessageContaining("running elsewhere");
      out.write("2\n".getBytes(UTF_8));
      awaitTrue("count(*) = 2 FROM t");
    }
    assertThat(load.get().loaded()).isEqualTo(2);
    assertThat(rows()).containsExactly("1", "22");
  }

  @ParameterizedTest
  @ValueSource(strings = {"1\n", "id\n1\n", "id\n12345678\n", "id\n123456789\n"})
  void aSlowStreamsFirstRowIsCommittedHoweverShort(String first) throws Exception {
    var pipe = java.nio.channels.Pipe.open();
    Loader loader =
        loader(Source.of(Channels.newInputStream(pipe.source()), "tail"))
            .commit(Commit.BATCH)
            .flushInterval(Duration.ofMillis(10));
    CompletableFuture<LoadReport> load = inBackground(loader::run);
    try (OutputStream out = Channels.newOutputStream(pipe.sink())) {
      out.write(first.getBytes(UTF_8));
      awaitTrue("count(*) = 1 FROM t");
    }
    assertThat(load.get().loaded()).isEqualTo(1);
  }

  @Test
  void resumesFromEntriesInFormatOne() {
    failure(batches("id\nx\n").loadId("old"));
    db.execute(
        """
        INSERT INTO t VALUES (1), (2);
        INSERT INTO sluice_state.ledger (load, entry, format, kind, run, target, inputs, storage, spans, counts, rejects)
        VALUES ('%s', 1, 1, 'batch', 'an earlier run', '"public"."t"', '{}', '{}', '{0,0,4,2,2,%s}', '{2,0,0,0,0,0,0}', '{}')
        """
            .formatted(
                UUID.nameUUIDFromBytes("\"public\".\"t\"\nid old".getBytes(UTF_8)),
                Long.toString(crc("id\n1\n2\n"))));
    batches("id\n1\n2\n3\n").loadId("old").run();
    assertThat(rows()).containsExactly("1", "2", "3");
    db.execute("UPDATE sluice_state.ledger SET format = 3");
    assertThat(failure(batches(GOOD).loadId("old"))).hasMessageContaining("newer Sluice");
  }

  private static long crc(String text) {
    var crc = new CRC32C();
    crc.update(text.getBytes(UTF_8));
    return crc.getValue();
  }
}
