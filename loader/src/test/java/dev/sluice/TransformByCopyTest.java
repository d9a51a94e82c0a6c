package dev.sluice;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.options.Method;
import dev.sluice.report.LoadException;
import dev.sluice.report.LoadPlan;
import dev.sluice.report.LoadReport;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.sql.DataSource;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;

/** Holds --where and --set by COPY to the INSERT that they stand in for. */
class TransformByCopyTest extends LoadFixture {
  /**
   * Columns of the table; the input, with "/" between lines; --where; --set; and the method by
   * which the load must end.
   */
  private static final String CASES =
      """
      a int, b text                | a,b/1,x/2,/3,y        | a > 1 AND b <> '?' -- c  | | COPY
      a int, b jsonb               | a,b/1,[]/2,"[""k""]"  | b ? 'k'                   | | COPY
      a int, b jsonb               | a,b/1,{bad/2,[]       | a > 1                     | | INSERT
      a int, b int[]               | a,b/1,{1}/2,{2}       | 2 = ANY (b)               | | COPY
      a int, b point               | a,b/1,"(1,2)"/2,      | a = 1                     | | COPY
      a int                        | a/1/2                 | NULL                      | | COPY
      "A b" int                    | A b/1/2               | "A b" = 2                 | | COPY
      a int CHECK (a > 1) NOT NULL, b int | a,b/1,1/,1/2,1 | a > 1                     | | COPY
      a int, g int GENERATED ALWAYS AS (6 / a) STORED | a/0/2 | a > 0                  | | COPY
      a int, d text DEFAULT 'd'    | a/1/2                 | a > 1                     | | COPY
      a int GENERATED ALWAYS AS IDENTITY | a/1/5/9         | a = 5                     | | COPY
      a int, id serial             | a/1/2/3               | a > 1                     | | INSERT
      a int, d int DEFAULT noted() | a/1/2/3               | a > 1                     | | INSERT
      a int, b text                | a,b/1,x/1,y/2,x/,x/1,x | a = 1 AND b = 'x'       | | COPY
      a int, b varchar(2)          | a,b/1,long/2,ok       | a > 1                     | | INSERT
      a int, b positive            | a,b/1,-1/2,1          | a > 1                     | | COPY
      a int, b date                | a,b/1,x/2,2024-01-01  | a > 1                     | | INSERT
      a int, b date                | a,b/1,x/2,x           | a > 1                     | | INSERT
      a int                        | a/1/0/2               | 6 / a > 3                 | | INSERT
      a int UNIQUE                 | a/1/1/2/2             | a > 1                     | | INSERT
      a numeric(5,2)               | a/1/1.5/2.25          | a > 1 AND (a < 2)         | | COPY
      a numeric(5,2), b point      | a,b/1,/1.5,/2.25,     | a > 1                     | | COPY
      a numeric(5,2)               | a/1.004/2             | a > 1                     | | INSERT
      a numeric(5,2)               | a/1004e-3/2           | a > 1                     | | INSERT
      a numeric(5,-1)              | a/14/20               | a > 10                    | | INSERT
      a numeric(5,2)               | a/1.50/2.25           | a::text LIKE '%5'         | | COPY
      a numeric(5,2)               | a/1.5/2.25            | a::text LIKE '%5'         | | INSERT
      a varchar(2)                 | a/ab/c                | a = 'ab'                  | | COPY
      a varchar(2), b int          | a,b/"ab ",1/ab,2      | a = 'ab'                  | | INSERT
      a char(3)                    | a/ab/c                | a NOT IN ('ab')           | | COPY
      a char(3)                    | a/ab/cab              | a NOT LIKE '%b'           | | INSERT
      a timestamp(1)               | a/2024-01-01 00:00:00.1/2024-01-01 00:00:00 | a > '2024-01-01' | | COPY
      a timestamp(1)               | a/2024-01-01 00:00:00.01 | a > '2024-01-01'       | | INSERT
      a interval day, b int        | a,b/1 day 2 hours,1   | a > '1 day'               | | INSERT
      a text COLLATE "C"           | a/a/B                 | a < 'a'                   | | INSERT
      a positive                   | a/1/2                 | pg_typeof(a)::text = 'integer' | | INSERT
      a int                        | a/1/2                 | a IN (SELECT 1)           | | INSERT
      a int                        | a/1/2                 | a = noted()               | | INSERT
      a int                        | a/1/2                 | input.a = 1               | | INSERT
      a int                        | a/1/2                 | _line > 2                 | | INSERT
      a int                        | a,kind/1,x/2,y        | kind = 'x'                | | INSERT
      a int, b int                 | a/1/2                 | a > 1 | b=_line             | COPY
      a int, b text                | a/1/2                 | a > 1 | b='it''s'           | COPY
      a int, b text                | a/1                   |       | b=1 < 2             | COPY
      a int, b text, c point       | a,c/1,                |       | b=chr(9) || chr(92) | COPY
      a int, b int DEFAULT 1       | a/1                   |       | b=NULL::int         | COPY
      a int, b int, id serial      | a/1/2                 |       | b=2.5               | COPY
      a int, b numeric(5,2)        | a/1                   |       | b=1.5               | COPY
      a int, b timestamptz         | a/1                   |       | b=date_trunc('year', now()) | COPY
      a int, b varchar(2)          | a/1                   |       | b='long'::text      | INSERT
      a int, b int                 | a/1/2                 |       | b=a + 1             | INSERT
      a int, b int                 | a,b/1,1               |       | b=7                 | INSERT
      a int, b int                 | a/1/2                 |       | b=noted()           | INSERT
      a int, b int                 | a/1/2                 |       | b=row_number() OVER () | INSERT
      """;

  private record Outcome(Method method, List<Object> effects) {}

  @Test
  void givesWhatInsertGives() {
    db.execute(
        """
        CREATE DOMAIN positive AS int CHECK (VALUE > 0); CREATE SEQUENCE calls;
        CREATE FUNCTION noted() RETURNS int LANGUAGE sql AS 'SELECT nextval(''calls'')::int'
        """);
    var softly = new SoftAssertions();
    for (String line : CASES.lines().toList()) {
      String[] parts = line.split("\\s*(?<!\\|)\\|(?!\\|)\\s*", -1);
      Table table = parts[2].isEmpty() ? T : T.where(parts[2]);
      if (!parts[3].isEmpty()) {
        table = table.set(parts[3].substring(0, 1), parts[3].substring(2));
      }
      Loader loader =
          loader(text(parts[1].replace('/', '\n') + "\n").header(true)).into(table).workers(1);
      String ddl = "CREATE TABLE t (" + parts[0] + ")";
      Outcome shortcut = outcome(ddl, asLarge(loader));
      softly.assertThat(shortcut.method()).as(line).hasToString(parts[4]);
      softly
          .assertThat(shortcut.effects())
          .as(line)
          .isEqualTo(outcome(ddl, loader.method(Method.INSERT)).effects());
    }
    softly.assertAll();
  }

  @Test
  void setsAsideTheSameLinesInParallel() {
    String text = lines(1, 300, n -> n + "," + (n % 70 == 0 ? "x" : n % 45 == 0 ? "-1" : "1"));
    Loader loader =
        parallel(loader("a,b\n" + text)).maxErrors(Loader.UNLIMITED).into(T.where("a % 2 = 0"));
    for (String rule : List.of("", "CHECK (b > 0)")) {
      String ddl = "CREATE TABLE t (a int, b int " + rule + ")";
      Outcome shortcut = outcome(ddl, asLarge(loader));
      assertThat(shortcut.method()).isEqualTo(rule.isEmpty() ? Method.COPY : Method.INSERT);
      assertThat(shortcut.effects())
          .isEqualTo(outcome(ddl, loader.method(Method.INSERT)).effects());
    }
  }

  @Test
  void valuesThatComeLateOrAreTooManyToRememberAreFilteredAlike() {
    String text =
        lines(1, 3000, n -> n + "," + (n < 2000 ? n / 100 : n) + "," + "x".repeat(n / 10));
    String ddl = "CREATE TABLE t (a int, b int, c text)";
    for (String condition : List.of("b % 3 = 0", "length(c) % 2 = 0")) {
      Loader loader = loader("a,b,c\n" + text).into(T.where(condition)).workers(1).batchSize(250);
      Outcome shortcut = outcome(ddl, asLarge(loader));
      assertThat(shortcut.method()).isEqualTo(Method.COPY);
      assertThat(shortcut.effects())
          .isEqualTo(outcome(ddl, loader.method(Method.INSERT)).effects());
    }
  }

  @Test
  void aLaterRecordThatLacksAFieldGetsNoDefaultBeforeTheFilter() {
    Source source = Source.of(file("in.jsonl", "{\"id\":7,\"a\":1}\n{\"a\":2}\n{\"a\":1}\n"));
    db.execute("CREATE TABLE t (id serial, a int)");
    asLarge(loader(source)).into(T.where("a = 1")).run();
    assertThat(rows()).containsExactly("1|1", "7|1");
  }

  @Test
  void aParallelLoadsFilterDoesNotSeeTheTimeThatFillsAGap() {
    String json = "{\"a\":0,\"at\":\"2024-01-01\"}\n" + lines(1, 200, n -> "{\"a\":" + n + "}");
    db.execute("CREATE TABLE t (a int, at timestamptz DEFAULT now())");
    Loader loader = asLarge(parallel(loader(Source.of(file("in.jsonl", json)))));
    assertThat(loader.into(T.where("at IS NULL")).run().loaded()).isEqualTo(200);
  }

  @Test
  void aRoleThatMayOnlyInsertFiltersByInsert() {
    db.execute("CREATE TABLE t (a int)");
    DataSource writer = role("GRANT INSERT ON t TO %1$s");
    asLarge(loader(writer, text("a\n1\n2\n"))).into(T.where("a > 1")).run();
    assertThat(rows()).containsExactly("2");
    assertThat(notices).isEmpty();
  }

  @Test
  void onlyPlainSqlLetsIndexesBeDeferred() {
    db.execute("CREATE TABLE t (a int PRIMARY KEY)");
    Loader loader = asLarge(loader("a\n1\n2\n"));
    assertThat(reason(loader.into(T.where("a NOT IN (SELECT a FROM t)")).run()))
        .doesNotContain("after the rows");
    db.execute("TRUNCATE t");
    assertThat(reason(loader.into(T.set("a", "a + 1")).run())).contains("after the rows");
    assertThat(rows()).containsExactly("2", "3");
  }

  private Outcome outcome(String ddl, Loader loader) {
    db.execute("DROP TABLE IF EXISTS t; ALTER SEQUENCE IF EXISTS calls RESTART; " + ddl);
    List<Long> rejected = new CopyOnWriteArrayList<>();
    List<Object> effects = new ArrayList<>(List.of(rejected));
    LoadReport report;
    try {
      report = loader.onReject(reject -> rejected.add(reject.line())).run();
      effects.add(report.counts());
    } catch (LoadException failure) {
      report = failure.report();
      effects.add(failure.getMessage());
    }
    effects.add(db.rows("SELECT t::text FROM t ORDER BY 1"));
    effects.add(db.rows("SELECT sequencename, last_value FROM pg_sequences ORDER BY 1"));
    return new Outcome(report.plan().map(LoadPlan::method).orElse(Method.INSERT), effects);
  }
}
