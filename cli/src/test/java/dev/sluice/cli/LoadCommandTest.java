package dev.sluice.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.cli.Command.Outcome;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LoadCommandTest extends CommandFixture {
  @Test
  void loadsTheExampleIntoAnEmbeddedServer() throws Exception {
    Path root = Path.of("..").toAbsolutePath();
    Outcome outcome =
        new Command(folder, "")
            .run(
                "load",
                root + "/examples/trips.csv",
                "--table",
                "trips",
                "--embedded",
                "db",
                "--before",
                Files.readString(root.resolve("sql/trips.sql")),
                "--after",
                "SELECT count(*) AS trips FROM trips");
    assertThat(outcome.out()).isEqualToNormalizingNewlines("trips\n-----\n100\n");
    assertThat(outcome.err()).startsWith("Loaded 100 rows into public.trips");
    assertThat(outcome.status()).isZero();
  }

  @Test
  void takesEveryKindOfFlagAlsoFromAFile() throws Exception {
    db.execute("CREATE TABLE t (id int PRIMARY KEY, price numeric, day date, origin text)");
    write(
        "flags",
        "--table t --mode skip-existing\n--set \"origin='web'\" --where 'id < 3'\n--delimiter tab --decimal , --date-format DD/MM/YYYY");
    Process process =
        sluice.start(
            "load",
            "-",
            "@flags",
            "--no-header",
            "--columns",
            "id,price,day",
            "--null",
            "-999",
            "--skip-lines",
            "1",
            "--batch-size",
            "1k",
            "--batch-bytes",
            "64KB",
            "--queue-limit",
            "3",
            "--workers",
            "2",
            "--max-rate",
            "10MB",
            "--flush-interval",
            "500ms",
            "--encoding",
            "WIN1252",
            "--json");
    try (OutputStream in = process.getOutputStream()) {
      in.write("junk\n1\t1.213\t01/02/2024\n2\t-999\t\n3\t\t\n".getBytes(UTF_8));
    }
    assertThat(sluice.finish(process).out())
        .contains(
            "\"read\":3,\"loaded\":2,\"rejected\":0,\"filtered\":1,\"blank\":0,\"skipped\":0",
            "\"workers\":2,\"batch_size\":1000,\"batch_bytes\":65536,\"queue_limit\":3")
        .hasLineCount(1);
    assertThat(db.rows("TABLE t")).containsExactly("1|1213|2024-02-01|web", "2|∅|∅|web");
  }

  @Test
  void aFailureHasStatusOneJsonAndNoControlCharacters() throws Exception {
    db.execute("CREATE TABLE t (id int)");
    write("in.csv", "id\n1\n\033[2J\n");
    Outcome outcome = sluice.run("load", "in.csv", "--table", "t", "--json");
    assertThat(outcome.status()).isEqualTo(1);
    assertThat(outcome.err())
        .startsWith("in.csv, line 3, column id: \"\\u001b[2J\" is not a valid integer.")
        .doesNotContain("\033", "\tat ");
    assertThat(outcome.out()).contains("\"status\":\"failed\"", "\"loaded\":0", "\"line\":3");
  }

  @ParameterizedTest
  @CsvSource({
    "--workers,0",
    "--batch-size,many",
    "--batch-bytes,9GB",
    "--queue-limit,-1",
    "--mode,merge",
    "--max-rate,fast",
    "--map,a",
    "--tabel,t"
  })
  void aWrongFlagIsRefusedByNameBeforeConnecting(String flag, String value) throws Exception {
    Outcome outcome =
        new Command(folder, "")
            .run("load", "in.csv", "--table", "t", flag, value, "--embedded", "db", "--json");
    assertThat(outcome.status()).isEqualTo(2);
    assertThat(outcome.err()).contains(flag);
    assertThat(outcome.out()).contains("\"status\":\"failed\"");
    assertThat(folder.resolve("db")).doesNotExist();
  }

  @Test
  void noPasswordIsPrinted() throws Exception {
    String uri = "postgres://nobody:s3cret@" + db.host() + ":" + db.port() + "/" + db.name();
    for (Outcome outcome :
        List.of(
            new Command(folder, uri).run("load", "in.csv", "-t", "t", "--json"),
            sluice.run("load", uri, "-t", "t", "--json"),
            sluice.run("load", "--dbname=host=h password=s3cret", "--json"))) {
      assertThat(outcome.status()).isPositive();
      assertThat(outcome.out() + outcome.err()).doesNotContain("s3cret");
    }
  }

  @Test
  void setsATenthOfAMillionRowsAsideInASmallHeap() throws Exception {
    db.execute("CREATE TABLE t (id int, name text, amount numeric)");
    write(
        "big.csv",
        "id,name,amount",
        1_000_000,
        n -> n + ",name " + n + (n % 10 == 0 ? ",n/a" : ",1.50"));
    write("big.rejects.csv", "of another load");
    Outcome outcome =
        sluice.inHeap("32m").run("load", "big.csv", "--table", "t", "--max-errors", "unlimited");
    assertThat(outcome.err())
        .contains(
            "1,000,000 read = 900,000 loaded + 100,000 rejected",
            "100,000 invalid value in amount",
            "big.rejects-2.csv");
    assertThat(outcome.status()).isEqualTo(3);
    assertThat(Files.readAllLines(folder.resolve("big.rejects-2.csv"))).hasSize(100_001);
    assertThat(db.value("SELECT count(*) FROM t")).isEqualTo("900000");
  }

  @ParameterizedTest
  @CsvSource({"2000000,190", "200,1000000"})
  void loadsAFileManyTimesTheHeap(int records, int width) throws Exception {
    db.execute("CREATE UNLOGGED TABLE t (id int, s text)");
    String text = "x".repeat(width);
    write("big.csv", "id,s", records, n -> n + "," + text);
    assertThat(sluice.inHeap("32m").run("load", "big.csv", "--table", "t").err())
        .contains("Loaded");
    assertThat(db.value("SELECT count(*) FROM t")).isEqualTo(Integer.toString(records));
  }

  @Test
  void anUnclosedQuoteIsRefusedInASmallHeapToo() throws Exception {
    db.execute("CREATE TABLE t (id int, s text)");
    write("big.csv", "id,s\n1,\"open", 5_000_000, n -> "2,more");
    assertThat(sluice.inHeap("32m").run("load", "big.csv", "--table", "t").err())
        .contains("line 2", "quote", "-Xmx");
  }

  @Test
  void printsHelpAndVersion() throws Exception {
    var bare = new Command(folder, "");
    assertThat(bare.run("load", "--help").out()).contains("Flow:", "--queue-limit", "Examples:");
    assertThat(bare.run("--version").out()).startsWith("sluice ");
  }
}
