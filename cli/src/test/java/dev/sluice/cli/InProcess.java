package dev.sluice.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.io.PrintWriter;

/** Runs the command in the test's own JVM. */
final class InProcess {
  private InProcess() {}

  static Command.Outcome sluice(String... args) {
    var out = new ByteArrayOutputStream();
    var err = new ByteArrayOutputStream();
    var terminal =
        new Terminal(
            new PrintStream(out, true, UTF_8), new PrintStream(err, true, UTF_8), 0, false);
    var command =
        Main.commandLine(terminal, new Interruption(terminal), args)
            .setOut(new PrintWriter(out, true, UTF_8));
    int status = Main.execute(command, args, terminal);
    return new Command.Outcome(status, out.toString(UTF_8), err.toString(UTF_8));
  }
}
