package dev.sluice.bench;

import static dev.sluice.bench.Shell.literal;
import static dev.sluice.bench.Shell.quote;
import static java.util.stream.Collectors.joining;

import dev.sluice.bench.Contender.Kind;
import dev.sluice.bench.Input.Packing;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The commands that are timed. */
final class Contenders {
  static final String JAVA = Path.of(System.getProperty("java.home"), "bin", "java").toString();
  static final String CLASS_PATH = System.getProperty("java.class.path");

  /** A folder, beside the scripts, that is emptied before each run. */
  static final String OUTPUT = "output";

  static final String REJECTS = OUTPUT + "/rejects.csv";

  private Contenders() {}

  static Contender sluice(Input input, String... flags) {
    List<String> all = new ArrayList<>(List.of("--table", input.table(), "--json"));
    all.addAll(List.of(flags));
    if (input.badEvery() > 0) {
      all.addAll(List.of("--max-errors", "unlimited", "--rejects", REJECTS));
    }
    String load = quote(Options.ROOT.resolve("sluice")) + " load";
    return new Contender(
        "sluice", Kind.SLUICE, input, data -> words(load, source(data, input), words(all)));
  }

  static Contender library(Input input) {
    String load = java(CLASS_PATH, "LibraryLoad");
    return new Contender(
        "library", Kind.LIBRARY, input, data -> words(load, source(data, input), input.table()));
  }

  /** psql's {@code \copy}, behind the program that unpacks the input if it needs one. */
  static Contender copy(Input input) {
    return peer(
        "copy",
        input,
        data -> {
          Path path = data.packed(input);
          String into = into(data, input);
          String fromPipe = " | " + psql("\\copy " + into + " FROM PSTDIN CSV HEADER");
          return switch (input.packing()) {
            case FILE -> psql(copyCsv(into, path));
            case PARQUET, LARGE_PARQUET -> throw new BenchException("COPY cannot read Parquet.");
            case GZIP -> "zcat <" + quote(path) + fromPipe;
            case ZSTD_ON_STDIN -> "zstd -dc <" + quote(path) + fromPipe;
            case FOLDER, OBJECTS -> copyFiles(into, Data.list(path));
          };
        });
  }

  /** One {@code \copy} per core, over a file split beforehand or a share of a folder's files. */
  static Contender parallelCopy(Input input) {
    return peer(
        "parallel-copy",
        input,
        data -> {
          String into = into(data, input);
          return input.packing() == Packing.FOLDER
              ? together(shares(Data.list(data.packed(input))), files -> copyFiles(into, files))
              : together(data.parts(input), part -> psql(copyCsv(into, part)));
        });
  }

  /** The server taking ready-made binary COPY on one connection per core. */
  static Contender limit(Input input) {
    Function<Path, String> copy =
        part -> psql("\\copy " + input.table() + " FROM " + literal(part) + " BINARY");
    return new Contender(
        "limit", Kind.LIMIT, input, data -> together(data.binaryParts(input), copy));
  }

  static Contender jsonb(Input input) {
    return peer("jsonb", input, data -> stageJson(input, data.packed(input)));
  }

  static Contender parallelJsonb(Input input) {
    return peer(
        "parallel-jsonb", input, data -> together(data.parts(input), p -> stageJson(input, p)));
  }

  static Contender psqlUpsert(Input input) {
    return peer(
        "psql-upsert",
        input,
        data ->
            staged(
                "LIKE " + input.table(),
                copyCsv("staging", data.packed(input)),
                words("INSERT INTO", input.table(), "TABLE staging", onConflict(data, input))));
  }

  static Contender jdbcInsert(Input input) {
    return peer("jdbc-insert", input, data -> batches(data, input, ""));
  }

  static Contender jdbcUpsert(Input input) {
    return peer("jdbc-upsert", input, data -> batches(data, input, onConflict(data, input)));
  }

  /** One connection and the driver's defaults, which alone let the last row with a key win. */
  static Contender plainJdbcUpsert(Input input) {
    return peer(
        "plain-jdbc-upsert",
        input,
        data ->
            words(
                jdbc("JdbcBatches"),
                "false",
                input.table(),
                quote(onConflict(data, input)),
                quote(data.packed(input))));
  }

  static Contender jdbcSelect(Input input) {
    return new Contender("jdbc-select-1", Kind.IDLE, input, data -> jdbc("JdbcSelect"));
  }

  static Contender pgloader(Input input) {
    // A reader and a writer per core; "postgresql:///" leaves the server to the PG* variables.
    return peer(
        "pgloader",
        input,
        data ->
            """
            pgloader --root-dir "$PWD/%s/" --type csv --with 'skip header = 1' \
            --with "fields terminated by ','" --with 'workers = %d' --with 'concurrency = %d' \
            %s "postgresql:///$PGDATABASE?tablename=%s"
            """
                .formatted(
                    OUTPUT,
                    2 * Machine.CORES,
                    Machine.CORES,
                    quote(data.packed(input)),
                    input.table()));
  }

  static String copyCsv(String into, Path file) {
    return "\\copy " + into + " FROM " + literal(file) + " CSV HEADER";
  }

  private static Contender peer(String name, Input input, Contender.Command command) {
    return new Contender(name, Kind.PEER, input, command);
  }

  private static String source(Data data, Input input) throws IOException {
    return (input.packing() == Packing.ZSTD_ON_STDIN ? "- <" : "") + quote(data.packed(input));
  }

  private static String into(Data data, Input input) throws IOException {
    return input.table() + " (" + data.columns(input) + ")";
  }

  // One COPY for all the files spares a round trip and a commit for each.
  private static String copyFiles(String into, List<Path> files) {
    return words("tail -q -n +2", words(files), "|", psql("\\copy " + into + " FROM PSTDIN CSV"));
  }

  private static String stageJson(Input input, Path file) {
    return staged(
        "doc jsonb",
        "\\copy staging FROM "
            + literal(file)
            + " (FORMAT csv, QUOTE e'\\x01', DELIMITER e'\\x02')",
        "INSERT INTO %1$s SELECT r.* FROM staging, jsonb_populate_record(NULL::%1$s, doc) r"
            .formatted(input.table()));
  }

  // The staging table writes no WAL, and has the buffers to stay in memory.
  private static String staged(String columns, String copy, String insert) {
    return psql(
        "SET temp_buffers = '2GB'", "CREATE TEMP TABLE staging (" + columns + ")", copy, insert);
  }

  /** The clause of an upsert on the first column. */
  private static String onConflict(Data data, Input input) throws IOException {
    List<String> columns = List.of(data.columns(input).split(","));
    return "ON CONFLICT (%s) DO UPDATE SET ".formatted(columns.get(0))
        + columns.stream().skip(1).map(c -> c + " = excluded." + c).collect(joining(", "));
  }

  private static String batches(Data data, Input input, String clause) throws IOException {
    return words(
        jdbc("JdbcBatches"), "true", input.table(), quote(clause), words(data.parts(input)));
  }

  // Only the harness and the driver, so that the JDBC programs start as fast as they can.
  private static String jdbc(String program) {
    List<String> entries = List.of(CLASS_PATH.split(File.pathSeparator));
    Stream<String> driver =
        entries.stream().filter(entry -> new File(entry).getName().matches("postgresql-\\d.*"));
    return java(
        Stream.concat(Stream.of(entries.get(0)), driver).collect(joining(File.pathSeparator)),
        program);
  }

  private static String java(String classPath, String program) {
    return words(quote(JAVA), "-cp", quote(classPath), "dev.sluice.bench." + program);
  }

  private static String psql(String... commands) {
    return "psql -qX -v ON_ERROR_STOP=1"
        + Stream.of(commands).map(command -> " -c " + quote(command)).collect(joining());
  }

  /** Runs a command for each item at once, and fails, when all have ended, if any failed. */
  private static <T> String together(List<T> items, Function<T, String> command) {
    return items.stream().map(i -> command.apply(i) + " & pids+=($!)\n").collect(joining())
        + "for pid in \"${pids[@]}\"; do wait $pid || status=$?; done; exit ${status:-0}";
  }

  private static List<List<Path>> shares(List<Path> files) {
    int count = Math.min(Machine.CORES, files.size());
    return IntStream.range(0, count)
        .mapToObj(i -> files.subList(i * files.size() / count, (i + 1) * files.size() / count))
        .toList();
  }

  private static String words(String... shellText) {
    return String.join(" ", shellText);
  }

  private static String words(List<?> toQuote) {
    return toQuote.stream().map(Shell::quote).collect(joining(" "));
  }
}
