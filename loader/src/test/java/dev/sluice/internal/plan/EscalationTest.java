package dev.sluice.internal.plan;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What follows a failed attempt. Facts are written as in {@link PlannerTest}. */
class EscalationTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          LARGE                          | BAD_ROW         | +LOCATE
          LARGE                          | BAD_VALUE       | +CHECK_VALUES +LOCATE
          LARGE                          | CONFLICT        | +STAGE
          LARGE                          | BLOCKED         | +STAGE
          LARGE                          | EXHAUSTED       | +ONE_CONNECTION
          LARGE                          | REFUSED         |
          -LARGE                         | BLOCKED         |
          SETS_ROWS_ASIDE                | BROKEN_CHECK    | +CHECK_ROWS
          SETS_ROWS_ASIDE +CHECK_ROWS    | BROKEN_CHECK    | +CHECK_ROWS +STAGE
          SETS_ROWS_ASIDE KEYED          | BAD_VALUE       | +CHECK_VALUES +STAGE
          REFERS_TO_ITSELF               | BAD_ROW         | +STAGE
          REFERS_TO_ITSELF               | SPLIT_STATEMENT | +STAGE
          DEFERS DEFERS_EXCLUSIVELY      | REFUSED         | +NO_DEFERRAL
          DEFERS DEFERS_EXCLUSIVELY      | BLOCKED         | +NO_DEFERRAL
          DEFERS DEFERS_EXCLUSIVELY      | EXHAUSTED       | +NO_DEFERRAL
          MATCHES_BY_KEY SPLITS_BY_KEY   | UNREADABLE_KEY  | +ONE_CONNECTION
          MATCHES_BY_KEY SPLITS_BY_KEY   | BAD_ROW         | +STAGE
          MATCHES_BY_KEY                 | CONFLICT        | +SAVEPOINTS
          TRANSFORMS TRANSFORMS_BY_COPY  | BAD_VALUE       | +TRANSFORM_BY_INSERT
          TRANSFORMS TRANSFORMS_BY_COPY  | SPLIT_STATEMENT | +TRANSFORM_BY_INSERT
          TRANSFORMS TRANSFORMS_BY_COPY  | CONFLICT        | +STAGE
          +LOCATE                        | NOT_LOCATED     | +LOCATE +LOCATED +STAGE
          +STAGE +SAVEPOINTS             | BAD_ROW         |
          -REREADABLE                    | BAD_ROW         |
          """)
  void follows(String facts, Setback setback, String next) {
    assertThat(Escalation.after(Planner.plan(PlannerTest.facts(facts)), setback))
        .isEqualTo(Optional.ofNullable(next).map(PlannerTest::precautions));
  }

  @Test
  void everyLoadEndsAndWhatIsReadOnceIsTriedOnce() {
    var random = new Random(1);
    for (int round = 0; round < 20_000; round++) {
      Set<Fact> facts =
          Arrays.stream(Fact.values())
              .filter(fact -> random.nextInt(3) == 0)
              .collect(Collectors.toSet());
      int attempts = 0;
      for (Optional<Set<Precaution>> next = Optional.of(Set.of()); next.isPresent(); attempts++) {
        Plan plan = Planner.plan(new Facts(facts, next.get(), 4));
        boolean locating = plan.errors() == Plan.Errors.IN_SUSPECT_BATCHES;
        List<Setback> setbacks =
            Arrays.stream(Setback.values())
                .filter(setback -> locating || setback != Setback.NOT_LOCATED)
                .toList();
        next = Escalation.after(plan, setbacks.get(random.nextInt(setbacks.size())));
      }
      assertThat(attempts)
          .as("%s", facts)
          .isLessThanOrEqualTo(facts.contains(Fact.REREADABLE) ? Precaution.values().length : 1);
    }
  }
}
