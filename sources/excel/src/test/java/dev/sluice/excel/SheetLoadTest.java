package dev.sluice.excel;

import static dev.sluice.excel.Xlsx.error;
import static dev.sluice.excel.Xlsx.raw;
import static dev.sluice.excel.Xlsx.row;
import static dev.sluice.excel.Xlsx.styled;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Loader;
import dev.sluice.Source;
import dev.sluice.Table;
import dev.sluice.options.Commit;
import dev.sluice.options.Method;
import dev.sluice.options.Mode;
import dev.sluice.report.LoadReport;
import dev.sluice.report.Reject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** How a sheet's rows reach a table, or are set aside. */
class SheetLoadTest extends WorkbookFixture {
  private static final String HEADER = row(1, "id", "name");

  private String columns() {
    return db.value(
        "SELECT string_agg(attname || ' ' || format_type(atttypid, NULL), ', ' ORDER BY attnum) FROM pg_attribute WHERE attrelid = 't'::regclass AND attnum > 0");
  }

  @Test
  void createTakesItsTypesFromTheCells() throws IOException {
    Xlsx workbook =
        Xlsx.of(
                row(1, "code", "zip", "n", "price", "day", "at", "took", "ok"),
                row(
                    2,
                    "007",
                    styled(1, "12345"),
                    1,
                    1.234,
                    styled(2, "45351"),
                    styled(3, "0.5"),
                    styled(4, "1.5"),
                    true),
                row(3, "12", styled(1, "54321"), error("#N/A"), 2, "", "", "", false))
            .format("00000")
            .format("=14")
            .format("=20")
            .format("=46");
    loader(source(workbook).nulls("#N/A")).into(T.create()).run();
    assertThat(columns())
        .isEqualTo(
            "code text, zip text, n bigint, price numeric, day date, at time without time zone, took interval, ok boolean");
    assertThat(rows())
        .containsExactly(
            "007|12345|1|1.234|2024-02-29|12:00:00|36:00:00|t", "12|54321|∅|2|∅|∅|∅|f");
  }

  @Test
  void aTableMayLieAnywhereUnderItsTitles() throws IOException {
    Xlsx workbook =
        Xlsx.of(
            row(1, "Shops"),
            row(2, "", "by region"),
            row(4, "", "", "Name", "Town"),
            row(5, "", "", "Quay", "Oslo"),
            row(7, "", "", "Mill"),
            row(90, raw("s='0'>")));
    LoadReport report = loader(workbook).into(T.create()).run();
    assertThat(columns()).isEqualTo("name text, town text");
    assertThat(report.counts().blank()).isEqualTo(1);
    assertThat(notices)
        .anyMatch(
            notice -> notice.endsWith("sheet Data, row 2: skipped as a title: \"by region\""));
    loader(workbook).run();
    assertThat(rows()).containsExactly("Mill|∅", "Mill|∅", "Quay|Oslo", "Quay|Oslo");
  }

  @Test
  void aDataFramesIndexNeedsNoName() throws IOException {
    loader(Xlsx.of(row(1, "", "price"), row(2, 0, 1.5), row(3, 1, 2.5))).into(T.create()).run();
    assertThat(columns()).endsWith(" bigint, price numeric");
  }

  @Test
  void aSheetWithNoHeaderIsAsWideAsItsWidestRow() throws IOException {
    loader(Xlsx.of(numbered(1, 20_000, ""), row(20_001, 0, "", "late"))).into(T.create()).run();
    assertThat(db.rows("SELECT * FROM t ORDER BY 1 LIMIT 2")).containsExactly("0|∅|late", "1|∅|∅");
  }

  private static String numbered(int from, int to, String name) {
    return IntStream.rangeClosed(from, to).mapToObj(id -> row(id, id, name)).collect(joining());
  }

  @Test
  void skippedLinesAreRows() throws IOException {
    db.execute("CREATE TABLE t (id int, name text)");
    Xlsx workbook = Xlsx.of(row(1, "two\nlines", "x"), row(4, 1, "a"), row(5, 2), row(6, 3));
    loader(source(workbook).skipLines(3).limit(2)).run();
    assertThat(rows()).containsExactly("1|a", "2|∅");
    loader(source(workbook).skipLines(3).skipLast(2)).run();
    assertThat(rows()).containsExactly("1|a", "1|a", "2|∅");
  }

  @ParameterizedTest
  @EnumSource(Method.class)
  void conventionsBearOnlyOnTextCells(Method method) throws IOException {
    db.execute("CREATE TABLE t (n numeric, day date, words tsvector)");
    Xlsx workbook =
        Xlsx.of(
                row(1, "n", "day", "words"),
                row(2, 1.234, styled(1, "45355"), "word"),
                row(3, "2.345,5", "13/03/2024"),
                row(4, "3.456", "04/03/2024"))
            .format("=14");
    loader(workbook).method(method).run();
    loader(source(workbook).decimal(',').dateFormat("DMY")).method(method).run();
    assertThat(db.rows("SELECT DISTINCT n, day FROM t ORDER BY 1"))
        .containsExactly("1.234|2024-03-04", "2345.5|2024-03-13", "3456|2024-03-04");
  }

  @Test
  void aNumberIsNoEvidenceForTheTextBesideIt() throws IOException {
    db.execute("CREATE TABLE t (id int, n numeric)");
    assertThat(failure(loader(Xlsx.of(row(1, "id", "n"), row(2, 1, 1.5), row(3, 2, "1,234")))))
        .contains("sheet Data, cell B3, column n: \"1,234\" could be");
  }

  @ParameterizedTest
  @EnumSource(Mode.class)
  void aBadRowIsNamedByItsCell(Mode mode) throws IOException {
    db.execute("CREATE TABLE t (id int PRIMARY KEY, name varchar(9) NOT NULL)");
    String good = HEADER + row(2, 1, "two\nlines");
    assertThat(failure(loader(Xlsx.of(good, row(7, 2.5, "b"))).into(T.mode(mode))))
        .contains("book.xlsx, sheet Data, cell A7, column id: ");
    assertThat(failure(loader(Xlsx.of(good, row(7, 2))).into(T.mode(mode))))
        .contains("book.xlsx, sheet Data, cell B7, column name: ");
  }

  @Test
  void anErrorCellIsBadEvenAsTextUnlessItIsNullOrLeftOut() throws IOException {
    db.execute("CREATE TABLE t (id int, name text)");
    Source source = source(Xlsx.of(HEADER, row(2, 1, error("#DIV/0!")), row(3, 2, "#N/A")));
    assertThat(failure(loader(source)))
        .contains("cell B2, column name: the cell holds the error #DIV/0!.", "--null '#DIV/0!'");
    loader(source.nulls("#DIV/0!")).run();
    loader(source).into(T.ignore("name")).run();
    assertThat(rows()).containsExactly("1|∅", "1|∅", "2|#N/A", "2|∅");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"><f>A2*2</f>", "><f>A2*2</f><v/>", "t='str'><f>A2*2</f>", "><f>A2*2</f><v>0</v>"})
  void aFormulaWithNoResultIsBad(String cell) throws IOException {
    db.execute("CREATE TABLE t (id int, name text)");
    Xlsx workbook = Xlsx.of(HEADER, row(2, 1, raw(cell))).settings("<calcPr fullCalcOnLoad='1'/>");
    assertThat(failure(loader(workbook)))
        .contains("cell B2, column name: the workbook holds no result for the formula \"=A2*2\".");
  }

  @Test
  void anArrayFormulaWithNoResultsStopsTheLoad() throws IOException {
    db.execute("CREATE TABLE t (id int, name text)");
    Xlsx workbook =
        Xlsx.of(HEADER, row(2, 1, raw("><f t='array' ref='B2:B3'>A2:A3</f>")), row(3, 2));
    assertThat(failure(loader(workbook).maxErrors(9))).contains("array formula in B2:B3");
  }

  @Test
  void aCellUnderNoNameIsBadUnlessItIsLeftOut() throws IOException {
    db.execute("CREATE TABLE t (id int, name text)");
    Source source = source(Xlsx.of(HEADER, row(2, 1, "a", " "), row(3, 2, "b", "", "check this")));
    assertThat(failure(loader(source)))
        .contains(
            "sheet Data, row 3: column D has no name, but holds \"check this\".", "--ignore ''");
    loader(source).into(T.ignore("")).run();
    assertThat(rows()).containsExactly("1|a", "2|b");
  }

  @Test
  void rejectsAreCsvThatTheSameSettingsLoad() throws IOException {
    db.execute(
        "CREATE TABLE t (id int PRIMARY KEY, name text, n numeric CHECK (n > 2), note text)");
    UnaryOperator<Source> settings = source -> source.decimal(',').nulls("-");
    Xlsx workbook =
        Xlsx.of(
            row(1, "Title"),
            row(2, "id", "name", "n", "note"),
            row(3, 1, "a", 3),
            row(5, 2, "x,\"y\"\n\\", 1.234),
            row(6, error("#REF!"), 1.5, 4, "z"));
    Path rejects = folder.resolve("bad.csv");
    List<String> places = new ArrayList<>();
    LoadReport report =
        loader(settings.apply(source(workbook)))
            .maxErrors(2)
            .rejects(rejects)
            .onReject(reject -> places.add(reject.place()))
            .run();

    assertThat(report.rejects().examples()).extracting(Reject::place).isEqualTo(places);
    assertThat(places).hasSize(2).endsWith("sheet Data, cell A6");
    assertThat(folder.resolve("bad.csv.reasons.jsonl"))
        .content()
        .contains("\"line\":6,\"place\":\"sheet Data, cell A6\"");
    Files.writeString(rejects, Files.readString(rejects).replace("#REF!", "3"));
    db.execute("ALTER TABLE t DROP CONSTRAINT t_n_check");
    loader(settings.apply(Source.of(rejects))).run();
    assertThat(rows()).containsExactly("1|a|3|∅", "2|x,\"y\"\n\\|1.234|∅", "3|1.5|4|z");
  }

  @Test
  void aLoadResumesHoweverItsSheetIsNamed() throws IOException {
    db.execute("CREATE TABLE t (id int CHECK (id <> 15000), name text)");
    Source source =
        source(Xlsx.of(HEADER, numbered(2, 20_000, "a")).sheet("Other", HEADER, row(2, 0, "b")));
    UnaryOperator<Loader> inBatches = loader -> loader.commit(Commit.BATCH).batchSize(1000);
    assertThat(failure(inBatches.apply(loader(source.sheet("data"))))).contains("cell A15000");
    db.execute("ALTER TABLE t DROP CONSTRAINT t_id_check");
    inBatches.apply(loader(source.sheet("Other"))).run();
    inBatches.apply(loader(source.sheet(1))).run();
    assertThat(db.rows("SELECT count(*), count(DISTINCT id) FROM t"))
        .containsExactly("20000|20000");
  }

  @Test
  void workbooksAndTextLoadTogether() throws IOException {
    db.execute("CREATE TABLE t (id int, name text)");
    Xlsx.of(HEADER, numbered(2, 30_000, "a")).write(folder.resolve("a.xlsx"));
    Files.writeString(folder.resolve("b.tsv"), "id\tname\n1\tb\n");
    Xlsx.of(HEADER, numbered(2, 30_000, "c")).write(folder.resolve("c.xlsm"));
    Files.writeString(folder.resolve("~$a.xlsx"), "Excel's lock");
    loader(Source.of(folder)).run();
    assertThat(db.rows("SELECT name, count(*), count(DISTINCT id) FROM t GROUP BY 1 ORDER BY 1"))
        .containsExactly("a|29999|29999", "b|1|1", "c|29999|29999");
  }

  @Test
  void foldersGiveFieldsToASheetAndToItsRejects() throws IOException {
    db.execute("CREATE TABLE t (id int, name varchar(1), day date)");
    Path day = Files.createDirectories(folder.resolve("in/day=2024-01-01"));
    Xlsx.of(HEADER, row(2, 1), row(3, 2, "long")).write(day.resolve("book.xlsx"));
    LoadReport report =
        loader(Source.of(day.getParent())).maxErrors(1).rejects(folder.resolve("bad.csv")).run();
    db.execute("ALTER TABLE t ALTER name TYPE text");
    loader(Source.of(report.rejects().files().getFirst())).run();
    assertThat(rows()).containsExactly("1|∅|2024-01-01", "2|long|2024-01-01");
  }

  @Test
  void mergedRowsArePointedOut() throws IOException {
    db.execute("CREATE TABLE t (id int, name text)");
    String sheet =
        "<worksheet><sheetData>%s</sheetData><mergeCells><mergeCell ref='B2:B3'/></mergeCells></worksheet>"
            .formatted(HEADER + row(2, 1, "a") + row(3, 2));
    loader(Xlsx.of().part("xl/sheet1.xml", sheet)).run();
    assertThat(rows()).containsExactly("1|a", "2|∅");
    assertThat(notices).anyMatch(notice -> notice.contains("merged cells, such as B2:B3"));
  }

  @Test
  void aSchemasRejectNamesItsCell() throws IOException {
    db.execute("CREATE TABLE t (id int)");
    List<String> places = new ArrayList<>();

    loader(new Xlsx().sheet("T", row(1, "id"), row(2, 5), row(3, "five")))
        .into(Table.inSchema("public"))
        .maxErrors(1)
        .onReject(reject -> places.add(reject.place()))
        .run();

    assertThat(places).containsExactly("sheet T, cell A3");
  }

  @Test
  void eachVisibleSheetGoesToTheTableOfItsName() throws IOException {
    db.execute(
        "CREATE TABLE zones (id int PRIMARY KEY); CREATE TABLE t (zone int REFERENCES zones)");
    Xlsx book =
        new Xlsx()
            .sheet("T", row(1, "zone"), row(2, 5))
            .sheet("Zones", row(1, "id"), row(2, 5))
            .sheet("Sheet3")
            .hidden("Notes", row(1, "x"));

    assertThat(loader(book).into(Table.inSchema("public")).run().tables()).hasSize(2);

    assertThat(rows()).containsExactly("5");
  }
}
