package dev.sluice;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.internal.report.Reports;
import dev.sluice.options.Mode;
import dev.sluice.report.LoadReport;
import org.junit.jupiter.api.Test;

/** SQL that filters and computes. */
class TransformTest extends LoadFixture {
  @Test
  void filtersAndComputesInParallel() {
    db.execute("CREATE TABLE t (id int, email text, origin text, cents int, day date, j jsonb)");
    Table table =
        T.where("id < 3 AND j ? 'a' AND kind <> '?' -- small ones")
            .set("email", "lower(email)")
            .set("origin", "\"Sold By\" || ':crm'")
            .set("cents", "cents * 100")
            .set("day", "to_date(day, 'DD Mon YY')");
    String text =
        "id,email,Sold By,cents,day,j,kind\n"
            + lines(1, 200, n -> n + ",A@Example.com,web,2,05 Jan 24,\"{\"\"a\"\":1}\",k");
    LoadReport report = parallel(loader(text)).into(table).run();
    assertThat(report.counts()).isEqualTo(new Reports.Counts(2, 0, 198, 0, 0, 0, 0));
    assertThat(rows().get(0)).isEqualTo("1|a@example.com|web:crm|200|2024-01-05|{\"a\": 1}");
  }

  @Test
  void aRowThatTheSqlFailsOnIsABadRow() {
    db.execute("CREATE TABLE t (id int PRIMARY KEY, share int, code varchar(2))");
    Table table =
        T.set("share", "100 / parts")
            .type("parts", "int")
            .set("code", "left(code, id)")
            .mode(Mode.UPSERT);
    Loader loader = loader("id,parts,code\n1,4,abc\n2,0,abc\n3,1,abc\n4,x,a\n").into(table);
    assertThat(failure(loader)).hasMessageContainingAll("line 3", "division by zero");
    assertThat(lenient(loader).run().rejected()).isEqualTo(3);
    assertThat(rows()).containsExactly("1|25|a");
  }

  @Test
  void wrongSqlFailsBeforeAnyRow() {
    db.execute("CREATE TABLE t (id int)");
    assertThat(failure(loader("id\n1\n").into(T.where("idd > 1"))))
        .hasMessageContainingAll("--where", "idd");
    assertThat(failure(loader("id\n1\n").into(T.set("nope", "1"))))
        .hasMessageContainingAll("--set", "nope");
  }
}
