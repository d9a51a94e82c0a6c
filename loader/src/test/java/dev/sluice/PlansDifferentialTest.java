package dev.sluice;

import static dev.sluice.Scenario.Option.COMMIT_BATCH;
import static dev.sluice.Scenario.Option.INSERT;
import static dev.sluice.Scenario.Option.MAX_ERRORS;
import static dev.sluice.Scenario.Option.OLD_ROWS;
import static dev.sluice.Scenario.Option.ONE_WORKER;
import static dev.sluice.Scenario.Option.STREAM;
import static java.util.stream.Collectors.toCollection;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertAll;

import dev.sluice.Scenario.Flaw;
import dev.sluice.Scenario.Item;
import dev.sluice.Scenario.Option;
import dev.sluice.SchemaTrait.Access;
import dev.sluice.SchemaTrait.Uniqueness;
import dev.sluice.options.Mode;
import dev.sluice.report.FailureKind;
import dev.sluice.report.LoadException;
import dev.sluice.report.LoadPlan;
import dev.sluice.report.LoadReport;
import dev.sluice.testing.TestDatabase;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Holds every plan, on generated schemas, to the verdict, the rows and the side effects of plain
 * COPY or INSERT ... ON CONFLICT. For more rounds: {@code -Dsluice.rounds=200 -Dsluice.seed=N}.
 */
class PlansDifferentialTest extends LoadFixture {
  private String role;

  /** What both ways did. */
  private record Agreement(boolean accepted, LoadReport report) {
    LoadPlan plan() {
      return report.plan().orElseThrow();
    }
  }

  @BeforeEach
  void createRole() {
    role = db.createRole();
  }

  static List<SchemaTrait> traits() {
    try (var database = TestDatabase.create()) {
      int version = database.version();
      return SchemaTrait.all().stream().filter(trait -> trait.existsIn(version)).toList();
    }
  }

  static LongStream seeds() {
    long first = Long.getLong("sluice.seed", 1);
    return LongStream.range(first, first + Long.getLong("sluice.rounds", 10));
  }

  @ParameterizedTest
  @EnumSource(names = {"APPEND", "REPLACE", "UPSERT", "SKIP_EXISTING"})
  void everyPlanIsReachedOnAPlainTable(Mode mode) {
    List<Executable> checks = new ArrayList<>();
    for (int bits = 0; bits < 1 << Option.values().length; bits++) {
      int chosen = bits;
      Set<Option> options =
          some(
              Option.class,
              option -> (chosen >> List.of(Option.values()).indexOf(option) & 1) == 1);
      var scenario = new Scenario(GeneratedSchema.of(), mode, options, Set.of(), bits);
      // Only an append has a plan of its own for an empty table.
      if (scenario.isPossible() && (scenario.has(OLD_ROWS) || mode == Mode.APPEND)) {
        checks.add(() -> assertReachesItsPlan(scenario));
      }
    }
    assertAll(checks);
  }

  private void assertReachesItsPlan(Scenario scenario) throws Exception {
    Agreement agreement = compare(scenario);
    assertThat(agreement.accepted()).as("%s", scenario).isTrue();
    LoadPlan plan = agreement.plan();
    Mode mode = scenario.mode();
    boolean wholeFile = !scenario.has(STREAM) && !scenario.has(COMMIT_BATCH);
    boolean empty = mode == Mode.REPLACE || !scenario.has(OLD_ROWS);
    boolean parallel =
        mode.usesKey()
            ? wholeFile && !scenario.has(INSERT) && !scenario.has(MAX_ERRORS)
            : scenario.has(COMMIT_BATCH) || (wholeFile && !empty);
    assertThat(plan.method()).as("%s", scenario).isEqualTo(scenario.method());
    assertThat(plan.merges()).as("%s", scenario).isEqualTo(mode == Mode.UPSERT);
    if (scenario.has(ONE_WORKER) || parallel) {
      assertThat(plan.connections()).as("%s", scenario).isEqualTo(scenario.has(ONE_WORKER) ? 1 : 3);
    }
    if (!scenario.has(STREAM)) {
      assertThat(plan.defersIndexes()).as("%s", scenario).isEqualTo(wholeFile && empty);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"APPEND", "REPLACE", "UPSERT", "SKIP_EXISTING"})
  void aPlainForeignKeyIsCheckedAsASet(Mode mode) throws Exception {
    var scenario = new Scenario(GeneratedSchema.of(), mode, Set.of(ONE_WORKER), Set.of(), 0);
    db.execute(scenario.schema().ddl(db.name(), role, ""));
    // Otherwise a join may probe for each row too.
    db.execute("ALTER DATABASE " + db.name() + " SET enable_nestloop = off");
    loader(scenario).from(text("id,ref,note\n" + lines(1, 100, n -> n + ",1,x"))).run();
    // A session reports its scans when it ends, and a trigger would make one for each row.
    db.await(
        "count(*) = 1 FROM pg_stat_activity WHERE datname = current_database() AND backend_type = 'client backend'");
    assertThat(db.value("SELECT seq_scan + idx_scan FROM pg_stat_user_tables WHERE relname = 'p'"))
        .asInt()
        .isBetween(1, 10);
  }

  @Test
  void aViolationIsFoundThroughAStage() throws Exception {
    var flaws = Set.of(Flaw.REPEATED_KEY, Flaw.ORPHAN);
    var scenario = new Scenario(GeneratedSchema.of(), Mode.APPEND, Set.of(MAX_ERRORS), flaws, 0);
    assertThat(compare(scenario).report().rejected()).isEqualTo(2);
    assertThat(db.rows("SELECT nspname FROM pg_namespace")).anyMatch(n -> n.startsWith("pg_temp_"));
  }

  /** Takes each trait alone through the plans with the most shortcuts. */
  @ParameterizedTest
  @MethodSource("traits")
  void eachTrait(SchemaTrait trait) {
    GeneratedSchema schema = GeneratedSchema.of(trait);
    Set<Flaw> flaw = Set.of(trait.flaw());
    Set<Flaw> all = EnumSet.allOf(Flaw.class);
    assertAll(
        Stream.of(
                new Scenario(schema, Mode.APPEND, Set.of(), flaw, 1),
                new Scenario(schema, Mode.APPEND, Set.of(OLD_ROWS, MAX_ERRORS), all, 2),
                new Scenario(schema, Mode.REPLACE, Set.of(OLD_ROWS), Set.of(), 3),
                new Scenario(schema, Mode.UPSERT, Set.of(OLD_ROWS), Set.of(), 4),
                new Scenario(schema, Mode.SKIP_EXISTING, Set.of(OLD_ROWS), Set.of(), 5))
            .filter(Scenario::isPossible)
            .map(scenario ->
                () ->
                    assertThat(compare(scenario).accepted())
                        .as("the generator's aim, in %s", scenario)
                        .isEqualTo(scenario.flaws().isEmpty() || scenario.has(MAX_ERRORS))));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void randomSchemas(long seed) {
    var random = new Random(seed * 0x9E3779B97F4A7C15L);
    int version = db.version();
    assertAll(
        Stream.generate(() -> randomScenario(random, version))
            .filter(Scenario::isPossible)
            .limit(8)
            .map(scenario -> () -> compare(scenario)));
  }

  private static Scenario randomScenario(Random random, int version) {
    GeneratedSchema schema = GeneratedSchema.random(random, version);
    Mode mode = pick(random, Mode.APPEND, Mode.REPLACE, Mode.UPSERT, Mode.SKIP_EXISTING);
    Set<Option> options =
        some(Option.class, option -> random.nextInt(option == OLD_ROWS ? 2 : 3) == 0);
    int rarity = options.contains(MAX_ERRORS) ? 2 : 8;
    Set<Flaw> flaws = some(Flaw.class, flaw -> random.nextInt(rarity) == 0);
    return new Scenario(schema, mode, options, flaws, random.nextInt(1000));
  }

  private static <E extends Enum<E>> Set<E> some(Class<E> kind, Predicate<E> chosen) {
    return Stream.of(kind.getEnumConstants())
        .filter(chosen)
        .collect(toCollection(() -> EnumSet.noneOf(kind)));
  }

  private Agreement compare(Scenario scenario) throws SQLException, IOException {
    String ddl = scenario.schema().ddl(db.name(), role, scenario.fill());
    db.execute(ddl);
    List<Item> items = scenario.items();
    Expected expected = expected(scenario, items);

    List<Long> rejected = new CopyOnWriteArrayList<>();
    LoadReport report;
    try {
      report = loader(scenario).onReject(reject -> rejected.add(reject.line())).run();
      assertThat(expected.accepted()).as("the plain statement accepts %s", scenario).isTrue();
      assertThat(report.read()).as("records read in %s", scenario).isEqualTo(items.size());
      assertThat(rejected).as("lines rejected in %s", scenario).isEqualTo(expected.refusedLines());
    } catch (LoadException failure) {
      String why = scenario + "\n" + failure.getMessage();
      assertThat(expected.accepted()).as("the plain statement accepts %s", why).isFalse();
      assertThat(failure.kind()).as("%s", why).isEqualTo(FailureKind.BAD_ROW);
      assertThat(failure.reject()).as("the bad row of %s", why).isPresent();
      report = failure.report();
    }
    List<String> actual = db.rows(scenario.schema().state());
    List<String> state = expected.state();
    if (!expected.accepted() && scenario.has(COMMIT_BATCH)) {
      // The batches before the bad row stay.
      db.execute(ddl);
      state = expected(scenario, items.subList(0, (int) report.read())).state();
    }
    assertThat(difference(state, actual)).as("the state after %s", scenario).isEmpty();
    return new Agreement(expected.accepted(), report);
  }

  private record Expected(boolean accepted, List<Long> refusedLines, List<String> state) {}

  /** Tries the plain statement, and rolls it back. */
  private Expected expected(Scenario scenario, List<Item> items) throws SQLException, IOException {
    String login = scenario.schema().access() == Access.SUPERUSER ? "NONE" : role;
    try (Connection connection = holding("SET TIME ZONE 'UTC'; SET ROLE " + login)) {
      var plain = new PlainStatement(connection, scenario);
      List<Item> refused = scenario.has(MAX_ERRORS) ? plain.refused(items) : List.of();
      boolean accepted = plain.load(items.stream().filter(i -> !refused.contains(i)).toList());
      return new Expected(
          accepted,
          refused.stream().map(item -> items.indexOf(item) + 2L).toList(),
          TestDatabase.rows(connection, "RESET ROLE;" + scenario.schema().state()));
    }
  }

  private Loader loader(Scenario scenario) {
    GeneratedSchema schema = scenario.schema();
    DataSource dataSource =
        schema.access() == Access.SUPERUSER ? db.dataSource() : db.dataSourceAs(role, role);
    Source source = scenario.has(STREAM) ? stream(scenario.csv()) : text(scenario.csv());
    Table table = Table.named(schema.named("{t}")).mode(scenario.mode());
    if (scenario.mode().usesKey() && schema.uniqueness() != Uniqueness.PRIMARY_KEY) {
      table = table.key(schema.names().id);
    }
    return asLarge(loader(dataSource, source.strict().header(true).timeZone("UTC")))
        .into(scenario.has(STREAM) ? table.ignore("padding") : table)
        .method(scenario.method())
        .commit(scenario.commit())
        .workers(scenario.has(ONE_WORKER) ? 1 : 3)
        .batchSize(Scenario.BATCH_SIZE)
        .maxErrors(scenario.has(MAX_ERRORS) ? Loader.UNLIMITED : 0);
  }

  /** The first place where the lists part, which is shorter to read than both. */
  private static List<String> difference(List<String> expected, List<String> actual) {
    return IntStream.range(0, Math.max(expected.size(), actual.size()))
        .mapToObj(row -> List.of(rowAt(expected, row), rowAt(actual, row)))
        .filter(pair -> !pair.get(0).equals(pair.get(1)))
        .map(pair -> "expected " + pair.get(0) + " but found " + pair.get(1))
        .limit(2)
        .toList();
  }

  private static String rowAt(List<String> rows, int row) {
    return row < rows.size() ? rows.get(row) : "nothing";
  }
}
