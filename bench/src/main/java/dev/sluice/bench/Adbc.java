package dev.sluice.bench;

import static java.util.stream.Collectors.joining;

import java.nio.file.Path;
import java.util.stream.Stream;

/** Runs {@code bench/arrow.py} with the Python in {@code PYTHON}, or else {@code python3}. */
final class Adbc {
  static final Path PROGRAM = Options.ROOT.resolve("bench/arrow.py");

  private Adbc() {}

  /** ADBC's {@code adbc_ingest}, with the row groups dealt out among the connections. */
  static Contender ingest(String name, Input input, int connections) {
    return new Contender(
        name,
        Contender.Kind.PEER,
        input,
        data -> script("ingest", data.packed(input), input.table(), connections));
  }

  static String script(Object... arguments) {
    String python = System.getenv().getOrDefault("PYTHON", "python3");
    return Stream.concat(Stream.of(python, PROGRAM), Stream.of(arguments))
        .map(Shell::quote)
        .collect(joining(" "));
  }
}
