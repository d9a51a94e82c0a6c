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
import java.util.function.BiFunction;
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
    String launcher = Options.ROOT.resolve("sluice").toString();
    String load = quote(System.getenv().getOrDefault("SLUICE", launcher)) + " load";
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
            case GZIP_FOLDER -> copyGzipFiles(into, Data.list(path));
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
          return switch (input.packing()) {
            case FOLDER -> together(shares(data, input), files -> copyFiles(into, files));
            case GZIP_FOLDER -> together(shares(data, input), files -> copyGzipFiles(into, files));
            default -> together(data.parts(input), part -> psql(copyCsv(into, part)));
          };
        });
  }

  /** The same over a file, with COPY's own filter. */
  static Contender parallelCopy(Input input, String condition) {
    return peer(
        "parallel-copy",
        input,
        data ->
            together(
                data.parts(input),
                part -> psql(copyCsv(input.table(), part) + " WHERE " + condition)));
  }

  /** On each core, a part of the file goes to a temporary table, and is merged from there. */
  static Contender parallelMerge(Input input) {
    return peer(
        "parallel-merge",
        input,
        data -> mergeParts(data, input, data.parts(input), Contenders::copyCsv));
  }

  /** The server taking ready-made binary COPY on one connection per core. */
  static Contender limit(Input input) {
    return limit(input, "");
  }

  /** The same with COPY's own filter, unless that is empty. */
  static Contender limit(Input input, String condition) {
    String where = condition.isEmpty() ? "" : " WHERE " + condition;
    return new Contender(
        "limit",
        Kind.LIMIT,
        input,
        data -> {
          String into = into(data, input);
          String copy =
              together(data.binaryParts(input), part -> psql(copyBinary(into, part) + where));
          String indexes = input.workload().indexes();
          return indexes.isEmpty()
              ? copy
              : "(" + copy + ")\n" + psql("SET maintenance_work_mem = '256MB'", indexes);
        });
  }

  /** {@link #parallelMerge} of ready-made binary. */
  static Contender mergeLimit(Input input) {
    return new Contender(
        "limit",
        Kind.LIMIT,
        input,
        data -> mergeParts(data, input, data.binaryParts(input), Contenders::copyBinary));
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

  private static String copyBinary(String into, Path file) {
    return "\\copy " + into + " FROM " + literal(file) + " BINARY";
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

  private static String copyGzipFiles(String into, List<Path> files) {
    String copy = "\\copy " + into + " FROM PROGRAM %s CSV HEADER";
    return psql(
        files.stream()
            .map(file -> copy.formatted(literal("zcat " + quote(file))))
            .toArray(String[]::new));
  }

  /** Merges on the first column, and writes only the rows that differ. */
  private static String mergeParts(
      Data data, Input input, List<Path> parts, BiFunction<String, Path, String> copy)
      throws IOException {
    List<String> columns = List.of(data.columns(input).split(","));
    List<String> values = columns.subList(1, columns.size());
    String merge =
        """
        ANALYZE staging (%2$s);
        MERGE INTO %1$s t USING staging s ON t.%2$s = s.%2$s
        WHEN MATCHED AND (t.%3$s) IS DISTINCT FROM (s.%4$s) THEN UPDATE SET (%5$s) = (s.%4$s)
        WHEN NOT MATCHED THEN INSERT VALUES (s.%2$s, s.%4$s)
        """
            .formatted(
                input.table(),
                columns.getFirst(),
                String.join(", t.", values),
                String.join(", s.", values),
                String.join(", ", values));
    return together(
        parts, part -> staged("LIKE " + input.table(), copy.apply("staging", part), merge));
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

  private static List<List<Path>> shares(Data data, Input folder) throws IOException {
    List<Path> files = Data.list(data.packed(folder));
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
