package dev.sluice;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.report.LoadReport;
import dev.sluice.report.Reject;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Decimal marks and date orders follow the evidence of the column, never a single value. */
class ConventionsTest extends LoadFixture {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "date|04/03/2024|--date-format DMY",
        "date|25/03/24|--date-format YMD",
        "date|Mon 04/03/2024|--date-format DMY",
        "date[]|{04/03/2024}|--date-format MDY",
        "numeric|1,213|--decimal ,",
        "int|1.213|--decimal ."
      })
  void stopsWhereNothingSettlesIt(String type, String value, String flag) {
    db.execute("CREATE TABLE t (id int, v " + type + ")");
    assertThat(failure(lenient(loader("id;v\n1;" + value + "\n"))))
        .hasMessageContainingAll("line 2", value, flag);
    assertThat(rows()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void readsAheadUntilALateValueSettlesIt(boolean streamed) {
    db.execute("CREATE TABLE t (day date, n numeric)");
    String text = "day;n\n" + "04/03/2024;1.234\n".repeat(30_000) + "25/03/2024;0,5\n";
    LoadReport report = parallel(loader(streamed ? stream(text) : text(text))).run();
    assertThat(db.rows("SELECT DISTINCT * FROM t ORDER BY 1"))
        .containsExactly("2024-03-04|1234", "2024-03-25|0.5");
    assertThat(report.traffic().textBatches()).isZero();
  }

  @Test
  void aDoubtThatArisesLateIsSettledTheSameWay() {
    db.execute("CREATE TABLE t (id int, n numeric)");
    loader(
            "id;n\n"
                + "1;7\n".repeat(30_000)
                + "2;1.234\n"
                + "1;7\n".repeat(300_000)
                + "3;1.234,5\n")
        .run();
    assertThat(db.rows("SELECT n FROM t WHERE id > 1 ORDER BY id"))
        .containsExactly("1234", "1234.5");
  }

  @Test
  void otherColumnsSettleAColumnWithNoEvidenceOfItsOwn() {
    db.execute("CREATE TABLE t (a date, b timestamp, n int, x float8)");
    loader("a;b;n;x\n04/03/2024;3/25/2024 1:05 PM;1.213;0,5\n").run();
    assertThat(rows()).containsExactly("2024-04-03|2024-03-25 13:05:00|1213|0.5");
  }

  @Test
  void otherFilesOfTheLoadSettleAFileWithNoEvidence() {
    db.execute("CREATE TABLE t (day date, n numeric)");
    Source open = text("day;n\n04.03.24;1.234\n");
    loader(open.and(text("day;n\n31.12.23;1.234,50\n"))).run();
    assertThat(rows()).containsExactly("2023-12-31|1234.50", "2024-03-04|1234");
    assertThat(failure(loader(text("n\n1.234\n").and(text("n;day\n0,5;\n")).and(text("n\n0.5\n")))))
        .hasMessageContaining("--decimal");
  }

  @Test
  void postgresOwnSpellingNeedsNoEvidence() {
    db.execute("CREATE TABLE t (n numeric, i int, day date)");
    loader("n,i,day\n1.213,12.0,05/05/2024\n2.500,1.2e1,2024-01-02\n").run();
    assertThat(rows()).containsExactly("1.213|12|2024-05-05", "2.500|12|2024-01-02");
    assertThat(failure(loader("n,i\n1.5,12.5\n")))
        .hasMessageContaining("\"12.5\" is not a valid integer");
  }

  @Test
  void aValueThatContradictsItsColumnIsABadRow() {
    db.execute("CREATE TABLE t (day date, n numeric)");
    Loader loader =
        lenient(loader("day;n\n25/03/2024;1,5\n26/03/2024;2,5\n03/27/2024;3,5\n28/03/2024;4.5\n"));
    assertThat(loader.run().rejects().examples())
        .extracting(Reject::line, Reject::column)
        .containsExactly(
            org.assertj.core.groups.Tuple.tuple(4L, "day"),
            org.assertj.core.groups.Tuple.tuple(5L, "n"));
  }

  @Test
  void aJsonNumberHasAPointWhateverTheStringsOfItsColumnHave() {
    db.execute("CREATE TABLE t (n numeric)");
    loader("{\"n\":1.234}\n{\"n\":\"1.234\"}\n{\"n\":\"0,5\"}\n").run();
    assertThat(rows()).containsExactly("0.5", "1.234", "1234");
  }

  @Test
  void aBatchThatGoesAsTextIsRespelledAlike() {
    db.execute("CREATE TABLE t (day date, n numeric, i int, p point)");
    loader("day;n;i;p\n2024-01-02;1.234;7;(1,2)\n25.03.2024;0,5;1.000;(3,4)\n").run();
    assertThat(db.rows("SELECT * FROM t ORDER BY day"))
        .containsExactly("2024-01-02|1234|7|(1,2)", "2024-03-25|0.5|1000|(3,4)");
  }

  @Test
  void flagsOverrideTheEvidence() {
    db.execute("CREATE TABLE t (day date, n numeric)");
    loader(text("day;n\n01/02/03;1.213\n").dateFormat("%y/%m/%d").decimal(',')).run();
    assertThat(rows()).containsExactly("2001-02-03|1213");
  }
}
