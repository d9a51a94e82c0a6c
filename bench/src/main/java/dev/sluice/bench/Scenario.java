package dev.sluice.bench;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Contenders that fill the same table, and what is asked of them. Ratios are to the first.
 *
 * @param existing what the table holds before each run
 * @param surviving the share of those rows that the load does not overwrite
 * @param kept the share of the input's good rows that the load stores
 */
record Scenario(
    String name,
    List<Contender> contenders,
    List<Target> targets,
    boolean asOwner,
    @Nullable Input existing,
    double surviving,
    double kept) {

  static Scenario scenario(String name, Contender... contenders) {
    return new Scenario(name, List.of(contenders), List.of(), false, null, 0, 1);
  }

  Scenario expecting(Target... goals) {
    return new Scenario(name, contenders, List.of(goals), asOwner, existing, surviving, kept);
  }

  Scenario runByOwner() {
    return new Scenario(name, contenders, targets, true, existing, surviving, kept);
  }

  Scenario holding(Input rows, double shareThatSurvives) {
    return new Scenario(name, contenders, targets, asOwner, rows, shareThatSurvives, kept);
  }

  Scenario keeping(double share) {
    return new Scenario(name, contenders, targets, asOwner, existing, surviving, share);
  }

  Workload workload() {
    return contenders.get(0).input().workload();
  }
}
