package dev.sluice.internal.plan;

import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Says what follows an attempt that failed. Each answer adds a precaution, and there are only so
 * many, so a load cannot go on for ever.
 */
public final class Escalation {
  private static final Set<Setback> INSERT_MAY_AVOID =
      EnumSet.of(
          Setback.BAD_VALUE,
          Setback.BROKEN_CHECK,
          Setback.BAD_ROW,
          Setback.SPLIT_STATEMENT,
          Setback.REFUSED);

  private Escalation() {}

  /** Returns the precautions of the next attempt, or nothing if the load has failed. */
  public static Optional<Set<Precaution>> after(Plan plan, Setback setback) {
    Set<Precaution> next = EnumSet.noneOf(Precaution.class);
    next.addAll(plan.facts().precautions());
    return next.addAll(remedies(plan, setback)) ? Optional.of(next) : Optional.empty();
  }

  private static List<Precaution> remedies(Plan plan, Setback setback) {
    if (setback == Setback.NOT_LOCATED) {
      return List.of(Precaution.LOCATED, stricter(plan));
    } else if (setback == Setback.GAVE_WAY && plan.facts().has(Fact.REREADABLE)) {
      return List.of(Precaution.NO_DEFERRAL);
    } else if (plan.errors() != Plan.Errors.BY_RETRYING) {
      return List.of();
    } else if (plan.facts().has(Fact.TRANSFORMS_BY_COPY) && INSERT_MAY_AVOID.contains(setback)) {
      return List.of(Precaution.TRANSFORM_BY_INSERT);
    }
    boolean parallel = plan.distribution() != Plan.Distribution.IN_ORDER;
    // A merge has already tried again without what it deferred.
    List<Precaution> plainly =
        plan.facts().has(Fact.DEFERS) && !plan.isStaged()
            ? List.of(Precaution.NO_DEFERRAL)
            : List.of();
    return switch (setback) {
      case BAD_VALUE -> checkFirst(plan, Precaution.CHECK_VALUES);
      case BROKEN_CHECK -> checkFirst(plan, Precaution.CHECK_ROWS);
      case BAD_ROW -> List.of(forBadRow(plan));
      case CONFLICT, SPLIT_STATEMENT, NOT_LOCATED -> List.of(stricter(plan));
      case UNREADABLE_KEY -> List.of(Precaution.ONE_CONNECTION);
      case BLOCKED ->
          parallel && plan.facts().has(Fact.DRAWS_IDS)
              ? List.of(Precaution.ONE_CONNECTION)
              : parallel ? List.of(stricter(plan)) : plainly;
      case EXHAUSTED -> parallel ? List.of(Precaution.ONE_CONNECTION) : plainly;
      case REFUSED, GAVE_WAY -> plainly;
    };
  }

  /** With no key to break as well, the check is all that the same plan lacks. */
  private static List<Precaution> checkFirst(Plan plan, Precaution check) {
    Facts facts = plan.facts();
    return facts.has(Fact.SETS_ROWS_ASIDE) && !facts.has(Fact.KEYED) && !facts.takes(check)
        ? List.of(check)
        : List.of(check, forBadRow(plan));
  }

  /** A load that stops at its first bad row has only to name it. */
  private static Precaution forBadRow(Plan plan) {
    boolean locatable =
        !plan.facts().has(Fact.SETS_ROWS_ASIDE)
            && !plan.facts().takes(Precaution.LOCATE)
            && !plan.oneStatement()
            && plan.distribution() != Plan.Distribution.BY_KEY;
    return locatable ? Precaution.LOCATE : stricter(plan);
  }

  private static Precaution stricter(Plan plan) {
    return plan.isStaged() && plan.distribution() == Plan.Distribution.IN_ORDER
        ? Precaution.SAVEPOINTS
        : Precaution.STAGE;
  }
}
