package dev.sluice;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.internal.report.Reports;
import dev.sluice.options.Commit;
import dev.sluice.options.Format;
import dev.sluice.options.OptionException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

/** Text as other systems export it: where its fields lie, and which of its lines are no data. */
class TextShapesTest extends LoadFixture {
  private static final String TABLE = "CREATE TABLE t (id int, name text)";
  private static final List<String> ROWS = List.of("1|Zoë B", "22|nut");

  private record Shape(String text, UnaryOperator<Source> flags) {
    Shape(String text) {
      this(text, source -> source);
    }
  }

  /** Each has the same two rows. */
  private static final List<Shape> SHAPES =
      List.of(
          new Shape("id~|~name\n1~|~Zoë B\n22~|~\"nut\"\n", source -> source.delimiter("~|~")),
          new Shape("id¦name\n1¦Zoë B\n22¦nut\n", source -> source.delimiter('¦')),
          new Shape(
              " id  name\n  1 \t\"Zoë B\" \n 22  nut\n", source -> source.delimiter("spaces")),
          new Shape("id name \n  1Zoë B\n 22nut\n", source -> source.widths(3, 5)),
          new Shape("id name   \n  1Zoë B \n 22nut    \n", source -> source.widths(3, 7)),
          new Shape(
              "id,name\n1,Zoë B\n22,nut\n\nTotal: \"2\nend\r\n\n", source -> source.skipLast(2)),
          new Shape("id,na\0me\n1\0,\"Zoë B\"\0\n22,nut\0\0\n\0\0", Source::stripNul),
          new Shape("'id','name'\n'1','Zoë B'\n'22','nut'\n"),
          new Shape("id , name\n1  , \"Zoë B\" \n22 , nut\n"),
          new Shape("id,name\n1,Zoë B\n\uFEFFid,name\r\n22,nut\n"),
          new Shape("id,name\r\n--,----\r\n1,Zoë B\r\n22,nut\r\n\r\n(2 rows affected)\r\n"),
          new Shape(
              "id  ;name   \n----;-------\n   1;Zoë B  \n  22;nut    \n\n(2 Zeilen betroffen)\n"),
          new Shape(
              "id   name   \n---- -------\n   1 Zoë B  \n  22 nut    \n\n(2 row(s) affected)\n"),
          new Shape(" id | name  \n----+-------\n  1 | Zoë B\n 22 | nut\n(2 rows)\n\n"),
          new Shape("id|name\n1|Zoë B\n22|nut\n(2 rows)\n"),
          new Shape(
              """
              +----+-------+
              | id | name  |
              +----+-------+
              |  1 | Zoë B |
              | 22 | nut   |
              +----+-------+
              2 rows in set (0.00 sec)
              """),
          new Shape(
              """
              SQL> select * from parts;

                 ID NAME
              ----- ----------
                  1 Zoë B

                 ID NAME
              ----- ----------
                 22 nut

              2 rows selected.

              SQL> spool off
              """));

  private List<String> loaded(Source source, Table table) {
    loader(source).into(table).run();
    List<String> rows = rows();
    db.execute("TRUNCATE t");
    return rows;
  }

  @Test
  void eachShapeGivesTheSameRowsIntoATableAndWithCreate() {
    for (Shape shape : SHAPES) {
      db.execute("DROP TABLE IF EXISTS t");
      assertThat(loaded(shape.flags().apply(stream(shape.text())), T.create()))
          .as(shape.text())
          .isEqualTo(ROWS);
      assertThat(db.rows("SELECT id + 1, name FROM t")).isEmpty();
      assertThat(loaded(shape.flags().apply(text(shape.text())), T))
          .as(shape.text())
          .isEqualTo(ROWS);
    }
  }

  @Test
  void theRejectsOfEachShapeLoadAgain() {
    db.execute(TABLE);
    int round = 0;
    for (Shape shape : SHAPES) {
      Path rejects = folder.resolve("bad" + ++round + ".csv");
      db.execute("TRUNCATE t; ALTER TABLE t ADD CONSTRAINT big CHECK (id > 1)");
      loader(shape.flags().apply(text(shape.text()))).maxErrors(1).rejects(rejects).run();
      db.execute("ALTER TABLE t DROP CONSTRAINT big");
      assertThat(loaded(shape.flags().apply(Source.of(rejects)), T))
          .as(shape.text())
          .isEqualTo(ROWS);
    }
  }

  @Test
  void linesThatAreNoDataAreNotedAndCountedAnywhere() {
    db.execute("CREATE TABLE t (id int, name text, line int)");
    String text =
        "id,name\n" + lines(1, 9000, n -> n % 600 == 0 ? "id,name" : n + ",bolt") + "(8985 rows)\n";
    Table numbered = T.set("line", "_line");
    assertThat(parallel(loader(stream(text))).into(numbered).run().counts())
        .isEqualTo(new Reports.Counts(8985, 0, 0, 16, 0, 0, 0));
    assertThat(db.rows("SELECT count(*) FROM t WHERE line = id + 1")).containsExactly("8985");
    assertThat(String.join("\n", notices))
        .contains("line 601: skipped as a repeated header", "6 more");
  }

  @Test
  void whatOnlyResemblesADecorationIsData() {
    db.execute("CREATE TABLE t (a text, b text)");
    assertThat(loaded(text("a,b\n-,-\n'tis,x\n'y',z\n"), T))
        .containsExactlyInAnyOrder("-|-", "'tis|x", "'y'|z");
    assertThat(loaded(text("a,b\n1,x\n---,---\n").header(false), T)).hasSize(3);
    assertThat(loaded(text("Parts\n-----\na,b\n\"C:\\\",\"\\N\"\n"), T))
        .containsExactly("C:\\|\\N");
    assertThat(loaded(text("a\tb\nC:\\temp\\new\t\\\\server\\share\n"), T))
        .containsExactly("C:\\temp\\new|\\\\server\\share");
    assertThat(loaded(text("a\nx\n(7 rows)\n"), T)).containsExactlyInAnyOrder("x|∅", "(7 rows)|∅");
    assertThat(loaded(text("a,b\n----,----\n'x',\\N\na,b\n").strict(), T))
        .containsExactlyInAnyOrder("----|----", "'x'|\\N", "a|b");
  }

  @Test
  void detectsTheQuotingThatAloneParses() {
    db.execute(TABLE);
    assertThat(loaded(text("id,name\n1,\"5\\\" disk, boxed\"\n2,\"D:\\\\\"\n"), T))
        .containsExactly("1|5\" disk, boxed", "2|D:\\");
    assertThat(loaded(text("id;name\n1;'a;b'\n2;c\n3;'it\\'s'\n"), T))
        .containsExactly("1|a;b", "2|c", "3|it's");
    assertThat(
            failure(loader("id,name\n" + lines(1, 9000, n -> n + ",bolt") + "0,\"5\\\" disk\"\n")))
        .hasMessageContaining("--escape '\\'");
  }

  @Test
  void aMissedDelimiterStopsTheLoadAndIsNamed() {
    Map.of(
            "~|~", "'~|~'", "|~", "'|~'", "||", "'||'", "|~|", "'|~|'", "::", "::", "^", "'^'",
            "\t|\t", "'\t|\t'")
        .forEach((delimiter, flag) ->
            assertThat(
                    failure(
                        loader("id,a,b\n1,x,y\n2,z,w\n".replace(",", delimiter)).into(T.create())))
                .hasMessageContaining("--delimiter " + flag));
    assertThat(failure(loader(" 1.5  2\n10.5  3\n").into(T.create())))
        .hasMessageContaining("--delimiter spaces");
    db.execute("CREATE TABLE t (id int, a text, b text)");
    assertThat(loaded(text("1||#x\n2||#y\n"), T)).containsExactly("1|∅|#x", "2|∅|#y");
  }

  @Test
  void aFirstRowLikeTheOthersIsNotTakenForAHeader() {
    for (String text :
        List.of(
            "clay,wet\n" + lines(1, 100, n -> "sand,dry") + "loam,wet\n",
            "ada@example.com,Oslo\nbo@example.com,Bern\n",
            "A1,bolt\nB22,nut\n")) {
      assertThat(failure(loader(text).into(T.create()))).hasMessageContaining("--no-header");
    }
    assertThat(loaded(text("name,town\nbolt,Oslo\nname,town\n"), T.create()))
        .containsExactly("bolt|Oslo");
    assertThat(notices).anyMatch(notice -> notice.contains("detected a header"));
  }

  @Test
  void rowNamesUnderAShortHeaderNameTheColumns() {
    db.execute("CREATE TABLE t (site text, kind text)");
    Source source = text("site\tkind\nr1\tnorth\tclay\nr2\tsouth\tsand\n");
    assertThat(failure(lenient(loader(source))))
        .hasMessageContaining("--header --columns row_name,site,kind --ignore row_name");
    Table named = T.columns("row_name", "site", "kind");
    assertThat(loaded(source.header(true), named.ignore("row_name")))
        .containsExactly("north|clay", "south|sand");
    db.execute("DROP TABLE t");
    assertThat(loaded(source.header(true), named.create()))
        .containsExactly("r1|north|clay", "r2|south|sand");
  }

  @Test
  void backslashesStopTheLoadWhereverTheyFirstCome() {
    db.execute(TABLE);
    String rows = lines(1, 9000, n -> n + "\tbolt");
    for (String last : List.of("0\t\\N\n", "0\ta\\tb\n", "0\ttwo\\\nlines\n", "0\ta\\\tb\n")) {
      assertThat(failure(lenient(loader(stream(rows + last)))))
          .hasMessageContainingAll("line 9,001", "Use --format text ");
    }
    Source mysql = text("1,\"two\\\nlines\"\n2,\\N\n3,\"say \\\"hi\\\", D:\\\\\"\n");
    assertThat(failure(loader(mysql)))
        .hasMessageContaining("Use --format text --delimiter , --quote '\"' ");
    assertThat(loaded(mysql.format(Format.TEXT).delimiter(',').quote('"'), T))
        .containsExactly("1|two\nlines", "2|∅", "3|say \"hi\", D:\\");
    assertThat(loaded(text("1\ta\\tb\n").format(Format.CSV), T)).containsExactly("1|a\\tb");
    assertThat(loaded(text("1,a\\tb\n2,\\N\n").nulls("\\N"), T)).containsExactly("1|a\\tb", "2|∅");
    assertThat(notices).anyMatch(notice -> notice.contains("use --format text --delimiter ,"));
  }

  @Test
  void aLastRowOfTotalsStopsTheLoad() {
    db.execute("CREATE TABLE t (part text, town text, qty int)");
    String rows = "part,town,qty\nbolt,Oslo,2\nnut,Bern,3\n";
    assertThat(failure(loader(rows + "Total,,5\n\n")))
        .hasMessageContainingAll("line 4", "--skip-last 1");
    assertThat(loaded(text(rows + "Total,,5\n").skipLast(0), T)).hasSize(3);
    assertThat(loaded(text(rows + "Total,Paris,5\n"), T)).hasSize(3);
    assertThat(loader(rows + "Total,,5\nx,y,1\n").batchSize(3).run().loaded()).isEqualTo(4);
  }

  @Test
  void totalsAreJudgedAlikeInBatchesOfAnySize() {
    db.execute("CREATE TABLE t (name text, n int)");
    String few = "name,n\na,1\nb,2\nc,3\n";
    String many = "name,n\n" + lines(1, 1500, n -> "a,1");
    for (int size : List.of(2, 4, 5000)) {
      for (String text : List.of(few + "Total,6\r\n  \r\n ", many + "Total,1500\n\n\n\n\n")) {
        assertThat(failure(loader(text).batchSize(size))).hasMessageContaining("--skip-last 1 ");
      }
      assertThat(failure(loader(stream(few + "Total,6\n,\n\n,\n\n")).batchSize(size)))
          .hasMessageContainingAll("line 5", "--skip-last 4 ");
      assertThat(loader(few + "Total,2\n").batchSize(size).run().loaded()).isEqualTo(4);
      assertThat(loader(few + "Total,6\n\n\nd,1\n").batchSize(size).run().loaded()).isEqualTo(5);
    }
    assertThat(loader(text(few + "Total,6\n,\n\n,\n\n").skipLast(4)).run().loaded()).isEqualTo(3);
    String groups = "name,n\n" + lines(1, 1500, n -> n % 3 == 0 ? "Total,2" : "a,1");
    assertThat(loader(groups).run().loaded()).isEqualTo(1500);
  }

  @Test
  void aQuotingDoesNotWinByHidingRows() {
    db.execute(TABLE);
    for (String end : List.of("300,bolt", "300,Jones'")) {
      Map<Integer, String> odd = Map.of(5, "5,'t Hart", 200, "200,a,b", 300, end);
      String text = "id,name\n" + lines(1, 9000, n -> odd.getOrDefault(n, n + ",bolt"));
      assertThat(failure(loader(text))).hasMessageContaining("line 201");
    }
    String broken = "id,name\n" + lines(1, 9000, n -> n + ",'a\nlonger second line'");
    assertThat(loader(broken).run().loaded()).isEqualTo(9000);
  }

  @Test
  void aSignThatValuesBeginWithIsNoPartOfTheDelimiter() {
    db.execute("CREATE TABLE t (a text, b text, c text)");
    assertThat(loaded(text("1|$5.00|$6.00\n2|$7.00|$8.00\n").header(false), T))
        .containsExactly("1|$5.00|$6.00", "2|$7.00|$8.00");
    assertThat(loaded(text("al,@al,@bo\ncy,@cy,@di\n").header(false), T)).hasSize(2);
    assertThat(failure(loader("a|#b|#c\n1|#x|#y\n"))).hasMessageContaining("--delimiter '|#'");
    assertThat(loaded(text("red|#ff0000\nblue|#0000ff\n").header(false), T.columns("a", "b")))
        .containsExactlyInAnyOrder("red|#ff0000|∅", "blue|#0000ff|∅");
  }

  @Test
  void wordsForNullStayTextWithANote() {
    db.execute(TABLE);
    assertThat(loaded(text("id,name\n1,NA\n2,\"NULL\"\n"), T)).containsExactly("1|NA", "2|NULL");
    assertThat(notices)
        .singleElement()
        .asString()
        .contains("line 2, column name", "--null NA --null ''");
  }

  @Test
  void stripsNulsThatAreEscapedAndKeepsAFieldOfThemEmpty() {
    db.execute("CREATE TABLE t (id int, name text, doc jsonb)");
    assertThat(loaded(text("1\t\0\t\n2\t\t\n").stripNul(), T)).containsExactly("1||∅", "2|∅|∅");
    assertThat(loaded(text("1\ta\\0b\t\\N\n").format(Format.TEXT).stripNul(), T))
        .containsExactly("1|ab|∅");
    assertThat(
            loaded(text("{\"name\":\"a\\u0000b\",\"doc\":[\"\\u0000\\\\u0000\"]}").stripNul(), T))
        .containsExactly("∅|ab|[\"\\\\u0000\"]");
  }

  @Test
  void textThatHasNoFieldIsABadRow() throws IOException {
    db.execute(TABLE);
    lenient(loader(text("1bolt\n2boltz\n3\n").widths(1, 4))).run();
    assertThat(rows()).containsExactly("1|bolt", "3|∅");
    assertThat(read("bad.csv")).isEqualTo("2boltz\n");
    assertThat(failure(loader(" id | name  \n----+-------\n  1 | two  +\n    | lines\n")))
        .hasMessageContaining("several lines");
    assertThatThrownBy(loader(text("1\n").widths(1).delimiter(','))::run)
        .isInstanceOf(OptionException.class);
  }

  @Test
  void resumesWithTheFlagThatItLackedButNotWithOtherWidths() {
    db.execute(TABLE);
    Source source = text(lines(100, 199, n -> n + "12") + "Total\n");
    UnaryOperator<Loader> batches = loader -> loader.commit(Commit.BATCH).batchSize(10).workers(1);
    failure(batches.apply(loader(source.widths(3, 2))));
    assertThat(failure(batches.apply(loader(source.widths(4, 1).skipLast(1)))))
        .hasMessageContaining("--restart");
    batches.apply(loader(source.widths(3, 2).skipLast(1))).run();
    assertThat(db.rows("SELECT count(*), max(id) FROM t")).containsExactly("100|199");
  }
}
