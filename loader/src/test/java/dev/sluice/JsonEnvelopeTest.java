package dev.sluice;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.options.Commit;
import dev.sluice.options.ExtraFields;
import dev.sluice.report.LoadReport;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Records inside a larger JSON document. */
class JsonEnvelopeTest extends LoadFixture {
  private static final String RECORDS = "[{\"id\":1,\"s\":\"]},\\\"\"},{\"id\":2,\"s\":\"\\\\\"}]";
  private static final String ENVELOPE = "{\"meta\":{\"count\":2},\"data\":" + RECORDS + "}";

  @BeforeEach
  void createTable() {
    db.execute("CREATE TABLE t (id int, s text)");
  }

  private Source json(String text) {
    return Source.of(file("in.json", text));
  }

  private static String records(int from, int to) {
    return IntStream.rangeClosed(from, to)
        .mapToObj(id -> "{\"id\":" + id + ",\"s\":\"some text\"}")
        .collect(joining(",\r\n", "[\r\n", "\r\n]"));
  }

  @Test
  void findsTheArrayAtAPath() {
    Map.of(
            "data", "{\"x\":{\"data\":[1]},\"note\":\"\\\"data\\\":[\",\"data\":%s,\"more\":[{}]}",
            "$.result.items[*]", "{\n \"result\": {\n  \"items\":\n %s\n }\n}\n",
            "@odata.value", "{\"@odata.value\":%s}",
            "pages.rows", "{\"pages\":[{\"rows\":[]},{\"rows\":%s}]}",
            "1", "[{\"page\":1},%s]",
            ".[]", "[]\n%s\n",
            "value", "{\"value\":null}\n{\"value\":%s}{\"value\":[]}")
        .forEach((path, document) -> {
          loader(json(document.formatted(RECORDS)).records(path)).batchBytes(7).run();
          assertThat(rows()).as(path).containsExactly("1|]},\"", "2|\\");
          db.execute("TRUNCATE t");
        });
  }

  @Test
  void holdsNeitherTheDocumentNorWhatLiesAroundTheRecords() {
    String beside = records(1, 5_000);
    String document =
        "{\"before\":%s,\"data\":%s,\"after\":%s}".formatted(beside, records(1, 4_000), beside);
    assertThat(loader(stream(document).records("data").maxRecordBytes(100)).run().loaded())
        .isEqualTo(4_000);
    assertThat(failure(loader(json(document.replace(":4000,", ":\"x\",")).records("data"))))
        .hasMessageContaining("line 9,002");
  }

  @Test
  void checksTheDocumentToItsEnd() {
    for (String broken :
        List.of(
            "{\"data\":[{\"id\":1}",
            "{\"data\":[{\"id\":1}]",
            "{\"data\":[{\"id\":1}],\"next\":tru}",
            "{\"data\":[{\"id\":1}],\"next\":\"cut",
            "{\"data\":[{\"id\":1}]}]",
            "{\"data\":[{\"id\":1}]} oops",
            "{\"data\":[{\"id\":1} {\"id\":2}]}",
            "{\"data\":[{\"id\":1},,{\"id\":2}]}",
            "{\"data\":[{\"s\":\"\u001e\"}]}",
            "{\"a\" 1,\"data\":[{\"id\":1}]}",
            "{\"data\":[{\"id\":1}]}\n{\"error\":\"too many requests\"}",
            "{\"data\":{\"id\":1}}")) {
      assertThat(failure(lenient(loader(json(broken).records("data")))))
          .as(broken)
          .hasMessageContaining("in.json, line");
    }
    assertThat(failure(loader(json(ENVELOPE).records("rows"))))
        .hasMessageContainingAll("\"rows\"", "--records data");
    assertThat(rows()).isEmpty();
  }

  @Test
  void anEnvelopeIsNoRow() {
    String late = "{\"pad\":\n\"" + "x".repeat(100_000) + "\",\n\"data\":" + RECORDS + "}";
    for (String document : List.of(late, "{\"id\":7,\"data\":" + RECORDS + "}")) {
      for (Table table :
          List.of(
              T,
              T.ignore("meta").ignore("data").ignore("pad"),
              T.extraFields(ExtraFields.IGNORE),
              T.extraFields(ExtraFields.ADD),
              Table.named("made").create())) {
        assertThat(failure(loader(json(document)).into(table)))
            .hasMessageContaining("--records data");
      }
    }
    for (String document : List.of("{\"data\":[]}", "{\"data\":[[1,2]]}", "[" + ENVELOPE + "]")) {
      assertThat(failure(loader(json(document)).into(T.extraFields(ExtraFields.IGNORE))))
          .hasMessageContaining("--records data");
    }
    assertThat(rows()).isEmpty();
  }

  @Test
  void aRecordMayHoldAnArrayOfObjects() {
    String order = "{\"id\":7,\"s\":\"a\",\"items\":[{\"id\":1}]}\n";
    loader(json(order)).into(T.ignore("items")).run();
    loader(json(order + order)).into(Table.named("orders").create()).run();
    loader(json(order).records(".")).into(Table.named("single").create()).run();
    assertThat(rows()).containsExactly("7|a");
    assertThat(db.rows("TABLE orders UNION ALL TABLE single")).hasSize(3);
  }

  @Test
  void aValueMayGoOnOverSeveralLines() {
    db.execute("CREATE TABLE docs (doc jsonb)");
    for (int count : List.of(1, 5_000)) {
      loader(json("{\"features\":" + records(1, count) + "}")).into(Table.named("docs")).run();
    }
    assertThat(db.rows("SELECT jsonb_array_length(doc -> 'features') FROM docs ORDER BY 1"))
        .containsExactly("1", "5000");
    loader(json("{\"id\":1}\n{\"id\":2,\n \"s\":\"a\"}\n")).run();
    assertThat(lenient(loader(json("{\"id\":\n{\"id\":3}\n{\"id\":4}\n"))).run().loaded())
        .isEqualTo(2);
    assertThat(rows()).containsExactly("1|∅", "2|a", "3|∅", "4|∅");
  }

  @Test
  void rejectsLoadAgainWithTheSamePath() throws IOException {
    String document = "{\"a\":{\"b\":[{\"id\":1},\n{\"id\":\n2.5},{\"id\":3.5}]}}";
    LoadReport report = lenient(loader(json(document).records("a.b"))).run();
    assertThat(report.rejects().examples().getLast().line()).isEqualTo(3);
    assertThat(read("bad.csv"))
        .isEqualTo("{\"a\":{\"b\":[{\"id\":\n2.5}]}}\n{\"a\":{\"b\":[{\"id\":3.5}]}}\n");
    db.execute("ALTER TABLE t ALTER id TYPE numeric");
    loader(Source.of(folder.resolve("bad.csv")).records("a.b")).run();
    assertThat(rows()).containsExactly("1|∅", "2.5|∅", "3.5|∅");
  }

  @Test
  void resumesOnlyTheSameArray() {
    db.execute("ALTER TABLE t ADD CONSTRAINT early CHECK (id <> 250)");
    Source pages =
        json(
            "{\"data\":%s,\"other\":[{\"id\":0}]}\n{\"data\":%s,\"other\":[]}"
                .formatted(records(1, 120), records(121, 300)));
    Loader load = loader(pages.records("data")).commit(Commit.BATCH).batchSize(50);
    assertThat(failure(load)).hasMessageContaining("line 253");
    db.execute("ALTER TABLE t DROP CONSTRAINT early");
    loader(pages.records("other")).commit(Commit.BATCH).run();
    assertThat(load.run().loaded()).isEqualTo(100);
    assertThat(db.rows("SELECT count(*), count(DISTINCT id) FROM t")).containsExactly("301|301");
  }

  @Test
  void createsATableFromSeveralInputs() {
    loader(json(ENVELOPE).and(stream("{\"data\":" + records(3, 4_000) + "}")).records("data"))
        .into(Table.named("made").create())
        .run();
    assertThat(db.rows("SELECT count(s), pg_typeof(max(id)) FROM made"))
        .containsExactly("4000|bigint");
  }
}
