package dev.sluice;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.options.ExtraFields;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Paths to nested keys, and MongoDB's wrappers. */
class NestedJsonTest extends LoadFixture {
  private static final String MONGO =
      """
      {"_id":{"$oid":"65a1f0c2e4b0a1b2c3d4e5f6"},"at":{"$date":"2024-01-02T03:04:05.678Z"},"n":{"$numberLong":"9007199254740993"},"d":{"$numberDecimal":"1.10"},"b":{"$binary":{"base64":"yv4=","subType":"00"}},"u":{"$binary":"ASNFZ4mrTe+BI0VniavN7w==","$type":"04"},"ref":{"$ref":"a","$id":{"$oid":"00"}}}
      {"_id":{ "$oid": "65a1f0c2e4b0a1b2c3d4e5f7" },"at":{"$date":{"$numberLong":"-1000"}},"n":{"$numberInt":"7"},"d":{"$numberDouble":"-Infinity"},"b":{"$undefined":true}}
      """;

  private Source json(String text) {
    return Source.of(file("in.jsonl", text));
  }

  @Test
  void aPathFillsAColumn() {
    db.execute("CREATE TABLE t (id int, city text DEFAULT 'none', lon numeric, lat numeric)");
    String text =
        """
        {"id":1,"ship":{"to":{"city":"Oslo"},"at":[10.7,59.9,3]}}
        {"id":2,"ship":null}
        {"id":3,"ship":{"to":{}}}
        {"id":4,"ship.to.city":"Bern"}
        """;
    loader(json(text))
        .into(T.map("ship.to.city", "city").map("ship.at.0", "lon").map("ship.at[1]", "lat"))
        .run();
    assertThat(rows()).containsExactly("1|Oslo|10.7|59.9", "2|∅|∅|∅", "3|none|∅|∅", "4|Bern|∅|∅");
  }

  @Test
  void whatLiesBesideAPathIsNeverDropped() {
    db.execute("CREATE TABLE t (city text)");
    Table mapped = T.map("ship.city", "city");
    Source withZip = json("{\"ship\":{\"city\":\"Oslo\",\"zip\":\"0150\"}}\n");
    assertThat(failure(loader(withZip).into(mapped))).hasMessageContaining("--ignore ship.zip");
    loader(withZip).into(mapped.ignore("ship.zip")).run();
    loader(withZip).into(mapped.ignore("ship")).run();
    loader(withZip).into(Table.named("made").create().map("ship.city", "city")).run();
    assertThat(db.rows("TABLE made"))
        .containsExactly("{\"zip\": \"0150\", \"city\": \"Oslo\"}|Oslo");
    assertThat(failure(loader(json("{\"ship\":[{\"city\":\"Oslo\"}]}")).into(mapped)))
        .hasMessageContaining("holds an array");
    assertThat(failure(loader(json("{\"ship\":\"by air\"}")).into(mapped)))
        .hasMessageContaining("by air");
    assertThat(rows()).containsExactly("Oslo", "Oslo");
  }

  @Test
  void nestedKeysThatMatchColumnsAreNamed() {
    db.execute("CREATE TABLE t (name text, people int)");
    Source features =
        json("{\"type\":\"Feature\",\"properties\":{\"name\":\"Oslo\",\"people\":7}}");
    Table lenient = T.extraFields(ExtraFields.IGNORE);
    for (Table table : List.of(T, lenient)) {
      assertThat(failure(loader(features).into(table)))
          .hasMessageContaining(
              "--map properties.name=name --map properties.people=people --extra-fields ignore");
    }
    loader(features)
        .into(lenient.map("properties.name", "name").map("properties.people", "people"))
        .run();
    assertThat(rows()).containsExactly("Oslo|7");
  }

  @Test
  void aRecordMayBeAnArray() {
    db.execute("CREATE TABLE t (id int, name text)");
    Source rows = json("{\"data\":[[1,\"a\"],[2,null]]}").records("data");
    assertThat(failure(loader(rows))).hasMessageContaining("--map 0=COLUMN");
    assertThat(failure(loader(rows).into(T.map("0", "id")))).hasMessageContaining("--ignore 1");
    loader(rows).into(T.map("0", "id").map("1", "name")).run();
    assertThat(rows()).containsExactly("1|a", "2|∅");
  }

  @Test
  void aNewTableHasTheListedColumns() {
    Source source = json("{\"A\":1,\"b\":true}\n");
    loader(source).into(T.create().columns("b", "a", "c")).run();
    loader(source).into(Table.named("docs").create().columns("doc")).run();
    assertThat(rows()).containsExactly("t|1|∅");
    assertThat(db.value("SELECT doc -> 'b' FROM docs")).isEqualTo("true");
  }

  @Test
  void aNewTableTakesTheWrappedTypes() {
    loader(json(MONGO)).into(T.create()).run();
    assertThat(
            db.rows(
                "SELECT _id, at AT TIME ZONE 'UTC', n + 1, d * 1, encode(b, 'hex'), pg_typeof(u), ref -> '$id' FROM t ORDER BY 1"))
        .containsExactly(
            "65a1f0c2e4b0a1b2c3d4e5f6|2024-01-02 03:04:05.678|9007199254740994|1.10|cafe|uuid|{\"$oid\": \"00\"}",
            "65a1f0c2e4b0a1b2c3d4e5f7|1969-12-31 23:59:59|8|-Infinity|∅|uuid|∅");
    assertThat(notices).anyMatch(notice -> notice.contains("MongoDB"));
  }

  @Test
  void wrappersInAnArrayOfByteaAreBytes() {
    db.execute("CREATE TABLE t (ids bytea[])");
    loader(json("{\"ids\":[[{\"$oid\":\"507f1f77bcf86cd799439011\"},null]]}")).run();
    assertThat(db.rows("SELECT ids[1][1], ids[1][2] FROM t"))
        .containsExactly("\\x507f1f77bcf86cd799439011|∅");
  }

  @Test
  void wrappersStayInJsonColumnsAndWhenStrict() {
    db.execute("CREATE TABLE t (s text, b bytea, ns bigint[], j json)");
    String id = "{\"$oid\":\"0a\"}";
    loader(
            json(
                "{\"s\":%1$s,\"b\":%1$s,\"ns\":[{\"$numberLong\":\"5\"},6],\"j\":%1$s}"
                    .formatted(id)))
        .run();
    loader(json("{\"s\":" + id + "}").strict()).run();
    assertThat(db.rows("TABLE t")).containsExactlyInAnyOrder("0a|\\x0a|{5,6}|" + id, id + "|∅|∅|∅");
  }
}
