package dev.sluice;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.internal.base.Message;
import dev.sluice.internal.db.Connector;
import dev.sluice.internal.report.Reports;
import dev.sluice.internal.table.Twin;
import dev.sluice.options.Method;
import dev.sluice.options.Mode;
import dev.sluice.options.OptionException;
import dev.sluice.options.Setting;
import dev.sluice.report.LoadPlan;
import dev.sluice.report.Trial;
import dev.sluice.report.Tuning;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;

class TuningTest extends LoadFixture {
  /** Too short for a second round, so each setting runs once. */
  private static final Duration BRIEFLY = Duration.ofMillis(1);

  private static final String NUMBERS = "id\n" + lines(10_001, 12_000, Integer::toString);
  private static final String OBJECTS =
      "SELECT count(*) FROM pg_class WHERE relname NOT LIKE 'pg\\_%'";

  private static List<Trial> survey(Tuning tuning) {
    return tuning.trials().stream().filter(trial -> !trial.isRecheck()).toList();
  }

  private static List<String> labels(Tuning tuning) {
    return survey(tuning).stream().map(Trial::label).toList();
  }

  @Test
  void measuresEveryCellOfAGridAndLeavesTheDatabaseAsItWas() {
    db.execute("CREATE TABLE t (id int, n serial); INSERT INTO t VALUES (1)");
    String before = db.value(OBJECTS);
    Tuning tuning =
        loader(NUMBERS)
            .workers(2)
            .tune(BRIEFLY, TuningGrid.empty().batchSizes(100, 1000, 100).queueLimits(1, 4));

    assertThat(labels(tuning))
        .containsExactly(
            "defaults",
            "--batch-size 100 --queue-limit 1",
            "--batch-size 100 --queue-limit 4",
            "--batch-size 1000 --queue-limit 1",
            "--batch-size 1000 --queue-limit 4");
    List<Trial> cells = survey(tuning).subList(1, 5);
    assertThat(cells).map(Trial::batches).containsExactly(20L, 20L, 2L, 2L);
    // A record has six bytes, and the reader and two workers each hold a batch too.
    assertThat(cells).map(Trial::heldBytes).containsExactly(2400L, 4200L, 24_000L, 42_000L);
    assertThat(tuning.best().flags()).as("one run proves nothing").isEmpty();
    assertThat(tuning.server()).contains("PostgreSQL", db.name());
    assertThat(db.value(OBJECTS)).isEqualTo(before);
    assertThat(db.value("SELECT count(*), max(last_value) FROM t, t_n_seq")).isEqualTo("1|1");
  }

  @Test
  void aSlowServerBlocksTheReaderUnlessTheQueueTakesTheWholeSample() {
    db.execute("CREATE TABLE t (id int CHECK (id % 500 <> 0 OR pg_sleep(0.01) IS NOT NULL))");
    Tuning tuning =
        loader(NUMBERS)
            .workers(1)
            .method(Method.INSERT)
            .tune(BRIEFLY, TuningGrid.empty().batchSizes(100).queueLimits(1, 100));
    assertThat(survey(tuning).get(1).readerBlocked())
        .isGreaterThan(survey(tuning).get(2).readerBlocked());
  }

  @Test
  void variesOnlyWhatThePlanCanUse() {
    db.execute("CREATE TABLE t (id int); CREATE TABLE numbered (id int, n serial)");
    Loader large = asLarge(loader(NUMBERS));
    assertThat(varied(large)).contains(Setting.WORKERS, Setting.METHOD);

    Loader limited = large.into(Table.named("numbered").where("id > 0"));
    assertThat(varied(limited))
        .contains(Setting.QUEUE_LIMIT)
        .doesNotContain(Setting.WORKERS, Setting.METHOD);
    List<Message> notes = new ArrayList<>();
    List<FlowChoice> both = TuningGrid.empty().methods(Method.values()).cells();
    assertThat(new TuningCandidates(limited, notes::add).among(both))
        .map(candidate -> candidate.choice().spelled())
        .containsExactly(Map.of(), Map.of(Setting.METHOD, "insert"));
    assertThat(notes).singleElement().asString().startsWith("COPY is left out");
  }

  private static List<Setting> varied(Loader loader) {
    return new TuningCandidates(loader, _ -> {})
        .nearDefaults(true).stream().flatMap(choice -> choice.values().keySet().stream()).toList();
  }

  @Test
  void anUpsertIsRehearsedOnAsManyConnectionsAsTheRealOne() {
    db.execute("CREATE TABLE t (id int PRIMARY KEY)");
    Loader upsert = asLarge(parallel(loader(NUMBERS))).into(T.mode(Mode.UPSERT));
    LoadPlan plan = upsert.dryRun().plan();
    try (var twin = Twin.of(upsert.connector(), "t")) {
      assertThat(new Rehearsal(upsert, twin).load(plan, 1000).plan().orElseThrow().connections())
          .isEqualTo(plan.connections())
          .isGreaterThan(1);
    }
  }

  @Test
  void saysWhenABatchEndsAtItsBytes() {
    db.execute("CREATE TABLE t (id int)");
    TuningGrid grid = TuningGrid.empty().batchBytes(4096).batchSizes(100, 1000);
    assertThat(loader(NUMBERS).tune(BRIEFLY, grid).notes())
        .filteredOn(note -> note.startsWith("Batches of"))
        .singleElement()
        .asString()
        .contains("1,000 rows", "4KB");
  }

  @Test
  void refusesABadValueOrTooManyBeforeItMeasures() {
    assertThatThrownBy(() -> loader(NUMBERS).tune(BRIEFLY, TuningGrid.empty().workers(2, 0)))
        .isInstanceOf(OptionException.class)
        .hasMessageContaining("workers");
    long[] many = LongStream.rangeClosed(1, 15).toArray();
    assertThatThrownBy(() -> TuningGrid.empty().workers(many).queueLimits(many))
        .hasMessageContaining("225");
  }

  @Test
  void aRoleThatMayOnlyInsertTunesOnATemporaryTable() {
    db.execute("CREATE TABLE t (id int PRIMARY KEY, n serial)");
    DataSource role = role("GRANT INSERT ON t TO %1$s");
    String before = db.value(OBJECTS);
    Tuning tuning = loader(role, text(NUMBERS)).tune(BRIEFLY, TuningGrid.empty().queueLimits(1));
    assertThat(tuning.sampleRows()).isEqualTo(2000);
    assertThat(tuning.notes()).anyMatch(note -> note.contains("temporary table"));
    assertThat(db.value(OBJECTS)).isEqualTo(before);

    db.execute("REVOKE TEMP ON DATABASE " + db.name() + " FROM PUBLIC");
    assertThatThrownBy(() -> loader(role, text(NUMBERS)).tune(BRIEFLY))
        .hasMessageContaining("TEMP on the database");
  }

  @Test
  void theTwinOfATableThatCannotBeReadIsWhatLikeWouldMake() {
    db.execute(
        """
        CREATE TABLE "t ON x" (id int GENERATED ALWAYS AS IDENTITY PRIMARY KEY, gone int, n serial,
          "a ?" varchar(9) COLLATE "C" NOT NULL DEFAULT '%s?' UNIQUE, doc jsonb CHECK (doc ? 'k'),
          twice int GENERATED ALWAYS AS (id * 2) STORED, during int4range, EXCLUDE USING gist (during WITH &&));
        ALTER TABLE "t ON x" DROP gone;
        CREATE UNIQUE INDEX ON "t ON x" (lower("a ?") DESC) WHERE n > 0
        """);
    DataSource writer = role("GRANT CREATE ON SCHEMA public TO %1$s");
    assertThat(definitionOfTwin(writer)).hasSize(11).isEqualTo(definitionOfTwin(db.dataSource()));
  }

  private List<String> definitionOfTwin(DataSource role) {
    try (var twin = Twin.of(new Connector(role, null), "\"t ON x\"")) {
      return db.rows(
          """
          SELECT regexp_replace(part, 'sluice_scratch_\\w+|INDEX \\S+', '', 'g') FROM (
            SELECT concat_ws(' ', attname, atttypid, atttypmod, attcollation, attnotnull, attidentity, attgenerated,
              (SELECT pg_get_expr(adbin, adrelid) FROM pg_attrdef WHERE (adrelid, adnum) = (attrelid, attnum)))
            FROM pg_attribute WHERE attrelid = '%1$s'::regclass AND attnum > 0
            UNION ALL SELECT pg_get_indexdef(indexrelid) FROM pg_index WHERE indrelid = '%1$s'::regclass
            UNION ALL SELECT pg_get_constraintdef(oid) FROM pg_constraint WHERE conrelid = '%1$s'::regclass AND contype = 'c'
          ) AS parts (part) ORDER BY 1
          """
              .formatted(twin.name()));
    }
  }

  @Test
  void aServerThatSlowsDownBetweenTheSeriesShowsNoGain() {
    List<Trial> trials =
        List.of(trial(false, 100.0), trial(false, 125.0), trial(true, 50.0), trial(true, 50.0));
    var tuning = new Reports.Tuning(null, "", 1, trials, trials.getFirst(), List.of());
    assertThat(trials).map(tuning::gain).containsExactly(1.0, 1.25, 1.0, 1.0);
  }

  @Test
  void aGainCountsOnlyIfItIsLargerThanTheRunsVary() {
    Trial usual = trial(true, 95.0, 100.0, 105.0);
    assertThat(Tuner.isClearlyFaster(trial(true, 106.0, 110.0, 115.0), usual)).isTrue();
    assertThat(Tuner.isClearlyFaster(trial(true, 90.0, 130.0, 150.0), usual)).isFalse();
    assertThat(Tuner.isClearlyFaster(trial(true, 200.0, 200.0), usual)).isFalse();
  }

  private static Trial trial(boolean recheck, Double... rates) {
    var batching = new Reports.Batching(1, 1, 1, 1);
    return new Reports.Trial(
        Map.of(), recheck, Method.COPY, batching, List.of(rates), 1, 1, BRIEFLY, BRIEFLY);
  }
}
