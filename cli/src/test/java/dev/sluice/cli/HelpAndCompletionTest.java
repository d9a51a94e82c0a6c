package dev.sluice.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HelpAndCompletionTest {
  private static final String SCRIPT = InProcess.sluice("completion").out();

  @Test
  void helpIsACommandToo() {
    assertThat(InProcess.sluice("help", "load")).isEqualTo(InProcess.sluice("load", "--help"));
    assertThat(InProcess.sluice("help").out()).contains("load", "tune", "serve", "ledger");
    Command.Outcome unknown = InProcess.sluice("help", "lode");
    assertThat(unknown.status()).isEqualTo(Main.WRONG_FLAGS);
    assertThat(unknown.err()).contains("no command 'lode'");
  }

  /** The part that both shells share is plain sh. */
  @ParameterizedTest
  @CsvSource({
    "'', sluice, l, load tune serve ledger completion help",
    "load, load, tr, FILE",
    "load, trips, '', FILE",
    "load, --create, tr, FILE",
    "load, --rejects, '', FILE",
    "load, --embedded, '', DIR",
    "load, -t, '', ''",
    "load, --mode, '', append replace upsert skip-existing sync",
    "load, --commit, '', end batch",
    "tune, --method, '', copy insert",
    "serve, serve, '', DIR",
    "serve, serve, --, --port --help --version",
    "help, help, '', load tune serve ledger completion help",
  })
  void offersWhatMayComeNext(String command, String previous, String word, String offer)
      throws Exception {
    String shared = SCRIPT.substring(0, SCRIPT.indexOf("_sluice_zsh"));
    String ask = shared + "_sluice_offer \"$@\"; printf %s \"$offer\"";
    Process shell = new ProcessBuilder("sh", "-c", ask, "sh", command, previous, word).start();
    assertThat(new String(shell.getInputStream().readAllBytes(), UTF_8)).isEqualTo(offer);
  }
}
