package dev.sluice.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class TuneCommandTest extends CommandFixture {
  @BeforeEach
  void createTableAndFile() throws IOException {
    db.execute("CREATE TABLE \"<b>\" (id int)");
    write("<i>.csv", "id", 2000, Integer::toString);
  }

  private Command.Outcome tune(String flags) {
    String file = folder.resolve("<i>.csv").toString();
    return InProcess.sluice(
        Stream.concat(
                Stream.of("tune", file, "--db", db.uri(), "-t", "<b>", "--budget", "1ms"),
                Stream.of(flags.split(" ", -1)))
            .toArray(String[]::new));
  }

  @Test
  void drawsAGridOnAPageThatKeepsNamesAsText() throws IOException {
    Path page = folder.resolve("tune.html");
    assertThat(tune("--batch-size 100,1k --queue-limit 1,4,16 --report " + page).out())
        .contains("--batch-size 1000 --queue-limit 16", "reader blocked", "keep the defaults")
        .doesNotContain("Use:");
    String html = Files.readString(page);
    assertThat(html)
        .contains(
            "&lt;b&gt;", "&lt;i&gt;.csv", "database " + db.name(), " UTC", "keep the defaults")
        .doesNotContain("<b>", "<i>", "http", "<script");
    assertThat(html.split("style=\"--shade", -1)).as("six cells in three maps").hasSize(19);
  }

  @Test
  void theJsonHasEachCellAndNoFlagsWhereTheDefaultsWin() {
    assertThat(tune("--batch-bytes 4KB --workers 1 --method copy,INSERT --json").out())
        .startsWith("{\"status\":\"tuned\",\"flags\":\"\",")
        .contains(
            "\"flags\":\"--method insert --workers 1 --batch-bytes 4KB\"",
            "\"reader_blocked_seconds\":");
  }

  @Test
  void refusesAListThatMayBeOneNumber() {
    Command.Outcome outcome = tune("--batch-size 10,000");
    assertThat(outcome.status()).isEqualTo(Main.WRONG_FLAGS);
    assertThat(outcome.err()).contains("write 10000 or 10k");
  }

  @Test
  void theHelpListsOnlyWhatItTakesAndTheRestIsRefusedByName() {
    assertThat(InProcess.sluice("help", "tune").out())
        .contains("--queue-limit=N,N,...", "--where", "--mode")
        .doesNotContain("--create", "--schema", "--new-files", "--before", "--after", "--load-id");
    assertThat(tune("--create").err()).contains("a table that exists", "--create");
  }
}
