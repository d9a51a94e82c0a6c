package dev.sluice;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.options.Mode;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A created table holds every value unchanged. */
class CreateTest extends LoadFixture {
  private List<String> columns() {
    return db.rows(
        "SELECT attname || ' ' || format_type(atttypid, -1) FROM pg_attribute WHERE attrelid = 't'::regclass AND attnum > 0 ORDER BY attnum");
  }

  private String tables() {
    return db.value("SELECT count(*) FROM pg_tables WHERE schemaname = 'public'");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "0|1|bigint",
        "1|1.5|numeric",
        "1|12345678901234567890|numeric",
        ".097|1.5e-7|numeric",
        "1|007|text",
        "1|+4412|text",
        "1|12E3|text",
        "1|NA|text",
        "None|1|text",
        "true|FALSE|boolean",
        "t|f|boolean",
        "f|m|text",
        "YES|NO|text",
        "1,5|2|numeric",
        "1,234.5|2|numeric",
        "1,5|1.5|text",
        "192.168.100.200|10.100.100.100|text",
        "555 123 456|555 123 457|text",
        "1.2.10|1.2.11|text",
        "2024-01-31|2024-02-30|text",
        "31/01/2024|01/02/2024|date",
        "31/01/2024|01/31/2024|text",
        "2024-01-31|2024-01-31T10:00|timestamp without time zone",
        "2024-01-31 10:00:00Z|2024-01-31 10:00+02|timestamp with time zone",
        "2024-01-31 10:00:00Z|2024-01-31 10:00:00|text",
        "2024-01-31 10:00:00.123456789|2024-01-31|text",
        "10:00:00|23:59:59.5|time without time zone",
        "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11|b0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11|uuid"
      })
  void choosesTheNarrowestTypeThatChangesNothing(String first, String second, String type) {
    loader("id;v\n1;" + first + "\n2;" + second + "\n3;\n").into(T.create()).run();
    assertThat(columns()).containsExactly("id bigint", "v " + type);
    if (type.equals("text")) {
      assertThat(rows()).containsExactly("1|" + first, "2|" + second, "3|∅");
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void seesLateValuesAndLoadsInParallel(boolean streamed) {
    String text = "n,code\n" + lines(1, 30_000, n -> n + "," + n) + "1.5,007\n";
    assertThat(
            reason(parallel(loader(streamed ? stream(text) : text(text))).into(T.create()).run()))
        .contains("3 connections", "new table");
    assertThat(db.rows("SELECT count(*), sum(n), min(code), obj_description('t'::regclass) FROM t"))
        .containsExactly("30001|450015001.5|007|∅");
    assertThat(tables()).isEqualTo("1");
    assertThat(notices)
        .anyMatch(notice -> notice.contains("\"007\"") && notice.contains("line 30,002"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '>',
      quoteCharacter = '~',
      value = {
        "1;2,5/2;3,5>1|2.5/2|3.5",
        "Name;Preis, netto/A;1,5>A|1.5",
        ",capital/Norway,Oslo/Peru,Lima>Norway|Oslo/Peru|Lima",
        "#code,name/NO,Norway/PE,Peru>NO|Norway/PE|Peru",
        "Towns,,/code,name,land/O,Oslo,NO>O|Oslo|NO",
        "Account,Main,/Currency,EUR,/Date,Text,Amount/2024-01-01,x,5>2024-01-01|x|5",
        "ids;score/1,2;0.5/3,4;0.75>1,2|0.5/3,4|0.75",
        "id,born/1,31.12.65>1|31.12.65"
      })
  void findsTheHeaderAndDelimiterWithoutATable(String lines, String expected) {
    loader(lines.replace('/', '\n')).into(T.create()).run();
    assertThat(String.join("/", rows())).isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "1,Ada,N/A\n2,Bo,5\n",
        "Population,,\nCountry,2023,2024\nNO,1,2\n",
        "tags\na;b\nc;d\ne;f\n"
      })
  void asksWhereTheFirstRowCouldBeEither(String text) {
    assertThat(failure(loader(text).into(T.create()))).hasMessageContaining("header or data");
  }

  @Test
  void makesNamesValidAndDistinctAndShowsEachRename() {
    String long1 = "é".repeat(40);
    Source source =
        text("xmin,Name,name,,select,2024 (€)," + long1 + "a," + long1 + "b\n1,a,b,c,d,e,f,g\n");
    loader(source).into(T.create()).run();
    loader(source).run();
    assertThat(columns().stream().map(column -> column.substring(0, column.indexOf(' '))))
        .containsExactly(
            "xmin_",
            "name",
            "name_2",
            "column4",
            "select",
            "_2024",
            "é".repeat(31),
            "é".repeat(30) + "_2");
    assertThat(rows()).containsExactly("1|a|b|c|d|e|f|g", "1|a|b|c|d|e|f|g");
    assertThat(notices).hasSize(7).contains("The field \"xmin\" becomes the column xmin_.");
  }

  @Test
  void takesTypesNullsAndKeysFromTheSettings() {
    Table table =
        T.create()
            .type("Zip", "char(5)")
            .map("Amount", "total")
            .ignore("junk")
            .mode(Mode.UPSERT)
            .key("zip");
    loader(text("Zip,Amount,junk\n12345,NA,x\n12345,2,y\n").nulls("NA")).into(table).run();
    assertThat(columns()).containsExactly("zip bpchar", "total bigint");
    assertThat(rows()).containsExactly("12345|2");
    assertThat(
            failure(
                loader("a\n1\n")
                    .into(Table.named("u").create().type("a", "int); DROP TABLE t; --"))))
        .hasMessageContaining("--type");
  }

  @Test
  void makesColumnsFromEveryJsonKey() {
    String text =
        "{\"id\":1,\"zip\":\"02134\",\"n\":\"64\"}\n".repeat(9000)
            + "{\"ID\":true,\"doc\":[1],\"at\":\"2023-07-13T00:00:00.000\"}\n";
    parallel(loader(Source.of(file("in.jsonl", text)))).into(T.create()).run();
    assertThat(columns())
        .containsExactly(
            "id bigint",
            "zip text",
            "n text",
            "id_2 boolean",
            "doc jsonb",
            "at timestamp without time zone");
  }

  @Test
  void aConnectionThatGetsNoRowsDoesNotHoldUpTheNewTable() {
    // The rate limit gives the other connections time to open before the only batch is sent.
    Loader loader = loader("a\n1\n").into(T.create()).workers(3).batchSize(10).maxRowsPerSecond(2);
    assertThat(reason(loader.run())).contains("3 connections");
    assertThat(rows()).containsExactly("1");
  }

  @Test
  void aFailedLoadOrADryRunLeavesNoTable() {
    String text = "a,b\n" + lines(1, 500, n -> n + ",2");
    assertThat(failure(loader(text + "5,6,7\n").into(T.create()))).hasMessageContaining("line 502");
    assertThat(failure(parallel(loader(text + "5,6,7\n")).into(T.create())))
        .hasMessageContaining("line 502");
    assertThat(failure(loader("day\n04/03/2024\n").into(T.create())))
        .hasMessageContaining("--date-format");
    assertThat(failure(loader("country,2019,2020\nPeru,1,2\n").into(T.create())))
        .hasMessageContaining("--header");
    assertThat(loader(text).into(T.create()).dryRun().ddl().orElseThrow()).contains("\"a\" bigint");
    assertThat(tables()).isEqualTo("0");
  }
}
