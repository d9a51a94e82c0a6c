package dev.sluice.bench;

import dev.sluice.bench.Target.Verdict;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The program behind {@code bench/run}. */
public final class Bench {
  private Bench() {}

  /** Exits with 1 if a contender failed and 2 for wrong flags. A missed target is no failure. */
  public static void main(String[] arguments) throws IOException, InterruptedException {
    Locale.setDefault(Locale.ROOT);
    Options options;
    List<Scenario> scenarios;
    try {
      options = new Options(arguments);
      scenarios = select(options);
    } catch (IllegalArgumentException e) {
      System.err.println(e.getMessage() + "\n" + Options.USAGE);
      System.exit(2);
      return;
    }
    if (options.help) {
      System.out.print(Options.USAGE);
    } else if (options.list) {
      list(scenarios);
    } else {
      System.exit(run(options, scenarios));
    }
  }

  private static List<Scenario> select(Options options) {
    List<Scenario> chosen = new ArrayList<>();
    List<String> unknown = new ArrayList<>(options.names);
    List<String> absent = new ArrayList<>(options.only);
    Suites.ALL.forEach((suite, scenarios) -> {
      for (Scenario scenario : scenarios) {
        List<String> names = List.of("all", suite, scenario.name());
        unknown.removeAll(names);
        if (names.stream().anyMatch(options.names::contains)
            && !contenders(scenario, options).isEmpty()) {
          chosen.add(scenario);
          scenario.contenders().forEach(contender -> absent.remove(contender.name()));
        }
      }
    });
    if (!unknown.isEmpty()) {
      throw new IllegalArgumentException("There is no suite or scenario " + unknown.get(0) + ".");
    }
    if (!absent.isEmpty()) {
      throw new IllegalArgumentException("No chosen scenario has " + absent.get(0) + ".");
    }
    return chosen;
  }

  private static List<Contender> contenders(Scenario scenario, Options options) {
    return scenario.contenders().stream()
        .filter(contender -> options.only.isEmpty() || options.only.contains(contender.name()))
        .toList();
  }

  private static void list(List<Scenario> chosen) {
    Suites.ALL.forEach((suite, scenarios) -> {
      for (Scenario scenario : scenarios.stream().filter(chosen::contains).toList()) {
        List<String> names = scenario.contenders().stream().map(Contender::name).toList();
        System.out.printf("%-9s %-17s %s%n", suite, scenario.name(), String.join(", ", names));
        scenario.targets().forEach(t -> System.out.printf("%29s %s%n", "-", t.claim()));
      }
    });
  }

  private static int run(Options options, List<Scenario> scenarios)
      throws IOException, InterruptedException {
    Server server = new Server();
    // A hook covers Ctrl-C as well as the ordinary end.
    Runtime.getRuntime().addShutdownHook(new Thread(server::close));
    try {
      server.start(options);
      Data data = new Data(options.data, options.scale, server.database());
      if (options.filesOnly) {
        makeFiles(options, scenarios, data);
        return 0;
      }
      return options.mainClassAndArguments.isEmpty()
          ? compare(options, scenarios, server, data)
          : runMainClass(options, server.database(), data);
    } catch (BenchException e) {
      System.err.println(e.getMessage());
      return 1;
    }
  }

  private static void makeFiles(Options options, List<Scenario> scenarios, Data data)
      throws IOException {
    for (Scenario scenario : scenarios) {
      if (scenario.existing() != null) {
        data.packed(scenario.existing());
      }
      for (Contender contender : contenders(scenario, options)) {
        contender.command().script(data);
      }
    }
  }

  private static int compare(Options options, List<Scenario> scenarios, Server server, Data data)
      throws IOException {
    if (server.database().attempt("env time -qf %M true").status() != 0) {
      throw new BenchException("GNU time must be on the path, as time.");
    }
    List<String> setup = new ArrayList<>(List.of(Machine.describe()));
    setup.addAll(server.describe());
    setup.add("Scale: " + Target.plain(options.scale) + "; timed runs of each: " + options.runs);
    if (options.checkpoint) {
      setup.add("Each time includes a closing CHECKPOINT");
    }
    setup.forEach(line -> System.out.println("- " + line));

    List<Result> results = new ArrayList<>();
    for (Scenario scenario : scenarios) {
      Runner runner = new Runner(scenario, server, data, options.checkpoint);
      Result result = runner.run(contenders(scenario, options), options.runs);
      Markdown.print(result);
      results.add(result);
    }
    List<Result> headline =
        results.stream().filter(r -> Headline.SCENARIOS.contains(r.scenario())).toList();
    List<Verdict> means = Headline.geometricMeans(headline);
    if (!means.isEmpty()) {
      Markdown.heading("Geometric mean of the headline suite");
      Markdown.print(means);
    }
    if (options.json != null) {
      JsonReport.write(options.json, setup, results, means);
    }
    if (options.chart != null) {
      if (headline.isEmpty()) {
        throw new BenchException("No chart was drawn: no headline scenario ran.");
      }
      Files.writeString(options.chart, Chart.draw(headline));
    }
    return results.stream().anyMatch(Result::failed) ? 1 : 0;
  }

  private static int runMainClass(Options options, Shell database, Data data)
      throws IOException, InterruptedException {
    for (Scenario scenario : Suites.BASICS) {
      Workload workload = scenario.workload();
      data.packed(scenario.contenders().get(0).input());
      Files.writeString(data.folder().resolve(workload.table() + ".ddl"), workload.create());
      database.sql(workload.drop() + workload.create());
    }
    List<String> command =
        new ArrayList<>(List.of("bash", "-c", "exec \"$0\" $JAVA_OPTS \"$@\"", Contenders.JAVA));
    command.addAll(
        List.of(
            "-cp",
            Contenders.CLASS_PATH,
            "-Dbench.data=" + data.folder(),
            "-Dbench.root=" + Options.ROOT));
    command.addAll(options.mainClassAndArguments);
    return database.process(command).inheritIO().start().waitFor();
  }
}
