package dev.sluice.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.util.Optional;

/** Asks for a password on the terminal, without echo. */
final class PasswordPrompt {
  // Java's Console needs stdin and stdout to be the terminal, but stdin is often the data.
  private static final String READ_FROM_TERMINAL =
      """
      [ -t 2 ] && exec </dev/tty && saved=$(stty -g) || exit 1
      trap 'stty "$saved"; echo >&2' EXIT
      trap 'exit 1' INT TERM
      stty -echo
      printf %s "$1" >&2
      IFS= read -r password && printf %s "$password"
      """;

  private PasswordPrompt() {}

  /** Empty if there is no terminal, or the user enters nothing. */
  static Optional<String> ask(String prompt) {
    boolean windows = System.getProperty("os.name").startsWith("Windows");
    return (windows ? askConsole(prompt) : askShell(prompt)).filter(text -> !text.isEmpty());
  }

  private static Optional<String> askConsole(String prompt) {
    return Optional.ofNullable(System.console())
        .map(console -> console.readPassword("%s", prompt))
        .map(String::new);
  }

  private static Optional<String> askShell(String prompt) {
    var shell = new ProcessBuilder("/bin/sh", "-c", READ_FROM_TERMINAL, "sluice", prompt);
    try (var answer = shell.redirectError(Redirect.INHERIT).start().getInputStream()) {
      return Optional.of(new String(answer.readAllBytes(), UTF_8));
    } catch (IOException e) {
      return Optional.empty(); // The caller's error names the other ways to give a password.
    }
  }
}
