package dev.sluice;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.internal.report.Reports;
import dev.sluice.options.Commit;
import dev.sluice.options.Method;
import dev.sluice.report.LoadReport;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Bad rows are set aside whole, in order, with their reasons. */
class RejectsTest extends LoadFixture {
  private static final String BAD =
      "2,9,1,2\n3,1,x,3\n1,1,2,4\r\n5,1,,5\n6,1,-1,6\n7,1\n8,1,1,8,1\n9,\"1\"x,1,9\n10,1,1,1\n11,1,\0,11\n12,1,13,12\n";

  static Stream<Arguments> routes() {
    return Stream.of(Method.values())
        .flatMap(method ->
            Stream.of("end", "batch", "stream", "parallel", "parallel batch", "trigger", "no temp")
                .map(route -> Arguments.of(method, route)));
  }

  @ParameterizedTest
  @MethodSource("routes")
  void everyKindOfBadRowIsKept(Method method, String route) throws IOException {
    db.execute(
        "CREATE TABLE p (id int PRIMARY KEY); INSERT INTO p VALUES (1); CREATE TABLE t (id int PRIMARY KEY, p int REFERENCES p,"
            + " n int NOT NULL CHECK (n > 0), u int UNIQUE DEFERRABLE INITIALLY DEFERRED)");
    db.execute(
        route.equals("trigger")
            ? "CREATE FUNCTION f() RETURNS trigger LANGUAGE plpgsql AS $$BEGIN IF NEW.n = 13 THEN RAISE 'unlucky'; END IF; RETURN NEW; END$$;"
                + " CREATE TRIGGER g BEFORE INSERT ON t FOR EACH ROW EXECUTE FUNCTION f()"
            : "ALTER TABLE t ADD CHECK (n <> 13)");
    // The first 2 was rejected, so the second is the first of its key.
    String text =
        "id,p,n,u\n1,1,1,1\n"
            + lines(100, 399, n -> n + ",1,1," + n)
            + BAD
            + "2,1,1,2\n"
            + lines(400, 8000, n -> n + ",1,1," + n);
    DataSource dataSource =
        route.equals("no temp")
            ? role(
                "GRANT INSERT ON t TO %1$s; REVOKE TEMP ON DATABASE " + db.name() + " FROM PUBLIC")
            : db.dataSource();
    Loader loader =
        lenient(loader(dataSource, route.equals("stream") ? stream(text) : text(text)))
            .method(method)
            .commit(route.endsWith("batch") ? Commit.BATCH : Commit.END);
    LoadReport report = (route.startsWith("parallel") ? parallel(loader) : loader).run();
    assertThat(report.counts()).isEqualTo(new Reports.Counts(7903, 11, 0, 0, 0, 0, 0));
    assertThat(db.rows("SELECT * FROM t WHERE id < 100 ORDER BY id"))
        .containsExactly("1|1|1|1", "2|1|1|2");
    assertThat(read("bad.csv")).isEqualTo("id,p,n,u\n" + BAD);
    assertThat(
            read("bad.csv.reasons.jsonl")
                .lines()
                .map(line ->
                    line.replaceAll(
                        ".*\"line\":(\\d+),\"column\":\"?(\\w+)\"?,\"sqlstate\":\"(\\w+).*",
                        "$1 $2 $3")))
        .startsWith(
            "303 p 23503",
            "304 n 22P02",
            "305 id 23505",
            "306 n 23502",
            "307 n 23514",
            "308 null 22P04",
            "309 null 22P04",
            "310 null 22P04",
            "311 u 23505",
            "312 n 22021")
        .hasSize(11);
    assertThat(report.rejects().causes()).containsEntry("malformed record (22P04)", 3L);
  }

  @ParameterizedTest
  @EnumSource(Method.class)
  void oneErrorTooManyRollsBackAndLeavesNoFile(Method method) {
    db.execute("CREATE TABLE t (id int CHECK (id > 0))");
    Loader loader =
        parallel(lenient(loader("id\n1\n-1\n" + lines(2, 500, Integer::toString) + "x\n-2\n")))
            .method(method);
    assertThat(failure(loader.maxErrors(2)))
        .hasMessageContainingAll("line 504", "--max-errors 2", "Nothing was loaded");
    assertThat(rows()).isEmpty();
    assertThat(folder).isDirectoryNotContaining("glob:**bad.csv*");
    assertThat(loader.maxErrors(3).run().loaded()).isEqualTo(500);
  }

  @ParameterizedTest
  @EnumSource(Method.class)
  void workersThatShareAKeyDoNotHang(Method method) {
    db.execute("CREATE TABLE t (id int PRIMARY KEY); INSERT INTO t VALUES (0)");
    Loader loader =
        loader(
                "id\n"
                    + lines(1, 100_000, Integer::toString)
                    + lines(1, 100_000, n -> Integer.toString(100_001 - n)))
            .workers(3)
            .batchSize(2000);
    assertThat(failure(loader.method(method))).hasMessageContaining("line 100,002");
    assertThat(rows()).containsExactly("0");
  }

  @Test
  void badValuesDoNotTakeTheirBatchOffTheBinaryPath() {
    db.execute("CREATE TABLE t (id int, amount numeric)");
    LoadReport report =
        parallel(
                lenient(
                    loader(
                        "id,amount\n"
                            + lines(1, 1000, n -> n + (n % 10 == 0 ? ",bad" + n : ",1.5")))))
            .run();
    assertThat(report.rejected()).isEqualTo(100);
    assertThat(report.traffic().textBatches()).isZero();
    assertThat(reason(report)).startsWith("3 connections");
  }

  @ParameterizedTest
  @EnumSource(Method.class)
  void brokenChecksAreFoundForWholeBatchesAndTheLoadStaysParallel(Method method)
      throws IOException {
    db.execute(
        "CREATE TABLE t (id int NOT NULL, amount numeric(4,1) CONSTRAINT \"some?\" CHECK (amount > 0), tags int[])");
    // The check sees the value as it is stored, and so refuses 0.04.
    IntFunction<String> record =
        n ->
            n % 50 == 7
                ? n + ",0.04,{}"
                : n % 50 == 9 ? ",1,{}" : n + ",0.05," + (n > 900 ? "{ 1}" : "{1}");
    LoadReport report =
        parallel(lenient(loader("id,amount,tags\n" + lines(1, 1000, record)))).method(method).run();
    assertThat(reason(report)).startsWith("3 connections");
    assertThat(report.rejects().examples().get(0).message())
        .isEqualTo("\"0.0\" violates the check constraint \"some?\".");
    assertThat(read("bad.csv"))
        .isEqualTo(
            "id,amount,tags\n" + lines(0, 39, n -> record.apply(n / 2 * 50 + 7 + n % 2 * 2)));
    assertThat(db.rows("SELECT count(DISTINCT id), sum(amount) FROM t"))
        .containsExactly("960|96.0");
  }

  @Test
  void aRowWithoutAParentTakesItsDescendantsWithIt() {
    db.execute("CREATE TABLE t (id int PRIMARY KEY, boss int REFERENCES t, n int CHECK (n > 0))");
    Loader loader = loader("id,boss,n\n1,2,1\n2,3,1\n3,,-1\n4,5,1\n5,4,1\n6,99,1\n");
    assertThat(failure(loader)).hasMessageContaining("line 4");
    assertThat(lenient(loader).run().rejected()).isEqualTo(4);
    assertThat(rows()).containsExactly("4|5|1", "5|4|1");
  }

  @Test
  void aRowWithoutAPartitionIsSetAside() {
    db.execute(
        "CREATE TABLE t (id int) PARTITION BY RANGE (id); CREATE TABLE a PARTITION OF t FOR VALUES FROM (0) TO (10)");
    assertThat(lenient(loader("id\n1\n11\n2\n")).run().rejected()).isEqualTo(1);
    assertThat(rows()).containsExactly("1", "2");
  }

  @Test
  void neverOverwritesAnInputOrAnotherLoadsRejects() throws IOException {
    db.execute("CREATE TABLE t (a int, b int)");
    lenient(loader(text("a,b\n1,x").and(text("b;a\ny;2\n")))).run();
    assertThat(failure(lenient(loader("a\nz\n")))).hasMessageContaining("already exists");
    assertThat(failure(lenient(loader(Source.of(folder.resolve("bad.csv"))))))
        .hasMessageContaining("is an input");
    assertThat(read("bad.csv")).isEqualTo("a,b\n1,x\n");
    assertThat(read("bad-2.csv")).isEqualTo("b;a\ny;2\n");
  }

  @ParameterizedTest
  @EnumSource(Commit.class)
  @org.junit.jupiter.api.condition.EnabledOnOs(
      value = org.junit.jupiter.api.condition.OS.LINUX,
      disabledReason = "Only Linux has /dev/full")
  void aFullDiskUnderTheRejectFileCommitsNothing(Commit commit) throws IOException {
    db.execute("CREATE TABLE t (id int)");
    Files.createSymbolicLink(folder.resolve("bad.csv"), Path.of("/dev/full"));
    assertThat(failure(lenient(loader("id\n1\nx\n")).commit(commit)))
        .hasMessageContainingAll("bad.csv", "Nothing was loaded");
    assertThat(rows()).isEmpty();
  }
}
