package dev.sluice;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.options.Commit;
import dev.sluice.options.Defer;
import dev.sluice.options.Method;
import dev.sluice.options.Mode;
import dev.sluice.report.LoadReport;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds every mode, method and commit policy to applying the rows one by one in memory. */
class ModesModelTest extends LoadFixture {
  /** A key of null is a NULL; a negative value breaks the check; a tag must be unique. */
  private record Item(Integer key, int value, Integer tag) {}

  static LongStream seeds() {
    return LongStream.range(0, Long.getLong("sluice.rounds", 60));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void matchesTheModel(long seed) {
    var random = new Random(seed * 0x9E3779B97F4A7C15L);
    Mode mode = pick(random, Mode.values());
    db.execute(
        "CREATE TABLE t (k int UNIQUE, v int NOT NULL CHECK (v >= 0), tag int UNIQUE, kept text DEFAULT 'new')");
    if (random.nextInt(4) == 0) {
      db.execute(
          "CREATE FUNCTION f() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NEW; END';"
              + " CREATE TRIGGER g BEFORE INSERT OR UPDATE ON t FOR EACH ROW EXECUTE FUNCTION f()");
    }
    Map<Object, String> model = new HashMap<>();
    for (int key = 0; key < 30; key += 1 + random.nextInt(4)) {
      db.execute("INSERT INTO t VALUES (" + key + ", 1, NULL, 'old')");
      model.put(key, key + "|1|∅|old");
    }
    List<Item> items = new ArrayList<>();
    for (int count = 0; count < 120; count++) {
      Integer tag = mode.usesKey() || random.nextInt(3) > 0 ? null : (Integer) random.nextInt(25);
      items.add(
          new Item(
              mode != Mode.SYNC && random.nextInt(10) == 0 ? null : (Integer) random.nextInt(60),
              random.nextInt(8) - 1,
              tag));
    }
    String text =
        "k,v,tag\n"
            + items.stream()
                .map(item ->
                    (item.key() + "," + item.value() + "," + item.tag() + "\n").replace("null", ""))
                .collect(joining());
    Table table =
        mode.usesKey()
            ? T.mode(mode).key("k")
            : T.mode(mode).defer(random.nextBoolean() ? Defer.AUTO : Defer.NONE);
    List<Long> rejected = new CopyOnWriteArrayList<>();
    LoadReport report =
        loader(text)
            .into(mode == Mode.SYNC ? table.maxDeletesPercent(100) : table)
            .method(pick(random, Method.values()))
            .commit(!mode.removesRows() && random.nextInt(3) == 0 ? Commit.BATCH : Commit.END)
            .workers(1 + random.nextInt(3))
            .batchSize(10 + random.nextInt(60))
            .maxErrors(Loader.UNLIMITED)
            .onReject(reject -> rejected.add(reject.line()))
            .run();

    List<Long> refused = apply(mode, items, model);
    assertThat(rows()).containsExactlyInAnyOrderElementsOf(model.values());
    assertThat(report.read()).isEqualTo(items.size());
    assertThat(rejected).isSorted().hasSize((int) report.rejected());
    assertThat(rejected).isEqualTo(refused);
  }

  private static List<Long> apply(Mode mode, List<Item> items, Map<Object, String> model) {
    if (mode == Mode.REPLACE) {
      model.clear();
    } else if (mode == Mode.SYNC) {
      model.keySet().retainAll(items.stream().map(Item::key).toList());
    }
    List<Long> refused = new ArrayList<>();
    Set<Integer> tags = new HashSet<>();
    long line = 1;
    for (Item item : items) {
      line++;
      Object key = item.key() == null ? "line " + line : item.key();
      String old = model.get(key);
      if (item.value() < 0 || tags.contains(item.tag()) || (old != null && !mode.usesKey())) {
        refused.add(line);
      } else if (old == null || mode.updates()) {
        String kept = old != null && old.endsWith("old") ? "old" : "new";
        model.put(
            key,
            (item.key() + "|" + item.value() + "|" + item.tag() + "|" + kept).replace("null", "∅"));
        Optional.ofNullable(item.tag()).ifPresent(tags::add);
      }
    }
    return refused;
  }
}
