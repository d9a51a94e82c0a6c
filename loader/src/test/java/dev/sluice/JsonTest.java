package dev.sluice;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.options.Format;
import dev.sluice.options.Method;
import dev.sluice.options.Mode;
import dev.sluice.report.LoadReport;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** JSON Lines and arrays. */
class JsonTest extends LoadFixture {
  private Source json(String text) {
    return Source.of(file("in.jsonl", text));
  }

  @ParameterizedTest
  @EnumSource(Method.class)
  void mapsKeysToColumnsAndKeepsEveryDigit(Method method) {
    db.execute(
        "CREATE TABLE t (id int, s text DEFAULT 'un''set', n numeric, j json, tags text[], grid int[], docs jsonb[])");
    String text =
        """
        {"id":1,"s":"a\\"b\\\\c\\ud83d\\ude00","n":0.10000000000000000001,"j":{"k": [1,"\\""]},"tags":["x","y \\"z",null,1.50]}
        { "S" : null , "ID" : 2, "j": "text", "grid": [[1,2],[3,4]], "docs": [{"a":1},"b"] }

        {"id":"3","n":1e2,"j":null,"tags":[]}
        {"id":4,"s":{"as": "text"},"n":""}\
        """;
    assertThat(loader(json(text)).method(method).run().counts().blank()).isEqualTo(1);
    assertThat(db.rows("SELECT * FROM t ORDER BY id"))
        .containsExactly(
            "1|a\"b\\c😀|0.10000000000000000001|{\"k\": [1,\"\\\"\"]}|{x,\"y \\\"z\",NULL,1.50}|∅|∅",
            "2|∅|∅|\"text\"|∅|{{1,2},{3,4}}|{\"{\\\"a\\\": 1}\",\"\\\"b\\\"\"}",
            "3|un'set|100|∅|{}|∅|∅",
            "4|{\"as\": \"text\"}|∅|∅|∅|∅|∅");
  }

  @ParameterizedTest
  @EnumSource(Method.class)
  void aMissingKeyTakesADefaultThatOnlyTheServerKnows(Method method) {
    db.execute("CREATE TABLE t (id serial, n int DEFAULT 40 + 2)");
    loader(json("{\"n\":1}\n{}\n{\"id\":50}\n{\"n\":null}\n")).method(method).run();
    assertThat(rows()).containsExactly("1|1", "2|42", "3|∅", "50|42");
    assertThat(db.value("SELECT nextval('t_id_seq')")).isEqualTo("51");
  }

  @Test
  void theKeysOfARecordThatIsNotTextCountForNothing() {
    db.execute("CREATE TABLE t (id int, s text)");
    byte[] content = "{\"id\":1}\n{\"id\":2,\"note\":\"caf\u00e9\"}\n".getBytes(ISO_8859_1);
    LoadReport report = lenient(loader(Source.of(file("in.jsonl", content)))).run();
    assertThat(report.rejects().examples()).singleElement().asString().contains("0xE9");
    assertThat(rows()).containsExactly("1|∅");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 13, 1 << 20})
  void streamsATopLevelArrayWhereverBatchesEnd(int batchBytes) {
    db.execute("CREATE TABLE t (id int, s text)");
    loader(text("[\n {\"id\": 1,\n  \"s\": \"]},\\\"\"},\n {\"id\": 2}\n]\n"))
        .batchBytes(batchBytes)
        .run();
    loader(json("{\n \"id\": 3\n}\n{\n \"id\": 4\n}\n")).batchBytes(batchBytes).run();
    loader(json("[]")).run();
    assertThat(rows()).containsExactly("1|]},\"", "2|∅", "3|∅", "4|∅");
    assertThat(failure(loader(json("[{\"id\":1},\n{\"id\":\"x\"}]")).batchBytes(batchBytes)))
        .hasMessageContaining("line 2");
    for (String broken :
        List.of("[{\"id\":1},{\"id\":2}", "[{\"id\":1} {\"id\":2}]", "[{\"id\":1}] {\"id\":2}")) {
      failure(lenient(loader(json(broken))).batchBytes(batchBytes));
    }
    assertThat(rows()).hasSize(4);
  }

  @Test
  void aBadLineCostsThatLineAlone() throws IOException {
    db.execute("CREATE TABLE t (id int, j jsonb, s text)");
    String bad =
        String.join(
                "\n",
                "{\"id\":1",
                "{\"id\":1}{\"id\":2}",
                "{\"id\":1,\"id\":2}",
                "[1]",
                "{\"id\":01}",
                "{\"id\":1 \"s\":\"a\"}",
                "{\"s\":\"a\tb\"}",
                "{\"s\":\"\\ud83d\"}",
                "{\"s\":\"\\u0000\"}",
                "{\"s\":truth}",
                "{\"j\":" + "[".repeat(5000) + "]".repeat(5000) + "}")
            + "\n";
    assertThat(lenient(loader(json("{\"id\":7}\n" + bad + "{\"id\":8}\n"))).run().loaded())
        .isEqualTo(2);
    assertThat(read("bad.csv")).isEqualTo(bad);
  }

  @Test
  void anUnknownKeyIsNeverDropped() {
    db.execute("CREATE TABLE t (id int, email text)");
    Source late = json(lines(1, 20_000, n -> "{\"id\":" + n + "}") + "{\"emial\":{\"a\":1}}\n");
    assertThat(failure(loader(late)))
        .hasMessageContainingAll("line 20,001", "emial", "--map emial=email");
    assertThat(loader(late).into(T.ignore("emial")).run().loaded()).isEqualTo(20_001);
  }

  @Test
  void aWholeLineCanGoToOneColumn() {
    db.execute("CREATE TABLE t (id serial, doc jsonb); CREATE TABLE raw (n int, line text)");
    loader(json("{\"a\": 1}\n")).run();
    loader(json("[1]\n[2]\n")).into(T.columns("doc")).run();
    loader(json("{\"a\":  1}\n")).into(Table.named("raw").columns("line")).run();
    loader(text("any, \"text\n").format(Format.LINES))
        .into(Table.named("raw").columns("line"))
        .run();
    assertThat(rows()).containsExactly("1|{\"a\": 1}", "2|[1]", "3|[2]");
    assertThat(db.rows("SELECT line FROM raw")).containsExactly("{\"a\":  1}", "any, \"text");
  }

  @Test
  void anUpsertKeepsWhatARecordLacks() {
    db.execute(
        "CREATE TABLE t (id int PRIMARY KEY, a text NOT NULL DEFAULT 'new', b int DEFAULT 1 + 1); INSERT INTO t VALUES (1, 'x', 5), (2, 'y', 6)");
    loader(json("{\"id\":1,\"b\":null}\n{\"id\":2,\"a\":\"z\"}\n{\"id\":3}\n"))
        .into(T.mode(Mode.UPSERT))
        .run();
    assertThat(rows()).containsExactly("1|x|∅", "2|z|6", "3|new|2");
  }
}
