package dev.sluice.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

final class WindowsLauncherTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          cmd.exe /c ""C:\\a b\\sluice.cmd" load --db postgres://h/d?a=1&sslmode=require" ; true
          cmd.exe /c ""C:\\a b\\sluice.cmd" load --where id>5 -t t"                       ; true
          cmd.exe /C C:\\bin\\SLUICE.CMD load --set a=b||c                                ; true
          cmd.exe /c ""C:\\a b\\sluice.cmd" load --where "id>5 and a&b = 1""              ; false
          cmd.exe /c sluice.cmd load -t t <in.csv >log 2>&1 && echo done                  ; false
          cmd.exe /c nightly.cmd a>b                                                      ; false
          "C:\\Windows\\system32\\cmd.exe"                                                ; false
          """)
  void tellsAnOperatorInAnArgumentFromOneThatIsMeant(String line, boolean cut) {
    assertThat(WindowsLauncher.cutsAnArgument(line)).isEqualTo(cut);
  }
}
