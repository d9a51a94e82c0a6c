package dev.sluice.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Runs the command as a process of its own, in a folder, on a test's database. */
record Command(Path folder, String uri, List<String> javaOptions) {
  record Outcome(int status, String out, String err) {}

  Command(Path folder, String uri) {
    this(folder, uri, List.of());
  }

  Command inHeap(String size) {
    return new Command(folder, uri, List.of("-Xmx" + size));
  }

  Outcome run(String... args) throws IOException, InterruptedException {
    Process process = start(args);
    process.getOutputStream().close();
    return finish(process);
  }

  Process start(String... args) throws IOException {
    return startUnder(List.of(), args);
  }

  /** The command line becomes the last arguments of {@code wrapper}. */
  Process startUnder(List<String> wrapper, String... args) throws IOException {
    List<String> line =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "@" + Path.of("src/dist/lib/jvm.options").toAbsolutePath(),
                "-XX:TieredStopAtLevel=1"));
    line.addAll(0, wrapper);
    line.addAll(javaOptions);
    line.addAll(List.of("-cp", System.getProperty("java.class.path"), Main.class.getName()));
    line.addAll(List.of(args));
    if (!uri.isEmpty()) {
      line.addAll(List.of("--db", uri));
    }
    var builder =
        new ProcessBuilder(line)
            .directory(folder.toFile())
            .redirectOutput(folder.resolve(".out").toFile())
            .redirectError(folder.resolve(".err").toFile());
    builder.environment().keySet().removeIf(name -> name.startsWith("PG"));
    return builder.start();
  }

  Outcome finish(Process process) throws IOException, InterruptedException {
    return new Outcome(
        process.waitFor(),
        Files.readString(folder.resolve(".out")),
        Files.readString(folder.resolve(".err")));
  }
}
