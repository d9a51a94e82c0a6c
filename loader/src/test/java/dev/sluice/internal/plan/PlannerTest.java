package dev.sluice.internal.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.options.Method;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Plans, from facts alone. Each row starts from a large file and four workers; "-" takes a fact
 * away.
 */
class PlannerTest {
  static Facts facts(String changes) {
    var facts =
        new Facts(
            EnumSet.of(Fact.LARGE, Fact.REREADABLE, Fact.RESUMABLE, Fact.CAN_STAGE),
            precautions(changes),
            4);
    for (String word : changes.split(" ", -1)) {
      if (word.matches("-?[A-Z_]+")) {
        facts = facts.with(Fact.valueOf(word.replace("-", "")), !word.startsWith("-"));
      }
    }
    return facts;
  }

  /** Precautions are written with a "+". */
  static Set<Precaution> precautions(String words) {
    return Arrays.stream(words.split(" ", -1))
        .filter(word -> word.startsWith("+"))
        .map(word -> Precaution.valueOf(word.substring(1)))
        .collect(Collectors.toSet());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          LARGE                                | ANY      |                    | DIRECT | COPY   | BY_RETRYING        | true
          -LARGE                               | IN_ORDER | SMALL_INPUT        | DIRECT | COPY   | BY_RETRYING        | false
          -LARGE FLOW_IS_SET                   | ANY      |                    | DIRECT | COPY   | BY_RETRYING        | true
          -LARGE HAS_LOAD_ID                   | IN_ORDER | SMALL_INPUT        | DIRECT | COPY   | BY_RETRYING        | true
          -LARGE BEGUN                         | IN_ORDER | SMALL_INPUT        | DIRECT | COPY   | BY_RETRYING        | true
          -REREADABLE                          | IN_ORDER | READ_ONCE          | DIRECT | COPY   | IN_EACH_BATCH      | false
          -REREADABLE DEFERS                   | IN_ORDER | READ_ONCE          | STAGED | COPY   | IN_EACH_BATCH      | false
          -REREADABLE COMMITS_EACH_BATCH       | ANY      |                    | DIRECT | COPY   | IN_EACH_BATCH      | true
          -RESUMABLE                           | IN_ORDER | NOT_RESUMABLE      | DIRECT | COPY   | BY_RETRYING        | false
          -RESUMABLE CREATED HIDDEN            | ANY      |                    | HIDDEN | COPY   | BY_RETRYING        | false
          CREATED                              | IN_ORDER | CREATED            | DIRECT | COPY   | BY_RETRYING        | false
          REPLACES                             | IN_ORDER | REPLACING          | DIRECT | COPY   | BY_RETRYING        | false
          DEFERS DEFERS_EXCLUSIVELY            | IN_ORDER | DEFERRAL           | DIRECT | COPY   | BY_RETRYING        | false
          MATCHES_BY_KEY                       | IN_ORDER | KEY_ORDER          | STAGED | COPY   | BY_RETRYING        | false
          MATCHES_BY_KEY SPLITS_BY_KEY LEDGER_DENIED | BY_KEY |                | STAGED | COPY   | BY_RETRYING        | false
          MATCHES_BY_KEY REFUSES_COPY          | IN_ORDER | KEY_ORDER          | STAGED | COPY   | BY_RETRYING        | false
          REFUSES_COPY                         | ANY      |                    | DIRECT | INSERT | BY_RETRYING        | true
          TRANSFORMS REFERS_TO_ITSELF          | IN_ORDER | SELF_REFERENCE     | STAGED | INSERT | BY_RETRYING        | false
          TRANSFORMS TRANSFORMS_BY_COPY        | ANY      |                    | DIRECT | COPY   | BY_RETRYING        | true
          TRIGGERS                             | IN_ORDER | TRIGGERS           | DIRECT | COPY   | BY_RETRYING        | false
          NUMBERS_ROWS                         | IN_ORDER | SERIAL_VALUES      | DIRECT | COPY   | BY_RETRYING        | false
          NUMBERS_ROWS DRAWS_IDS               | ANY      |                    | DIRECT | COPY   | BY_RETRYING        | true
          RUNS_SQL_BEFORE                      | IN_ORDER | SQL_BEFORE         | DIRECT | COPY   | BY_RETRYING        | false
          CALLERS_CONNECTION                   | IN_ORDER | CALLERS_CONNECTION | DIRECT | COPY   | BY_RETRYING        | false
          JOINT_COMMIT_DENIED                  | IN_ORDER | NO_JOINT_COMMIT    | DIRECT | COPY   | BY_RETRYING        | false
          TOO_MANY_LOCKS                       | IN_ORDER | LOCK_TABLE         | DIRECT | COPY   | BY_RETRYING        | false
          LEDGER_DENIED                        | IN_ORDER | LEDGER_DENIED      | DIRECT | COPY   | BY_RETRYING        | false
          LEDGER_PUBLISHED                     | IN_ORDER | LEDGER_PUBLISHED   | DIRECT | COPY   | BY_RETRYING        | false
          -LARGE REHEARSAL LEDGER_DENIED       | ANY      |                    | DIRECT | COPY   | BY_RETRYING        | false
          +CHECK_VALUES +CHECK_ROWS            | ANY      |                    | DIRECT | COPY   | BY_RETRYING        | true
          +LOCATE                              | IN_ORDER | BAD_ROWS           | DIRECT | COPY   | IN_SUSPECT_BATCHES | false
          +LOCATE +LOCATED +STAGE              | IN_ORDER | BAD_ROWS           | STAGED | COPY   | BY_RETRYING        | false
          +STAGE -CAN_STAGE                    | IN_ORDER | BAD_ROWS           | DIRECT | COPY   | IN_EACH_BATCH      | false
          +STAGE +SAVEPOINTS                   | IN_ORDER | BAD_ROWS           | STAGED | COPY   | IN_EACH_BATCH      | false
          """)
  void plans(
      String facts,
      Plan.Distribution distribution,
      Plan.Limit limit,
      Plan.Landing landing,
      Method method,
      Plan.Errors errors,
      boolean ledger) {
    assertThat(Planner.plan(facts(facts)))
        .extracting(
            Plan::distribution,
            Plan::limit,
            Plan::landing,
            Plan::method,
            Plan::errors,
            Plan::usesLedger)
        .containsExactly(distribution, limit, landing, method, errors, ledger);
  }

  @ParameterizedTest
  @CsvSource({
    "LARGE, true",
    "DEFERS, true",
    "BEGUN, true",
    "+ONE_CONNECTION, true",
    "-LARGE, false",
    "-REREADABLE, false",
    "SETS_ROWS_ASIDE, false",
    "TRANSFORMS TRANSFORMS_BY_COPY, false",
    "COMMITS_EACH_BATCH, false",
    "THROTTLED, false",
    "REFUSES_COPY, false",
    "MATCHES_BY_KEY SPLITS_BY_KEY, false",
    "TRIGGERS +ONE_CONNECTION, false",
    "+LOCATE, false"
  })
  void drawsIdsOnlyWhereEveryRowIsStoredOrNone(String changes, boolean draws) {
    assertThat(Planner.mayDrawIds(facts("NUMBERS_ROWS " + changes))).isEqualTo(draws);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          LARGE                         | true  | true  | false
          NEW_TABLES_WATCHED            | false | true  | false
          HAS_LOAD_ID MATCHES_BY_KEY    | false | true  | false
          MATCHES_BY_KEY                | false | true  | true
          MATCHES_BY_KEY SETS_ROWS_ASIDE| false | true  | false
          MATCHES_BY_KEY +ONE_CONNECTION| false | true  | false
          COMMITS_EACH_BATCH            | false | false | false
          THROTTLED                     | true  | false | false
          THROTTLED ASKS_TO_DEFER       | true  | true  | false
          -REREADABLE -CAN_STAGE        | false | false | false
          +NO_DEFERRAL                  | true  | false | false
          """)
  void saysWhichShortcutsToLookFor(String changes, boolean hides, boolean defers, boolean splits) {
    Facts facts = facts(changes);

    assertThat(
            List.of(
                Planner.hidesNewTable(facts),
                Planner.mayDefer(facts),
                Planner.maySplitByKey(facts)))
        .containsExactly(hides, defers, splits);
  }

  @ParameterizedTest
  @CsvSource({
    "LARGE, true",
    "POOLED, false",
    "POOLED RULES, true",
    "MATCHES_BY_KEY, false",
    "REFUSES_COPY, false"
  })
  void saysHowASharedStageIsPublished(String changes, boolean pipes) {
    assertThat(Planner.pipesSharedStage(facts(changes))).isEqualTo(pipes);
  }

  @ParameterizedTest
  @CsvSource({"LARGE, true", "DRY_RUN, false"})
  void aDryRunHasTheLoadsPlanAndLeavesNoTrace(String changes, boolean acts) {
    Facts facts = facts(changes);

    assertThat(Planner.plan(facts).distribution()).isEqualTo(Plan.Distribution.ANY);
    assertThat(
            List.of(
                Planner.createsLedger(facts, true),
                Planner.sweepsScratch(facts),
                Planner.commitsHiddenTable(facts),
                Planner.locksExclusively(facts("REPLACES " + changes))))
        .containsOnly(acts);
  }

  @ParameterizedTest
  @CsvSource({
    "LARGE, true",
    "REPLACES, true",
    "SETS_ROWS_ASIDE +NO_DEFERRAL, true",
    "-LARGE, false",
    "-REREADABLE, false",
    "COMMITS_EACH_BATCH, false",
    "MATCHES_BY_KEY, false",
    "ASKS_FOR_INSERT, false",
    "REFUSES_COPY, false",
    "TRIGGERS, false",
    "REFERS_TO_ITSELF, false",
    "+TRANSFORM_BY_INSERT, false",
    "+STAGE, false",
    "+LOCATE, false"
  })
  void saysWhenCopyMayFilter(String changes, boolean may) {
    assertThat(Planner.mayTransformByCopy(facts("TRANSFORMS " + changes))).isEqualTo(may);
  }
}
