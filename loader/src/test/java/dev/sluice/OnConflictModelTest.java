package dev.sluice;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.options.Mode;
import dev.sluice.report.LoadReport;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

/** Holds upsert and skip-existing to one INSERT ... ON CONFLICT for each record. */
class OnConflictModelTest extends LoadFixture {
  private static final String FUNCTIONS =
      """
      CREATE TABLE parent (id int PRIMARY KEY); INSERT INTO parent SELECT generate_series(0, 8);
      CREATE TABLE log (n serial, tbl text, what text);
      CREATE FUNCTION fold() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN NEW.k := NEW.k / 2; RETURN NEW; END';
      CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS
        'BEGIN INSERT INTO log (tbl, what) VALUES (TG_ARGV[0], TG_OP || NEW); RETURN NEW; END';
      CREATE FUNCTION passes(statement text) RETURNS boolean LANGUAGE plpgsql AS
        'BEGIN EXECUTE statement; RETURN true; EXCEPTION WHEN integrity_constraint_violation THEN RETURN false; END'
      """;

  @Test
  void matchesOneStatementForEachRecord() {
    db.execute(FUNCTIONS);
    for (long seed = 0; seed < Long.getLong("sluice.rounds", 30); seed++) {
      compare(seed, new Random(seed * 0x9E3779B97F4A7C15L));
      db.execute("DROP TABLE t, model; TRUNCATE log");
    }
  }

  private static String design(Random random) {
    boolean partitioned = random.nextInt(4) == 0;
    return "CREATE TABLE @ (k int PRIMARY KEY, v int DEFAULT 1 %s, u int %s, kept text DEFAULT 'new') %s;"
            .formatted(
                pick(random, "", "NOT NULL", "CHECK (v < 9)", "REFERENCES parent"),
                partitioned ? "" : pick(random, "", "", "UNIQUE"),
                partitioned ? "PARTITION BY LIST (k); CREATE TABLE @_0 PARTITION OF @ DEFAULT" : "")
        + "INSERT INTO @ SELECT k, 1, k, 'old' FROM generate_series(0, 30, 2) AS k;"
        + pick(
            random,
            "",
            "",
            "",
            "CREATE TRIGGER a BEFORE INSERT ON @ FOR EACH ROW EXECUTE FUNCTION fold()",
            "CREATE TRIGGER a AFTER INSERT OR UPDATE ON @ FOR EACH ROW EXECUTE FUNCTION note('@')");
  }

  private static List<Map<String, Object>> records(Random random) {
    boolean repeats = random.nextBoolean();
    boolean sparse = random.nextInt(3) == 0;
    boolean movesUniqueValues = random.nextBoolean();
    int values = pick(random, 3, 11);
    List<Map<String, Object>> records = new ArrayList<>();
    for (int index = 0; index < 40; index++) {
      int key = repeats ? random.nextInt(40) : index * 7 % 40;
      int value = random.nextInt(values);
      Map<String, Object> record = new LinkedHashMap<>(Map.of("k", key));
      record.put("v", value == 10 ? "null" : value);
      record.put("u", movesUniqueValues ? random.nextInt(90) : key);
      if (sparse) {
        record.remove(pick(random, "v", "u", "neither"));
      }
      records.add(record);
    }
    return records;
  }

  private void compare(long seed, Random random) {
    String ddl = design(random);
    db.execute(ddl.replace("@", "t") + ";" + ddl.replace("@", "model"));
    Mode mode = pick(random, Mode.UPSERT, Mode.UPSERT, Mode.SKIP_EXISTING);
    List<Map<String, Object>> records = records(random);
    List<String> refused =
        db.rows(
            records.stream()
                .map(record -> "$$" + statement(record, mode) + "$$")
                .collect(
                    joining(
                        ",",
                        "SELECT n FROM unnest(ARRAY[",
                        "]) WITH ORDINALITY AS s (text, n) WHERE NOT passes(text)")));
    String json = records.stream().map(OnConflictModelTest::json).collect(joining());
    Loader loader = loader(Source.of(file(seed + ".jsonl", json))).into(T.mode(mode));
    String what = "seed " + seed + ", " + mode + ": " + ddl;
    List<String> rejected = new CopyOnWriteArrayList<>();
    if (!refused.isEmpty()) {
      assertThat(failure(loader)).as(what).hasMessageContaining("line " + refused.get(0));
      loader = loader.maxErrors(99).onReject(reject -> rejected.add(Long.toString(reject.line())));
    }
    LoadReport report = (random.nextBoolean() ? parallel(asLarge(loader)) : loader).run();
    assertThat(rejected).as(what).isEqualTo(refused);
    assertThat(report.read()).as(what).isEqualTo(records.size());
    assertThat(db.rows("TABLE t ORDER BY k")).as(what).isEqualTo(db.rows("TABLE model ORDER BY k"));
    assertThat(db.rows("SELECT what FROM log WHERE tbl = 't' ORDER BY n"))
        .as(what)
        .isEqualTo(db.rows("SELECT what FROM log WHERE tbl = 'model' ORDER BY n"));
  }

  private static String json(Map<String, Object> record) {
    return record.entrySet().stream()
        .map(field -> "\"" + field.getKey() + "\":" + field.getValue())
        .collect(joining(",", "{", "}\n"));
  }

  private static String statement(Map<String, Object> record, Mode mode) {
    String columns = String.join(", ", record.keySet());
    String proposed = columns.replaceAll("\\w+", "excluded.$0");
    return "INSERT INTO model (%s) VALUES (%s) ON CONFLICT (k) DO %s"
        .formatted(
            columns,
            record.values().stream().map(Object::toString).collect(joining(", ")),
            mode == Mode.UPSERT
                ? "UPDATE SET (%s) = (%s) WHERE (%s) IS DISTINCT FROM (%2$s)"
                    .formatted(columns, proposed, columns.replaceAll("\\w+", "model.$0"))
                : "NOTHING");
  }
}
