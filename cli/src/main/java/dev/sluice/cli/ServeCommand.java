package dev.sluice.cli;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.embedded.EmbeddedPostgres;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.PositionalParamSpec;
import picocli.CommandLine.TypeConversionException;

/** {@code sluice serve}. */
final class ServeCommand implements Subcommand {
  private static final Duration BETWEEN_CHECKS = Duration.ofMillis(200);
  private static final int HIGHEST_PORT = 65_535;

  private static final class Flags extends FlagGroup {
    final Flag<Integer> port =
        converted(
            "--port",
            "N",
            ServeCommand::port,
            "The port to listen on, at 127.0.0.1. Default: any free one.");

    Flags() {
      super("Server");
    }
  }

  private final Flags flags = new Flags();
  private final PositionalParamSpec folder =
      PositionalParamSpec.builder()
          .paramLabel("DIR")
          .type(Path.class)
          .index("0")
          .required(true)
          .description("The server's folder: new, empty, or made by --embedded.")
          .build();
  private final Terminal terminal;
  private final Interruption interruption;

  ServeCommand(Terminal terminal, Interruption interruption) {
    this.terminal = terminal;
    this.interruption = interruption;
  }

  @Override
  public List<FlagGroup> groups() {
    return List.of(flags);
  }

  @Override
  public void describe(CommandSpec spec) {
    spec.name("serve")
        .add(folder)
        .usageMessage()
        .header("Run the embedded server until Ctrl-C, for psql or a GUI.")
        .customSynopsis("sluice serve DIR [--port N]")
        .description("%nPrints how to connect. Meanwhile, a load with --embedded DIR uses it.%n");
  }

  @Override
  public Integer call() throws InterruptedException {
    Path dir = folder.getValue();
    interruption.beginServing();
    try {
      if (EmbeddedPostgres.servedIn(dir).isPresent()) {
        terminal.error(
            dir + " is already being served. Its port is in " + dir.resolve("port") + ".");
        return Main.FAILED;
      }
      try (var server = EmbeddedPostgres.start(dir, requireNonNullElse(flags.port.value(), 0))) {
        announce(server, dir);
        while (!interruption.isRequested()) {
          if (!server.isRunning()) {
            terminal.error("The server has stopped. Its log is " + dir.resolve("server.log") + ".");
            return Main.FAILED;
          }
          Thread.sleep(BETWEEN_CHECKS);
        }
      }
    } catch (IOException | UncheckedIOException e) {
      terminal.error(String.valueOf(e.getMessage()));
      return Main.FAILED;
    }
    terminal.note("Stopped. The data stays in " + dir + ".");
    return ExitCode.OK;
  }

  private void announce(EmbeddedPostgres server, Path dir) throws IOException {
    terminal.result(
        """
        PostgreSQL is running in %s. Press Ctrl-C to stop it.

          psql '%s'

        For a GUI: host 127.0.0.1, port %s, database postgres, user postgres, and the password in
        %s\
        """
            .formatted(dir, server.share(), server.port(), server.passwordFile()));
  }

  private static int port(String text) {
    int port = text.matches("\\d{1,5}") ? Integer.parseInt(text) : 0;
    if (port < 1 || port > HIGHEST_PORT) {
      throw new TypeConversionException("expected a port from 1 to 65535, not '" + text + "'");
    }
    return port;
  }
}
