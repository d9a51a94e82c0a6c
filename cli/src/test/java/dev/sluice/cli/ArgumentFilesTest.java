package dev.sluice.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

final class ArgumentFilesTest extends CommandFixture {
  @Test
  void keepsABackslashInQuotes() throws Exception {
    db.execute("CREATE TABLE t (id int, grade text)");
    write("in.csv", "id,grade\n1,\\N\n2,N\n3,X\n");
    write("job.args", "\uFEFF# it's a note\r\nload in.csv \\\r\n -t t @more.args\r\n");
    write("more.args", "--null '\\N'\n--where \"grade IS DISTINCT FROM 'X'\"");
    assertThat(sluice.run("@job.args").status()).isZero();
    assertThat(db.value("SELECT string_agg(id || coalesce(grade, '-'), ' ' ORDER BY id) FROM t"))
        .isEqualTo("1- 2N");
  }

  @Test
  void namesAMissingFile() throws Exception {
    Command.Outcome outcome = sluice.run("load", "-t", "t", "@absent.args");
    assertThat(outcome.status()).isEqualTo(Main.WRONG_FLAGS);
    assertThat(outcome.err()).contains("argument file absent.args: there is no such file");
  }

  @Test
  void leavesValuesAlone() {
    assertThat(expand("load", "--null", "@NA", "--null=@NA", "@@pom.xml", "@"))
        .containsExactly("load", "--null", "@NA", "--null=@NA", "@pom.xml", "@");
  }

  @Test
  void refusesABrokenFile() throws Exception {
    String name = "@" + folder.resolve("job.args");
    write("job.args", "-t t\n--db 'password=secret");
    assertThatThrownBy(() -> expand(name))
        .hasMessageEndingWith("job.args: the ' on line 2 is never closed.");
    write("job.args", "'" + name + "'");
    assertThatThrownBy(() -> expand(name)).hasMessageEndingWith("it includes itself.");
    Files.write(folder.resolve("job.args"), new byte[] {(byte) 0xE9});
    assertThatThrownBy(() -> expand(name)).hasMessageEndingWith("it is not UTF-8.");
  }

  @Test
  void splitsAsTheShellDoes() throws Exception {
    List<String> pieces =
        List.of(
            "a",
            " ",
            "\t",
            "é",
            "b#",
            "\\N",
            "\\ ",
            "\\'",
            "\\\"",
            "\\\\",
            "\\\n",
            "''",
            "\"\"",
            "'\\N \"'",
            "'\\\n'",
            "'\\'",
            "\"\\N '\"",
            "\"\\\"\\\\\\$\\`\"",
            "\"a\\\nb\n#\"");
    var random = new Random(1);
    var text = new StringBuilder();
    for (int i = 0; i < 3000; i++) {
      text.append(pieces.get(random.nextInt(pieces.size())));
    }
    text.append(" # it's the end");
    write("words.sh", "printf '%s\\0' " + text);
    Process shell = new ProcessBuilder("sh", "words.sh").directory(folder.toFile()).start();
    String expected = new String(shell.getInputStream().readAllBytes(), UTF_8);
    assertThat(String.join("\0", ShellWords.of(text.toString())) + "\0").isEqualTo(expected);
  }

  private static String[] expand(String... args) {
    Terminal terminal = Terminal.system();
    return ArgumentFiles.expand(Main.commandLine(terminal, new Interruption(terminal)), args);
  }
}
