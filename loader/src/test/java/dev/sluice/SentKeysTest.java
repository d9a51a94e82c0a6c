package dev.sluice;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.options.Method;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A foreign key that is checked by the values sent gives the trigger's verdict and locks. */
class SentKeysTest extends LoadFixture {
  private static final String TABLES =
      """
      CREATE TABLE p (id bigint PRIMARY KEY); INSERT INTO p VALUES (0), (1), (2), (-1), (1000), (5000000000);
      CREATE TABLE t (n int, "p?" bigint DEFAULT 2 + 1 REFERENCES p, at point)
      """;

  private Loader load(String text) {
    return asLarge(loader(text(text).header(true))).workers(1);
  }

  @Test
  void anOrphanIsRefusedHoweverItIsSent() {
    db.execute(TABLES);
    Loader sparse = asLarge(loader(Source.of(file("in.jsonl", "{\"n\":1,\"p?\":1}\n{\"n\":2}\n"))));
    for (Loader loader :
        List.of(
            load("n,p?\n1,1\n2,3\n"),
            load("n,p?\n1,1\n2,-2\n"),
            load("n,p?\n1,1\n2,4294967297\n"),
            load("n,p?,at\n1,1,\n2,3,\n"),
            load("n,p?,at\n1,1,\n2,\" 3\",\n"),
            load("n\n1\n"),
            load("n,p?\n1,1\n").into(T.set("p?", "\"p?\" + 2")),
            sparse,
            sparse.method(Method.INSERT))) {
      assertThat(failure(loader)).hasMessageContaining("foreign key");
    }
    assertThat(db.rows("TABLE t")).isEmpty();
  }

  @Test
  void onlyTheParentsOfStoredRowsAreLocked() {
    db.execute(TABLES);
    String locked = "SELECT id FROM p WHERE xmax <> '0' ORDER BY id";
    assertThat(reason(load("n,p?\n1,0\n2,\n3,1000\n4,0\n").run()))
        .contains("1 foreign key checked");
    assertThat(db.rows(locked)).containsExactly("0", "1000");
    db.execute("TRUNCATE t");
    assertThat(reason(load("n,p?\n1,1\n2,2\n3,3\n").into(T.where("n = 1")).run()))
        .contains("1 foreign key checked");
    assertThat(db.rows(locked)).containsExactly("0", "1", "1000");
  }
}
