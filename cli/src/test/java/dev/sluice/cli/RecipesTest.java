package dev.sluice.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** Runs the SQL and the commands of docs/recipes.md as they are written there. */
class RecipesTest extends CommandFixture {
  private static List<String> blocks(String recipe, String language) throws IOException {
    String page = Files.readString(Path.of("../docs/recipes.md"));
    String section = page.substring(page.indexOf("## " + recipe) + 1).split("\n## ", 2)[0];
    return Pattern.compile("(?s)```" + language + "\n(.*?)```")
        .matcher(section)
        .results()
        .map(block -> block.group(1))
        .toList();
  }

  /** The shell runs the recipe, with the test's own command line in the place of "sluice". */
  private Command.Outcome run(String uri, String script) throws Exception {
    var command = new Command(folder, "");
    String shell = "own=(\"$@\"); sluice() { \"${own[@]}\" \"$@\" --db '" + uri + "'; }; " + script;
    return command.finish(command.startUnder(List.of("bash", "-c", shell, "-")));
  }

  @Test
  void theNightlyFeedRunsAsARoleThatOwnsNothing() throws Exception {
    String role = db.createRole();
    List<String> sql = blocks("A nightly feed", "sql");
    String nightly = blocks("A nightly feed", "sh").getFirst();
    String uri = db.uri().replaceFirst("//[^@]*@", "//" + role + ":" + role + "@");
    db.execute(InProcess.sluice("ledger", "--grant", role).out());
    db.execute(sql.getFirst().replace("feeder", role));
    Files.createDirectory(folder.resolve("inbox"));
    write("inbox/02.csv", "id,amount\n2,2.50\n");
    assertThat(run(uri, nightly).err()).isEmpty();
    write("inbox/01.csv", "id,amount,note\n1,1.50,late\n");

    assertThat(run(uri, nightly).status()).isZero();
    assertThat(run(uri, nightly).status()).isZero();
    assertThat(db.rows("TABLE sales ORDER BY id"))
        .containsExactly("1|1.50|inbox/01.csv|2", "2|2.50|inbox/02.csv|2");

    db.execute(sql.getLast());
    assertThat(run(uri, nightly).status()).isZero();
    assertThat(db.rows("SELECT id FROM sales ORDER BY id")).containsExactly("1", "2");
  }

  @Test
  void theSnapshotIsCountedAndThenApplied() throws Exception {
    db.execute(
        "CREATE TABLE products (id int PRIMARY KEY, price int); INSERT INTO products SELECT g, 1 FROM generate_series(1, 40) g");
    write("products.csv", "id,price", 40, n -> (n + 1) + "," + (n <= 2 ? 2 : 1));

    Command.Outcome outcome = run(db.uri(), blocks("A snapshot", "sh").getFirst());

    assertThat(outcome.out()).contains("1 inserted, 2 updated, 37 unchanged, 1 deleted");
    assertThat(outcome.err()).contains("1 inserted, 2 updated, 37 unchanged, 1 deleted");
    assertThat(db.rows("SELECT min(id), max(id) FROM products")).containsExactly("2|41");
  }

  @Test
  void theSeedIsTheExampleThatIsTested() throws IOException {
    assertThat(
            Files.readString(
                Path.of("../examples/src/main/java/dev/sluice/examples/SeedDatabase.java")))
        .containsIgnoringWhitespaces(blocks("Seeding", "java").getFirst());
  }
}
