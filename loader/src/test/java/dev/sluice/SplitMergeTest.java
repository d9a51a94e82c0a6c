package dev.sluice;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.options.Mode;
import dev.sluice.report.LoadReport;
import dev.sluice.testing.FaultProxy;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Upserts and skip-existing loads on several connections. */
class SplitMergeTest extends LoadFixture {
  private static final Table UPSERT = T.mode(Mode.UPSERT);
  private static final int SPREAD = 1009;

  private static int connections(LoadReport report) {
    return report.plan().orElseThrow().connections();
  }

  static Stream<Arguments> keys() {
    Map<String, IntFunction<String>> spellings =
        Map.of(
            "bigint", n -> Integer.toString(SPREAD * n - 9000),
            "text", n -> "é" + n,
            "uuid", n -> new UUID(n, 7).toString(),
            "timestamptz", n -> Instant.ofEpochSecond(86_399L * n).toString());
    return Stream.of(Mode.UPSERT, Mode.SKIP_EXISTING)
        .flatMap(mode ->
            new TreeMap<>(spellings)
                .entrySet().stream()
                    .map(type -> Arguments.of(mode, type.getKey(), type.getValue())));
  }

  @ParameterizedTest(name = "{0} by {1}")
  @MethodSource("keys")
  void matchesTheModel(Mode mode, String type, IntFunction<String> spelling) {
    db.execute(
        "CREATE TABLE t (k " + type + " PRIMARY KEY, id int, v int, kept text DEFAULT 'new')");
    Map<Integer, Integer> before = new HashMap<>();
    for (int key = 0; key < 300; key += 2) {
      before.put(key, 0);
    }
    loader(
            text(
                "k,id,v,kept\n"
                    + lines(0, 149, n -> spelling.apply(2 * n) + "," + 2 * n + ",0,old")))
        .run();
    Map<Integer, Integer> model = new HashMap<>(before);
    var random = new Random(1);
    var input = new StringBuilder("v,k,id\n\n");
    for (int row = 0; row < 1000; row++) {
      int key = random.nextInt(400);
      int value = random.nextInt(3);
      // A space sends its batch as text, in which a key must still find the same connection.
      input
          .append(row % 170 == 0 ? " " : "")
          .append(value + "," + spelling.apply(key) + "," + key + "\n");
      model.merge(key, value, (old, next) -> mode == Mode.UPSERT ? next : old);
    }

    LoadReport report = parallel(loader(input.toString())).into(T.mode(mode)).run();

    assertThat(connections(report)).isEqualTo(3);
    assertThat(db.rows("SELECT id, v, kept FROM t"))
        .containsExactlyInAnyOrderElementsOf(
            model.keySet().stream()
                .map(
                    key -> key + "|" + model.get(key) + (before.containsKey(key) ? "|old" : "|new"))
                .toList());
    assertThat(db.value("SELECT count(DISTINCT xmin::text) FROM t WHERE kept = 'new'"))
        .isEqualTo("3");
    assertThat(report.read()).isEqualTo(1001);
    assertThat(report.counts().inserted()).isEqualTo(model.size() - before.size());
    assertThat(report.counts().updated())
        .isEqualTo(before.keySet().stream().filter(key -> model.get(key) != 0).count());
  }

  @Test
  void keysMeetWhateverTheOrderOfEachFilesColumns() {
    db.execute("CREATE TABLE t (a text, b text, v int, PRIMARY KEY (a, b))");
    Source both =
        text("a,b,v\n" + lines(1, 200, n -> n + ",x,1"))
            .and(text("v,b,a\n" + lines(1, 200, n -> "2,x," + n)));

    assertThat(connections(parallel(loader(both)).into(UPSERT).run())).isEqualTo(3);
    assertThat(db.rows("SELECT v, count(*) FROM t GROUP BY v")).containsExactly("2|200");
  }

  /**
   * The last row changes nothing, so no lock would show that it met the first on another
   * connection.
   */
  @ParameterizedTest
  @CsvSource({
    "uuid, a0eebc999c0b4ef8bb6d6bb9bd380a11, {a0eebc999c0b4ef8bb6d6bb9bd380a11}",
    "numeric, 1.5, 1.50",
    "char(4), ab, 'ab '",
    "varchar(2), ab, 'ab '",
    "timestamp(0), 2024-01-01 10:00:00, 2024-01-01 10:00:00.2",
    "text COLLATE nocase, ab, AB"
  })
  void aKeyWithTwoSpellingsTakesOneConnection(String type, String one, String other) {
    db.execute(
        "CREATE COLLATION nocase (provider = icu, locale = 'und-u-ks-level2', deterministic = false)");
    db.execute(
        "CREATE TABLE t (k "
            + type
            + " PRIMARY KEY, v int); INSERT INTO t VALUES ('"
            + one
            + "', 0)");

    LoadReport report =
        parallel(loader("k,v\n" + one + ",1\n" + other + ",0\n")).into(UPSERT).run();

    assertThat(connections(report)).isEqualTo(1);
    assertThat(db.rows("SELECT v FROM t")).containsExactly("0");
  }

  @Test
  void aUniqueValueMayPassFromOneKeyToAnother() {
    db.execute(
        "CREATE TABLE t (k int PRIMARY KEY, tag int UNIQUE); INSERT INTO t SELECT n * "
            + SPREAD
            + ", n FROM generate_series(1, 20) n");

    parallel(loader("k,tag\n" + lines(1, 20, n -> n * SPREAD + "," + (n - 1)))).into(UPSERT).run();

    assertThat(db.value("SELECT count(*) FROM t WHERE tag = k / " + SPREAD + " - 1"))
        .isEqualTo("20");
  }

  @ParameterizedTest
  @ValueSource(strings = {"7,x,1", "7,-1,1", "7,0,2", "7,3,1", "7,0", ",0,1"})
  void aBadRowIsNamedAndNothingIsLoaded(String bad) {
    db.execute(
        "CREATE TABLE p (id int PRIMARY KEY); INSERT INTO p VALUES (1);"
            + " CREATE TABLE t (k int PRIMARY KEY, tag int UNIQUE CHECK (tag >= 0), p int REFERENCES p)");
    String input = "k,tag,p\n" + lines(1, 200, n -> n == 150 ? bad : n * SPREAD + "," + n + ",1");

    assertThat(failure(parallel(loader(input)).into(UPSERT)))
        .hasMessageContaining("line 151")
        .hasMessageContaining("Nothing was loaded");
    assertThat(rows()).isEmpty();
  }

  @Test
  void aCommitWhoseAnswerIsLostIsFoundOut() throws Exception {
    db.execute("CREATE TABLE t (k int PRIMARY KEY, v int)");
    try (var proxy = new FaultProxy(db)) {
      CountDownLatch struck = proxy.arm(FaultProxy.Step.AFTER_COMMIT, 1, FaultProxy.Action.CUT);
      Source source = text("k,v\n" + lines(1, 200, n -> n * SPREAD + ",1"));

      LoadReport report =
          parallel(loader(db.dataSourceVia(proxy.port()), source)).into(UPSERT).run();

      assertThat(struck.await(1, TimeUnit.MINUTES)).isTrue();
      assertThat(report.loaded()).isEqualTo(200);
    }
    assertThat(rows()).hasSize(200);
  }

  @Test
  void aFirstCommitThatIsCutOffLoadsNothing() throws Exception {
    db.execute("CREATE TABLE t (k int PRIMARY KEY, v int)");
    try (var proxy = new FaultProxy(db)) {
      proxy.arm(FaultProxy.Step.BEFORE_COMMIT, 1, FaultProxy.Action.CUT);
      Source source = text("k,v\n" + lines(1, 200, n -> n * SPREAD + ",1"));

      assertThat(failure(parallel(loader(db.dataSourceVia(proxy.port()), source)).into(UPSERT)))
          .hasMessageContaining("Nothing was loaded");
    }
    assertThat(rows()).isEmpty();
  }

  @Test
  void aNullInAnyColumnOfTheKeyTakesOneConnection() {
    db.execute("CREATE TABLE t (k int, size numeric, UNIQUE (k, size))");
    Table table = UPSERT.key("k", "size");

    assertThat(connections(parallel(loader("k,size\n7,1\n")).into(table).run())).isEqualTo(3);
    assertThat(connections(parallel(loader("k,size\n7,\n")).into(table).run())).isEqualTo(1);
  }
}
