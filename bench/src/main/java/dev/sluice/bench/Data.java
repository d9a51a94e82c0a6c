package dev.sluice.bench;

import static dev.sluice.bench.Shell.literal;
import static dev.sluice.bench.Shell.quote;

import java.io.BufferedReader;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Makes each input file once, and again only when its recipe changes. */
final class Data {
  private static final int SMALL_FILES = 2000;
  private static final int GZIP_FILES = 24;
  private static final int OBJECTS = 200;
  private static final int REPEATS = 10;

  private final Path folder;
  private final double scale;
  private final Shell database;
  private final Set<Path> known = new HashSet<>();

  private interface Maker {
    void make(Path target) throws IOException;
  }

  Data(Path root, double scale, Shell database) throws IOException {
    String name = "scale-" + BigDecimal.valueOf(scale).stripTrailingZeros().toPlainString();
    this.folder = Files.createDirectories(root.resolve(name));
    this.scale = scale;
    this.database = database;
  }

  Path folder() {
    return folder;
  }

  long rows(Input input) {
    return input.scaled() ? scaled(input.rows()) : input.rows();
  }

  long badRows(Input input) {
    return input.badEvery() == 0 ? 0 : rows(input) / input.badEvery();
  }

  /** The input as a contender gets it: one file, an archive or a folder. */
  Path packed(Input input) throws IOException {
    return switch (input.packing()) {
      case FILE -> file(input);
      case GZIP -> compressed(input, "gzip", ".gz");
      case PARQUET -> parquet(input, input, "usual");
      case LARGE_PARQUET -> parquet(input, input.withRows(input.rows() / REPEATS), "large");
      case ZSTD_ON_STDIN -> compressed(input, "zstd", ".zst");
      case FOLDER -> split(input, (int) scaled(SMALL_FILES));
      case GZIP_FOLDER -> gzipFolder(input);
      case OBJECTS -> split(input, (int) scaled(OBJECTS));
    };
  }

  /** The column names of a CSV input, separated by commas. */
  String columns(Input input) throws IOException {
    try (BufferedReader reader = Files.newBufferedReader(file(input))) {
      return reader.readLine();
    }
  }

  /** The input cut into one file per core. */
  List<Path> parts(Input input) throws IOException {
    return list(split(input, Machine.CORES));
  }

  /** The same parts in COPY's binary format, as the server itself writes it. */
  List<Path> binaryParts(Input input) throws IOException {
    List<Path> parts = parts(input);
    Workload workload = input.workload();
    Maker convert =
        target -> {
          Files.createDirectory(target);
          List<String> script = new ArrayList<>(List.of(workload.drop(), workload.create()));
          script.add(
              "CREATE TEMP TABLE part AS SELECT %s FROM %s;"
                  .formatted(columns(input), input.table()));
          for (int i = 0; i < parts.size(); i++) {
            script.add("\\copy part FROM " + literal(parts.get(i)) + " (FORMAT csv, HEADER)");
            script.add("\\copy part TO " + literal(target.resolve(i + ".bin")) + " BINARY");
            script.add("TRUNCATE part;");
          }
          script.add(workload.drop());
          database.sql(String.join("\n", script));
        };
    String name = input.fileName() + ".binary-" + parts.size();
    return list(cached(name, recipe(input) + workload.create(), convert));
  }

  static List<Path> list(Path directory) throws IOException {
    try (Stream<Path> files = Files.list(directory)) {
      return files.sorted().toList();
    }
  }

  private Path file(Input input) throws IOException {
    String sql = recipe(input);
    return cached(
        input.fileName(), sql, target -> database.run(Shell.psql(sql) + " >" + quote(target)));
  }

  private String recipe(Input input) throws IOException {
    String copy =
        input.section().equals(Input.PLAIN)
            ? "COPY (TABLE records) TO STDOUT (FORMAT csv, HEADER);"
            : input.workload().section(input.section());
    return String.join(
        "\n",
        "\\set rows " + rows(input),
        "\\set every " + input.badEvery(),
        "SET client_encoding = UTF8; SET DateStyle = ISO; SET TimeZone = UTC; SET seed = 0.42;",
        input.workload().section("records"),
        copy);
  }

  private Path compressed(Input input, String program, String suffix) throws IOException {
    String command = program + " <" + quote(file(input)) + " >";
    return cached(
        input.fileName() + suffix, recipe(input), target -> database.run(command + quote(target)));
  }

  private Path gzipFolder(Input input) throws IOException {
    Path file = file(input);
    return cached(
        input.fileName() + ".gzip-" + GZIP_FILES,
        recipe(input),
        target -> {
          Splitter.split(file, rows(input), GZIP_FILES, target);
          database.run("gzip -r " + quote(target));
        });
  }

  private Path parquet(Input input, Input csv, String layout) throws IOException {
    String command = Adbc.script("write", layout, rows(input), file(csv));
    return cached(
        input.label() + "-" + layout + ".parquet",
        recipe(csv) + rows(input) + Files.readString(Adbc.PROGRAM),
        target -> database.run(command + " " + quote(target)));
  }

  private Path split(Input input, int count) throws IOException {
    Path file = file(input);
    return cached(
        input.fileName() + ".split-" + count,
        recipe(input),
        target -> Splitter.split(file, rows(input), count, target));
  }

  private Path cached(String name, String recipe, Maker maker) throws IOException {
    Path target = folder.resolve(name);
    Path stamp = folder.resolve("." + name + ".recipe");
    if (!Files.exists(target) || !Files.exists(stamp) || !Files.readString(stamp).equals(recipe)) {
      System.err.println("Making " + name);
      // The stamp comes last, so that a file cut short is never taken for complete.
      Files.deleteIfExists(stamp);
      Shell.delete(target);
      maker.make(target);
      Files.writeString(stamp, recipe);
    }
    known.add(target);
    return target;
  }

  /** Reads the files that the script names, which the system may have dropped from its cache. */
  void readAhead(String script) throws IOException {
    for (Path path : known) {
      if (script.contains(path.toString())) {
        database.run("find " + quote(path) + " -type f -exec cat {} + >/dev/null");
      }
    }
  }

  private long scaled(long count) {
    return Math.max(1, Math.round(count * scale));
  }
}
