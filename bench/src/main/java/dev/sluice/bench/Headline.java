package dev.sluice.bench;

import static dev.sluice.bench.Contenders.limit;
import static dev.sluice.bench.Contenders.mergeLimit;
import static dev.sluice.bench.Contenders.parallelCopy;
import static dev.sluice.bench.Contenders.parallelMerge;
import static dev.sluice.bench.Contenders.sluice;
import static dev.sluice.bench.Result.FASTEST_PEER;
import static dev.sluice.bench.Scenario.scenario;
import static dev.sluice.bench.Target.faster;
import static dev.sluice.bench.Target.underMegabytes;

import dev.sluice.bench.Input.Packing;
import dev.sluice.bench.Target.Verdict;
import java.util.List;

/** Ten everyday jobs, each against its fastest peer and the server's limit. */
final class Headline {
  private static final double MEAN = 1.7;
  private static final Target MEMORY = underMegabytes("sluice", 150);

  static final List<Scenario> SCENARIOS =
      List.of(
          append("vectors", Input.of("embeddings", 200_000), 1.8),
          append("inet-interval", Input.of("requests", 6_000_000), 1.6),
          append("partitions", Input.of("clicks", 3_000_000), 2.2),
          filter(),
          ontoRows(),
          snapshot(),
          append("numerics", Input.of("invoices", 9_000_000), 1.25),
          append("floats", Input.of("positions", 6_000_000), 1.9),
          append("indexed", Input.of("shipments", 1_000_000), 3.2),
          parquet());

  private Headline() {}

  /** The target of the suite as a whole; none unless all of it ran. */
  static List<Verdict> geometricMeans(List<Result> results) {
    if (results.size() < SCENARIOS.size()) {
      return List.of();
    }
    double logs =
        results.stream().mapToDouble(r -> Math.log(r.speedup("sluice", FASTEST_PEER))).sum();
    String claim = faster(FASTEST_PEER, MEAN).claim();
    return List.of(Verdict.atLeast(claim, Math.exp(logs / results.size()), MEAN));
  }

  private static Scenario append(String name, Input in, double overPeer) {
    return scenario(name, sluice(in), parallelCopy(in), limit(in))
        .expecting(faster(FASTEST_PEER, overPeer), MEMORY);
  }

  private static Scenario filter() {
    Input in = Input.of("payments", 6_000_000);
    String settled = "state = 'settled'";
    return scenario(
            "filter", sluice(in, "--where", settled), parallelCopy(in, settled), limit(in, settled))
        .keeping(0.5)
        .expecting(faster(FASTEST_PEER, 1.7), MEMORY);
  }

  private static Scenario ontoRows() {
    Input old = Input.of("tickets", 2_000_000);
    return append("uuid-append", old.withRows(1_000_000).writtenBy("later.csv"), 1.6)
        .holding(old, 1);
  }

  private static Scenario snapshot() {
    Input old = Input.of("products", 3_000_000);
    Input in = old.writtenBy("snapshot.csv");
    return scenario("snapshot", sluice(in, "--mode", "upsert"), parallelMerge(in), mergeLimit(in))
        .holding(old, 0)
        .expecting(faster(FASTEST_PEER, 1.3), MEMORY);
  }

  private static Scenario parquet() {
    Input csv = Input.of("readings", 12_000_000);
    Input in = csv.packed(Packing.PARQUET);
    return scenario("parquet-adbc", sluice(in), Adbc.ingest("adbc-2", in, 2), limit(csv))
        .expecting(faster(FASTEST_PEER, 1.1));
  }
}
