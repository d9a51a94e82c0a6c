package dev.sluice.bench;

import dev.sluice.bench.Contender.Kind;
import dev.sluice.bench.Result.Entry;
import dev.sluice.bench.Result.Run;
import dev.sluice.testing.FaultProxy;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;

/** Times the contenders of one scenario in turn, each on a fresh table. */
final class Runner {
  private final Scenario scenario;
  private final Server server;
  private final Data data;
  private final Shell database;
  private final Checker checker;
  private final boolean closingCheckpoint;

  private interface Step {
    void run() throws IOException;
  }

  Runner(Scenario scenario, Server server, Data data, boolean closingCheckpoint)
      throws IOException {
    this.closingCheckpoint = closingCheckpoint;
    this.scenario = scenario;
    this.server = server;
    this.data = data;
    this.database = scenario.asOwner() ? server.databaseAsOwner() : server.database();
    this.checker = new Checker(scenario, data, database);
  }

  Result run(List<Contender> contenders, int runs) throws IOException {
    List<Entry> entries = contenders.stream().map(Entry::new).toList();
    // Every file is made first, so that no run shares the disk with the writing of one.
    for (Entry entry : entries) {
      entry.rows = data.rows(entry.contender.input());
      attempt(entry, () -> entry.contender.command().script(data));
    }
    saveFilledTable();
    database.run("sync");
    // The warm-up builds ./sluice, and leaves WAL segments for the timed runs to reuse.
    Entry first = entries.get(0);
    attempt(first, () -> measure(first.contender));
    // Peers go first, since the first table stored is the one that the others must match.
    List<Entry> turns =
        entries.stream()
            .sorted(Comparator.comparing(e -> e.contender.kind() != Kind.PEER))
            .toList();
    for (int round = 1; round <= runs; round++) {
      for (Entry entry : turns) {
        attempt(entry, () -> record(entry));
      }
    }
    database.sql(scenario.workload().drop());
    return new Result(scenario, entries);
  }

  /** A table that holds rows before each run is filled once, and then copied. */
  private void saveFilledTable() throws IOException {
    Input existing = scenario.existing();
    if (existing != null) {
      Workload workload = scenario.workload();
      String copy = Contenders.copyCsv(existing.table(), data.packed(existing));
      database.sql(
          workload.drop() + workload.create() + copy + "\nVACUUM ANALYZE " + existing.table());
      server.save(database);
    }
  }

  private void attempt(Entry entry, Step step) {
    if (entry.failure != null) {
      return;
    }
    try {
      step.run();
    } catch (BenchException | IOException e) {
      entry.fail(e instanceof BenchException ? String.valueOf(e.getMessage()) : e.toString());
      System.err.printf("%s, %s: failed%n", scenario.name(), entry.name());
    }
  }

  private void record(Entry entry) throws IOException {
    Run run = measure(entry.contender);
    if (entry.runs.isEmpty()) {
      checker.checkTable(entry.contender);
    }
    entry.runs.add(run);
    System.err.printf("%s, %s: %.2f s%n", scenario.name(), entry.name(), run.seconds());
  }

  private Run measure(Contender contender) throws IOException {
    String script = contender.command().script(data);
    data.readAhead(script);
    reset(contender);
    Duration delay = contender.delay();
    if (delay == null) {
      return time(contender, script, database);
    }
    String host = database.environment().getOrDefault("PGHOST", "localhost");
    int port = Integer.parseInt(database.environment().getOrDefault("PGPORT", "5432"));
    try (FaultProxy proxy = new FaultProxy(new InetSocketAddress(host, port), delay)) {
      return time(
          contender, script, database.with("PGHOST", "127.0.0.1").with("PGPORT", proxy.port()));
    }
  }

  private void reset(Contender contender) throws IOException {
    Workload workload = scenario.workload();
    if (scenario.existing() == null) {
      String create =
          contender.kind() == Kind.LIMIT ? workload.section("table") : workload.create();
      database.sql(workload.drop() + create + contender.before());
    } else {
      server.restore(database);
      database.sql(contender.before());
    }
    Path output = database.scratch().resolve(Contenders.OUTPUT);
    Shell.delete(output);
    Files.createDirectory(output);
    server.checkpoint();
  }

  private Run time(Contender contender, String script, Shell shell) throws IOException {
    Path usage = shell.scratch().resolve("usage");
    double serverBefore = server.cpuSeconds().orElse(Double.NaN);
    Shell.Exit exit = shell.attempt(script, "time", "-qf", "%U %S %M", "-o", usage.toString());
    double seconds = exit.seconds() + (closingCheckpoint ? server.checkpoint() : 0);
    double serverCpu = server.cpuSeconds().orElse(Double.NaN) - serverBefore;
    checker.checkExit(contender, exit);
    String[] figures = Files.readString(usage).strip().split(" ", -1);
    double clientCpu = Double.parseDouble(figures[0]) + Double.parseDouble(figures[1]);
    return new Run(seconds, clientCpu, serverCpu, Long.parseLong(figures[2]) * 1024 / 1e6);
  }
}
