package dev.sluice.bench;

import static dev.sluice.bench.Contenders.copy;
import static dev.sluice.bench.Contenders.jdbcInsert;
import static dev.sluice.bench.Contenders.jdbcSelect;
import static dev.sluice.bench.Contenders.jdbcUpsert;
import static dev.sluice.bench.Contenders.jsonb;
import static dev.sluice.bench.Contenders.library;
import static dev.sluice.bench.Contenders.limit;
import static dev.sluice.bench.Contenders.parallelCopy;
import static dev.sluice.bench.Contenders.parallelJsonb;
import static dev.sluice.bench.Contenders.pgloader;
import static dev.sluice.bench.Contenders.plainJdbcUpsert;
import static dev.sluice.bench.Contenders.psqlUpsert;
import static dev.sluice.bench.Contenders.sluice;
import static dev.sluice.bench.Result.FASTEST_PEER;
import static dev.sluice.bench.Scenario.scenario;
import static dev.sluice.bench.Target.faster;
import static dev.sluice.bench.Target.memoryWithin;
import static dev.sluice.bench.Target.underMegabytes;
import static dev.sluice.bench.Target.underSeconds;
import static dev.sluice.bench.Target.within;

import dev.sluice.bench.Input.Packing;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Every suite, and the scenarios and targets of all but the {@link Headline}. */
final class Suites {
  private static final Input METRICS = Input.of("metrics", 5_000_000);
  private static final Input TRIPS = Input.of("trips", 4_000_000);
  private static final Input REVIEWS = Input.of("reviews", 1_500_000);
  private static final Input ORDERS = Input.of("orders", 1_500_000);
  private static final Input SALES = Input.of("sales", 3_000_000);
  private static final Input MILLION_METRICS = METRICS.withRows(1_000_000);

  private static final Input TENFOLD_METRICS = METRICS.withRows(10 * METRICS.rows());

  private static final int MEGABYTES = 150;

  static final List<Scenario> BASICS = basics();
  static final Map<String, List<Scenario>> ALL = all();

  private Suites() {}

  private static Map<String, List<Scenario>> all() {
    Map<String, List<Scenario>> suites = new LinkedHashMap<>();
    suites.put("headline", Headline.SCENARIOS);
    suites.put("basics", BASICS);
    suites.put("rejects", rejects());
    suites.put("files", files());
    suites.put("exports", exports());
    suites.put("parquet", parquet());
    suites.put("tables", tables());
    suites.put("insert", List.of(insert()));
    suites.put("small", List.of(small()));
    suites.put(
        "latency",
        List.of(latency("latency", METRICS), latency("latency-ten-times", TENFOLD_METRICS)));
    suites.put("remote", List.of(remote()));
    suites.put("scale", List.of(scale()));
    suites.put("wide", wide());
    suites.put("pgloader", List.of(againstPgloader()));
    return suites;
  }

  private static List<Scenario> basics() {
    Input lines = METRICS.writtenBy("lines.jsonl");
    Target memory = underMegabytes("sluice", MEGABYTES);
    return List.of(
        unindexed(METRICS, 3.2, 1.8, 1.4),
        unindexed(TRIPS, 2.1, 1.15, 1.25),
        unindexed(REVIEWS, 1.9, 1.2, 1.2),
        scenario("orders", sluice(ORDERS), library(ORDERS), copy(ORDERS), parallelCopy(ORDERS))
            .expecting(faster("copy", 5), faster(FASTEST_PEER, 3), memory),
        scenario("metrics-jsonl", sluice(lines), library(lines), jsonb(lines), parallelJsonb(lines))
            .expecting(faster("jsonb", 6), faster("parallel-jsonb", 3), memory));
  }

  private static Scenario unindexed(Input in, double overCopy, double overPeer, double toLimit) {
    return scenario(in.table(), sluice(in), library(in), copy(in), parallelCopy(in), limit(in))
        .expecting(
            faster("copy", overCopy),
            faster(FASTEST_PEER, overPeer),
            within("sluice", "limit", toLimit),
            underMegabytes("sluice", MEGABYTES));
  }

  private static List<Scenario> rejects() {
    String check = "ALTER TABLE metrics ADD CHECK (cpu >= 0);";
    return List.of(
        scenario(
                "bad-values",
                sluice(METRICS),
                sluice(METRICS.writtenBy("bad-values.csv", 1000)).named("bad-0.1%"),
                sluice(METRICS.writtenBy("bad-values.csv", 10)).named("bad-10%"))
            .expecting(within("bad-0.1%", "sluice", 1.5), within("bad-10%", "sluice", 3)),
        scenario(
                "check-violations",
                sluice(METRICS).after(check),
                sluice(METRICS.writtenBy("negative-cpu.csv", 100)).after(check).named("bad-1%"))
            .expecting(within("bad-1%", "sluice", 3)),
        scenario(
                "mixed-violations",
                sluice(ORDERS),
                sluice(ORDERS.writtenBy("violations.csv", 100)).named("bad-1%"))
            .expecting(within("bad-1%", "sluice", 3)),
        scenario(
                "commit-batch",
                sluice(METRICS),
                sluice(METRICS, "--commit", "batch").named("commit-batch"))
            .expecting(within("commit-batch", "sluice", 1.1)));
  }

  private static List<Scenario> files() {
    Input gzip = METRICS.packed(Packing.GZIP);
    Input archives = METRICS.packed(Packing.GZIP_FOLDER);
    return List.of(
        scenario("gzip-files", sluice(archives), parallelCopy(archives), limit(METRICS))
            .expecting(faster("parallel-copy", 1), underMegabytes("sluice", MEGABYTES)),
        scenario("gzip", sluice(gzip), copy(gzip).named("zcat-copy"))
            .expecting(faster("zcat-copy", 1.5)),
        scenario(
                "european",
                sluice(SALES),
                sluice(SALES.writtenBy("european.csv")).named("european"))
            .expecting(within("european", "sluice", 1.2)),
        scenario(
                "create",
                sluice(SALES),
                sluice(SALES, "--create").after("DROP TABLE sales;").named("create"))
            .expecting(within("create", "sluice", 1.4)));
  }

  private static List<Scenario> exports() {
    Input delimited = METRICS.writtenBy("long-delimiter.txt");
    Input fixed = METRICS.writtenBy("fixed-widths.txt");
    return List.of(
        scenario(
                "text-shapes",
                sluice(METRICS),
                sluice(delimited, "--delimiter", "~|~").named("long-delimiter"),
                sluice(fixed, "--widths", "29,5,11,23,10,6,13,10,2").named("fixed-widths"))
            .expecting(
                within("long-delimiter", "sluice", 1.3), within("fixed-widths", "sluice", 1.3)),
        scenario(
                "json-envelope",
                sluice(METRICS.writtenBy("lines.jsonl")),
                sluice(METRICS.writtenBy("envelope.json"), "--records", "data").named("envelope"))
            .expecting(within("envelope", "sluice", 1.3)));
  }

  private static List<Scenario> parquet() {
    Input csv = Input.of("readings", 12_000_000);
    Input usual = csv.packed(Packing.PARQUET);
    Input large = REVIEWS.withRows(19_000_000).packed(Packing.LARGE_PARQUET);
    return List.of(
        scenario(
                "parquet-speed",
                sluice(usual),
                sluice(csv).named("csv"),
                Adbc.ingest("adbc", usual, 1),
                Adbc.ingest("adbc-2", usual, 2))
            .expecting(faster("adbc-2", 1), faster("adbc", 1.8), faster("csv", 1)),
        scenario("parquet-memory", sluice(large)).expecting(underMegabytes("sluice", 250)));
  }

  private static List<Scenario> tables() {
    Input more = ORDERS.writtenBy("all-new.csv");
    Input million = ORDERS.withRows(1_000_000);
    Input changes = million.writtenBy("half-new.csv");
    Input visits = Input.of("visits", 3_000_000);
    return List.of(
        scenario(
                "omitted-key",
                sluice(visits),
                copy(visits),
                parallelCopy(visits).unordered(),
                limit(visits))
            .expecting(faster(FASTEST_PEER, 1.2)),
        scenario(
                "orders-owner",
                sluice(ORDERS, "--defer", "all").named("defer-all"),
                sluice(ORDERS),
                copy(ORDERS),
                parallelCopy(ORDERS))
            .runByOwner()
            .expecting(faster("defer-all", "copy", 4.5), faster("defer-all", "parallel-copy", 2.7)),
        scenario("append", sluice(more), copy(more), parallelCopy(more))
            .holding(ORDERS, 1)
            .expecting(faster("copy", 1.6)),
        scenario(
                "upsert",
                sluice(changes, "--mode", "upsert"),
                psqlUpsert(changes),
                plainJdbcUpsert(changes),
                jdbcUpsert(changes))
            .holding(million, 0.5)
            .expecting(
                faster("psql-upsert", 1.5),
                faster("plain-jdbc-upsert", 3),
                faster("jdbc-upsert", 3)));
  }

  private static Scenario insert() {
    return scenario(
            "insert", sluice(MILLION_METRICS, "--method", "insert"), jdbcInsert(MILLION_METRICS))
        .expecting(faster("jdbc-insert", 1.5));
  }

  private static Scenario small() {
    Input few = METRICS.withRowsAtAnyScale(100);
    return scenario("small", sluice(few), jdbcSelect(few), copy(few))
        .expecting(underSeconds(0.6).or(within("sluice", "jdbc-select-1", 2)));
  }

  private static Scenario latency(String name, Input in) {
    return scenario(
            name,
            sluice(in).throughProxy(Duration.ZERO),
            sluice(in).throughProxy(Duration.ofMillis(20)).named("delay-20ms"))
        .expecting(faster("delay-20ms", "sluice", 0.85));
  }

  /** 200 objects of 4.9 MB. */
  private static Scenario remote() {
    Input objects = METRICS.withRows(10_000_000).packed(Packing.OBJECTS);
    var remote = new RemoteContenders(objects, Duration.ofMillis(20));
    return scenario("remote", sluice(objects).named("disk"), remote.http(), remote.s3())
        .expecting(
            within("http", "disk", 1.3),
            within("s3", "disk", 1.3),
            underMegabytes("http", MEGABYTES));
  }

  // "The same memory" and "linear time", each with a tenth allowed for noise.
  private static Scenario scale() {
    return scenario("scale", sluice(METRICS), sluice(TENFOLD_METRICS).named("ten-times"))
        .expecting(
            within("ten-times", "sluice", 11),
            memoryWithin("ten-times", "sluice", 1.1),
            underMegabytes("ten-times", MEGABYTES));
  }

  private static List<Scenario> wide() {
    return List.of(
        divisible("sparse", Input.of("sparse", 400_000)),
        divisible("narrow", Input.of("edges", 15_000_000)),
        divisible("megabyte-fields", Input.of("documents", 200)),
        divisible("quoted", TRIPS.withRows(1_500_000).writtenBy("quoted.csv")),
        divisible("zoneless", Input.of("shifts", 4_000_000)),
        divisible("no-encoder", Input.of("places", 2_500_000)),
        divisible("partitioned", Input.of("events", 4_000_000)),
        sequential("serial-key", Input.of("visits", 3_000_000)),
        divisible("many-files", TRIPS.withRows(2_000_000).packed(Packing.FOLDER)),
        sequential("zstd-stdin", METRICS.withRows(2_000_000).packed(Packing.ZSTD_ON_STDIN)));
  }

  private static Scenario divisible(String name, Input in) {
    return neverSlower(scenario(name, sluice(in), library(in), copy(in), parallelCopy(in)));
  }

  /** A job that parallel COPYs cannot do: it is a stream, or its order matters. */
  private static Scenario sequential(String name, Input in) {
    return neverSlower(scenario(name, sluice(in), library(in), copy(in)));
  }

  private static Scenario neverSlower(Scenario scenario) {
    return scenario.expecting(faster("copy", 1), faster("library", "copy", 1));
  }

  private static Scenario againstPgloader() {
    return scenario(
        "pgloader", sluice(MILLION_METRICS), copy(MILLION_METRICS), pgloader(MILLION_METRICS));
  }
}
