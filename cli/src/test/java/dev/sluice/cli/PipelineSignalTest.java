package dev.sluice.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.OutputStream;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Ctrl-C on a pipeline reaches the whole process group, and so also ends the input. */
final class PipelineSignalTest extends CommandFixture {
  /** More than a pipe holds: once it is written, the command is reading. */
  private static final byte[] ROWS = ("id\n" + "1234567\n".repeat(20_000)).getBytes(UTF_8);

  @BeforeEach
  void createTableAndPipe() throws Exception {
    Files.createDirectory(folder.resolve("pipes"));
    run("mkfifo", "pipes/in.csv");
    db.execute("CREATE TABLE t (id int)");
  }

  /** The worst order, made certain: the group has the signal, and the JVM never hears of it. */
  @ParameterizedTest
  @CsvSource({"-, TERM", "pipes/in.csv, KILL", "pipes, TERM", "pipes/*.csv, TERM"})
  void aSignalWinsOverTheEndOfInput(String file, String signal) throws Exception {
    Process load = sluice.start("load", file, "-t", "t");
    try (OutputStream pipe = open(load, file)) {
      pipe.write(ROWS);
      pipe.flush();
      List<String> children = load.children().map(child -> Long.toString(child.pid())).toList();
      assertThat(children).hasSize(1);
      run("sh", "-c", "kill -" + signal + " " + children.get(0));
    }
    Command.Outcome outcome = sluice.finish(load);
    assertThat(outcome.err()).contains("The load was cancelled.", "Nothing was loaded.");
    assertThat(outcome.status()).isEqualTo(Main.FAILED);
    assertThat(db.value("SELECT count(*) FROM t")).isEqualTo("0");
  }

  /** As a terminal does it. The producer signals the group, itself included, after its rows. */
  @ParameterizedTest
  @ValueSource(strings = {"INT", "QUIT"})
  @EnabledOnOs(value = OS.LINUX, disabledReason = "needs setsid and GNU env")
  void aSignalToTheGroupCommitsNothing(String signal) throws Exception {
    Files.write(folder.resolve("rows.csv"), ROWS);
    String pipeline =
        "ulimit -c 0; trap : INT QUIT; (cat rows.csv; kill -%s 0) | \"$@\"".formatted(signal);
    // A build that runs in the background ignores these signals, and so would its children.
    List<String> group =
        List.of("setsid", "-w", "env", "--default-signal=INT,QUIT", "sh", "-c", pipeline, "sh");
    Command.Outcome outcome = sluice.finish(sluice.startUnder(group, "load", "-t", "t"));
    assertThat(outcome.err()).contains("The load was cancelled.", "Nothing was loaded.");
    assertThat(db.value("SELECT count(*) FROM t")).isEqualTo("0");
  }

  @Test
  void withoutASignalEveryPipeIsLoaded() throws Exception {
    Process load = sluice.start("load", "-", "pipes", "-t", "t");
    for (String file : List.of("-", "pipes")) {
      try (OutputStream pipe = open(load, file)) {
        pipe.write(ROWS);
      }
    }
    assertThat(sluice.finish(load).status()).isZero();
    assertThat(db.value("SELECT count(*) FROM t")).isEqualTo("40000");
  }

  private OutputStream open(Process load, String file) throws Exception {
    return file.equals("-")
        ? load.getOutputStream()
        : Files.newOutputStream(folder.resolve("pipes/in.csv"));
  }

  private void run(String... line) throws Exception {
    assertThat(new ProcessBuilder(line).directory(folder.toFile()).start().waitFor()).isZero();
  }
}
