package dev.sluice;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.internal.report.Reports;
import dev.sluice.options.Format;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Files as people save them give the same rows, or a message that names the cause. */
class DialectTest extends LoadFixture {
  private static final List<String> ROWS =
      List.of("1|Ada Lee|1234.50|2024-12-25", "2|Bo, Jr|-0.5|2024-03-04");

  static Stream<String> sameData() {
    String header = "id,first_name,price,day";
    String ada = "1,Ada Lee,1234.50,2024-12-25";
    String bo = "2,\"Bo, Jr\",-0.5,2024-03-04";
    String clean = String.join("\n", header, ada, bo) + "\n";
    return Stream.of(
        clean,
        "\uFEFF" + clean.replace("\n", "\r\n"),
        header + "\r" + ada + "\r\n" + bo,
        clean.replace("\n", ",\n"),
        header + "\n" + ada + ",\n" + bo + ",\n",
        header + ",\n" + ada + "\n" + bo + "\n",
        "Staff list,,,\n\n" + clean + ",,,\n  \n\n",
        "# exported by hand\nExported on:,2024-01-01\n" + clean,
        "2024 staff list,,,\n" + clean,
        "# a note, with a comma\n".repeat(100) + clean,
        "sep=|\nid|first_name|price|day\n1|Ada Lee|1234.50|2024-12-25\n2|Bo, Jr|-0.5|2024-03-04\n",
        "ID\t First Name \tPrice\tDAY\n1\tAda Lee\t1,234.50\t12/25/2024\n2\tBo, Jr\t(0.5)\t3/4/2024\n",
        "id;first_name;price;day\n1;Ada Lee;1.234,50;25.12.2024\n2;Bo, Jr;-0,5;04.03.2024\n",
        "id;first_name;price;day\n1;Ada Lee;1\u00A0234,50;25 Dec 2024\n2;Bo, Jr;\u22120,5;March 4, 2024\n",
        "id, first_name, price, day\n1, Ada Lee, 1234.50, 2024/12/25\n2, \"Bo, Jr\", -0.5, 2024/03/04\n",
        "\"id\",\"first_name\",\"price\",\"day\"\n\"1\",\"Ada Lee\",\"1234.50\",\"2024-12-25\"\n\"2\",\"Bo, Jr\",\"-0.5\",\"2024-03-04\"\n",
        ada + "\n" + bo + "\n");
  }

  @ParameterizedTest
  @MethodSource("sameData")
  void loadsTheSameIntoATableAndWithCreate(String text) {
    db.execute("CREATE TABLE t (id int, first_name text, price numeric, day date)");
    assertThat(loader(text).run().traffic().textBatches()).isZero();
    assertThat(rows()).isEqualTo(ROWS);
    db.execute("DROP TABLE t");
    loader(text).into(T.create()).run();
    assertThat(rows()).isEqualTo(ROWS);
  }

  @Test
  void saysWhatItDetectedAndCountsBlankRows() {
    db.execute("CREATE TABLE t (id int, name text, note text DEFAULT 'none')");
    assertThat(loader("Staff;\n\nName;ID\nAda;1\n;\n\n").run().counts())
        .isEqualTo(new Reports.Counts(1, 0, 0, 2, 0, 0, 0));
    assertThat(rows()).containsExactly("1|Ada|none");
    assertThat(String.join("\n", notices))
        .contains("the delimiter ;", "line 1: skipped as a title: \"Staff;\"");
  }

  @Test
  void neverTakesDataForAHeaderOrATitle() {
    db.execute("CREATE TABLE t (word text)");
    loader("word\nword\nx;y\n").run();
    assertThat(rows()).containsExactly("word", "x;y");
    db.execute("DROP TABLE t; CREATE TABLE t (id int, name text)");
    assertThat(failure(loader("1,Ada\nid,name\n2,Bo\n"))).hasMessageContaining("line 2");
    db.execute("DROP TABLE t; CREATE TABLE t (a text, b text)");
    assertThat(failure(loader("city,country\nOslo,Norway\n")))
        .hasMessageContainingAll("header or data", "--no-header");
    loader(text("city,country\nOslo,Norway\n").header(true)).into(T.columns("b", "a")).run();
    assertThat(rows()).containsExactly("Norway|Oslo");
  }

  @Test
  void anUnmatchedFieldNamesItsNearestColumnAndTheWaysOut() {
    db.execute("CREATE TABLE t (id int, email text)");
    Source source = text("id,emial,extra\n1,a@example.com,x\n");
    assertThat(failure(loader(source)))
        .hasMessageContainingAll("\"emial\"", "--map emial=email", "--ignore emial");
    loader(source).into(T.map("emial", "email").ignore("extra")).run();
    assertThat(failure(loader("id,email,\n2,b,lost\n"))).hasMessageContainingAll("line 2", "lost");
    assertThat(failure(loader("id,email,E-Mail\n"))).hasMessageContaining("two fields");
    assertThat(rows()).containsExactly("1|a@example.com");
  }

  @Test
  void aHeaderOfYearsIsNoRowAndIgnoringTakesOneField() {
    db.execute("CREATE TABLE t (id text, y2023 int, y2024 int)");
    assertThat(failure(loader("id,2023,2024\nNO,1,2\n"))).hasMessageContaining("--map 2023=y2023");
    loader(text("_id\tid\n1\t\"Al\" Y\n").unquoted()).into(T.ignore("_id")).run();
    assertThat(rows()).containsExactly("\"Al\" Y|∅|∅");
  }

  @Test
  void withoutQuotingNoByteIsAQuote() {
    db.execute("CREATE TABLE t (id int, s text)");
    Path file = file("in.csv", "id,s\n1,\u00ffab\u00ff\n".getBytes(ISO_8859_1));
    assertThat(failure(loader(Source.of(file).unquoted()))).hasMessageContaining("0xFF");
  }

  @Test
  void strictDetectsNothing() {
    db.execute("CREATE TABLE t (id int, n numeric)");
    for (String text :
        List.of(
            "id;n\n1;2\n", "ID,N\n1,2\n", "id,n\n1,\"1,234.5\"\n", "id,n\n1,\"\"\n", "id,n\n\n")) {
      failure(loader(text(text).strict()));
    }
    loader(text("id,n\n,\n").strict()).run();
    assertThat(rows()).containsExactly("∅|∅");
  }

  @Test
  void readsPostgresTextFormat() {
    db.execute("CREATE TABLE t (id int, s text)");
    loader(text("1\ta\\tb\\\\\\101\\x42\\q\n2\t\\N\n3\t\n4\t\"x\\\ny\n\\.\n").format(Format.TEXT))
        .run();
    assertThat(rows()).containsExactly("1|a\tb\\ABq", "2|∅", "3|", "4|\"x\ny");
  }

  @Test
  void skipsLinesAndStopsAtTheLimit() {
    db.execute("CREATE TABLE t (id int, s text)");
    assertThat(
            loader(text("1,\"junk\n2,junk\nid,s\n1,a\n\n2,b\nx,c\n").skipLines(2).limit(2))
                .run()
                .loaded())
        .isEqualTo(2);
    assertThat(failure(loader(text("junk\nid,s\nx,c\n").skipLines(1))))
        .hasMessageContaining("line 3");
  }
}
