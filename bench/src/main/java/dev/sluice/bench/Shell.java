package dev.sluice.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Runs bash scripts in a scratch folder, with a fixed environment. */
record Shell(Path scratch, Map<String, String> environment) {
  private static final int TIMEOUT_MINUTES = 60;

  /** How a script ended. */
  record Exit(int status, String out, String errors, double seconds) {
    BenchException failure() {
      List<String> lines = (errors.isBlank() ? out : errors).strip().lines().toList();
      List<String> last = lines.subList(Math.max(0, lines.size() - 4), lines.size());
      return new BenchException("exit status " + status + ": " + String.join(" ", last));
    }
  }

  Shell with(String variable, Object value) {
    Map<String, String> changed = new HashMap<>(environment);
    changed.put(variable, value.toString());
    return new Shell(scratch, changed);
  }

  ProcessBuilder process(List<String> command) {
    ProcessBuilder builder = new ProcessBuilder(command);
    builder.environment().clear();
    builder.environment().putAll(environment);
    return builder;
  }

  /** Runs a script that must succeed, and returns its output. */
  String run(String script) throws IOException {
    Exit exit = attempt(script);
    if (exit.status() != 0) {
      throw exit.failure();
    }
    return exit.out().strip();
  }

  /** Runs SQL and psql commands, and returns the bare result rows. */
  String sql(String sql) throws IOException {
    return run(psql(sql));
  }

  /** Runs a script, under the given wrapper command if there is one. */
  Exit attempt(String script, String... wrapper) throws IOException {
    // A file, since a script that lists thousands of inputs is too long for an argument.
    Path file = Files.writeString(scratch.resolve("script"), script + "\n");
    Path out = scratch.resolve("stdout");
    Path errors = scratch.resolve("stderr");
    Stream<String> bash = Stream.of("bash", "-eo", "pipefail", file.toString());
    ProcessBuilder builder =
        process(Stream.concat(Stream.of(wrapper), bash).toList())
            .directory(scratch.toFile())
            .redirectOutput(out.toFile())
            .redirectError(errors.toFile());
    long start = System.nanoTime();
    int status = await(builder.start());
    double seconds = (System.nanoTime() - start) / 1e9;
    return new Exit(status, text(out), text(errors), seconds);
  }

  private static int await(Process process) throws IOException {
    process.getOutputStream().close();
    try {
      if (process.waitFor(TIMEOUT_MINUTES, TimeUnit.MINUTES)) {
        return process.exitValue();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    process.descendants().forEach(ProcessHandle::destroyForcibly);
    process.destroyForcibly();
    throw new BenchException("interrupted, or no end after " + TIMEOUT_MINUTES + " minutes");
  }

  // Unlike Files.readString, this tolerates a program that writes another encoding.
  private static String text(Path file) throws IOException {
    return new String(Files.readAllBytes(file), UTF_8);
  }

  /** The command that feeds a script to psql. */
  static String psql(String sql) {
    return "printf '%s\\n' " + quote(sql) + " | psql -qXAt -v ON_ERROR_STOP=1";
  }

  static String quote(Object word) {
    return "'" + word.toString().replace("'", "'\\''") + "'";
  }

  /** A string as SQL and psql quote it. */
  static String literal(Object value) {
    return "'" + value.toString().replace("'", "''") + "'";
  }

  static void delete(Path tree) throws IOException {
    if (Files.exists(tree)) {
      try (Stream<Path> paths = Files.walk(tree)) {
        for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
          Files.delete(path);
        }
      }
    }
  }
}
