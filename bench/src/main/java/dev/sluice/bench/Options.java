package dev.sluice.bench;

import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The command line of {@code bench/run}. */
final class Options {
  static final String USAGE =
      """
      Usage: bench/run [SUITE or SCENARIO...] [flags]    default: headline; all runs every suite
             bench/run [flags] java CLASS [ARGS...]
        --list              show suites, scenarios, contenders and targets
        --scale F           multiply the row counts (1)
        --runs N            timed runs of each contender (3)
        --only NAME,...     run only these contenders
        --data DIR          where the files are cached (bench/data)
        --pg-bin DIR        PostgreSQL's programs (pg_config --bindir)
        --existing          use a scratch database on the server in the PG* variables
        --default-settings  leave the scratch server's settings as initdb makes them
        --checkpoint        time a closing CHECKPOINT as part of each run
        --files-only        make the files, and time nothing
        --json FILE         write every run and verdict
        --chart FILE.svg    draw the headline suite
      """;

  /** The checkout, as {@code bench/run} passes it. */
  static final Path ROOT = Path.of(System.getProperty("bench.root", "")).toAbsolutePath();

  final List<String> names = new ArrayList<>();
  List<String> only = List.of();
  List<String> mainClassAndArguments = List.of();
  double scale = 1;
  int runs = 3;
  Path data = ROOT.resolve("bench/data");
  @Nullable Path pgBin;
  @Nullable Path json;
  @Nullable Path chart;
  boolean existing;
  boolean defaultSettings;
  boolean checkpoint;
  boolean filesOnly;
  boolean list;
  boolean help;

  Options(String[] arguments) {
    Deque<String> rest = new ArrayDeque<>(List.of(arguments));
    while (!rest.isEmpty()) {
      String word = rest.remove();
      try {
        accept(word, rest);
      } catch (NumberFormatException e) {
        throw new IllegalArgumentException(word + " needs a number.", e);
      }
    }
    if (!(scale > 0) || runs < 1) {
      throw new IllegalArgumentException("--scale and --runs must be positive.");
    }
    if (existing && defaultSettings) {
      throw new IllegalArgumentException("--default-settings cannot change an existing server.");
    }
    if (names.isEmpty()) {
      names.add(list ? "all" : "headline");
    }
  }

  private void accept(String word, Deque<String> rest) {
    switch (word) {
      case "--scale" -> scale = Double.parseDouble(value(word, rest));
      case "--runs" -> runs = Integer.parseInt(value(word, rest));
      case "--only" -> only = List.of(value(word, rest).split(","));
      case "--data" -> data = path(word, rest);
      case "--pg-bin" -> pgBin = path(word, rest);
      case "--json" -> json = path(word, rest);
      case "--chart" -> chart = path(word, rest);
      case "--existing" -> existing = true;
      case "--default-settings" -> defaultSettings = true;
      case "--checkpoint" -> checkpoint = true;
      case "--files-only" -> filesOnly = true;
      case "--list" -> list = true;
      case "--help", "-h" -> help = true;
      case "java" -> {
        rest.addFirst(value(word, rest));
        mainClassAndArguments = List.copyOf(rest);
        rest.clear();
      }
      default -> {
        if (word.startsWith("-")) {
          throw new IllegalArgumentException("There is no flag " + word + ".");
        }
        names.add(word);
      }
    }
  }

  private static Path path(String flag, Deque<String> rest) {
    return Path.of(value(flag, rest)).toAbsolutePath();
  }

  private static String value(String flag, Deque<String> rest) {
    if (rest.isEmpty()) {
      throw new IllegalArgumentException(flag + " needs a value.");
    }
    return rest.remove();
  }
}
