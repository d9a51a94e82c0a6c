package dev.sluice.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

final class ModesTest extends ClusterTest {
  /** The keys 0 and 1, twice in each of three partitions. */
  private static final String REPEATS = "SELECT id % 2 AS k, id AS v FROM range(0, 12, 1, 3)";

  @BeforeEach
  void createTable() {
    db.execute("CREATE TABLE t (k int PRIMARY KEY, v int UNIQUE, note text DEFAULT 'new')");
    db.execute("INSERT INTO t VALUES (1, -1, 'old'), (9, -9, 'old')");
  }

  private void assertRows(String... expected) {
    assertThat(db.rows("TABLE t ORDER BY k")).containsExactly(expected);
  }

  @Test
  void appendMatchesColumnsByNameAndFillsInDefaults() {
    writer("SELECT 20 AS V, 2 AS k").save();
    assertRows("1|-1|old", "2|20|new", "9|-9|old");
  }

  @Test
  void overwriteReplacesTheRows() {
    writer("SELECT 2 AS k, 20 AS v").mode("overwrite").save();
    assertRows("2|20|new");
  }

  @Test
  void noRowsAppendNothingAndNeverEmptyTheTable() {
    writer(REPEATS + " WHERE id < 0").save();
    assertThatThrownBy(writer(REPEATS + " WHERE id < 0").mode("overwrite")::save)
        .hasStackTraceContaining("never leaves a table empty");
    assertRows("1|-1|old", "9|-9|old");
  }

  @Test
  void inAnUpsertTheLastRowOfTheHighestPartitionWins() {
    writer(REPEATS).option("merge", "upsert").save();
    assertRows("0|10|new", "1|11|old", "9|-9|old");
  }

  @Test
  void whenSkippingTheFirstRowOfTheLowestPartitionWins() {
    writer(REPEATS).option("merge", "skip-existing").save();
    assertRows("0|0|new", "1|-1|old", "9|-9|old");
  }

  @Test
  void aSyncDeletesWhatTheFrameLacksWithinItsLimit() {
    assertThatThrownBy(writer("SELECT 2 AS k, 20 AS v").option("merge", "sync")::save)
        .hasStackTraceContaining("option(\"maxDeletes\", \"2\")");
    writer(REPEATS).option("merge", "sync").save();
    assertRows("0|10|new", "1|11|old");
    writer("SELECT 2 AS k, 20 AS v").option("merge", "sync").option("maxDeletes", "100%").save();
    assertRows("2|20|new");
  }

  @Test
  void keyNamesAnotherUniqueIndex() {
    writer("SELECT 5 AS k, -9 AS v").option("merge", "upsert").option("key", "v").save();
    assertRows("1|-1|old", "5|-9|old");
  }

  @Test
  void adviceNamesOnlyTheWritersOptions() {
    assertThatThrownBy(writer(REPEATS).option("table", "missing")::save)
        .hasMessageEndingWith("does not exist.");
    assertThatThrownBy(writer(REPEATS).option("table", "a.b.c")::save)
        .hasMessageStartingWith("option(\"table\", ...) must be NAME");
    assertThatThrownBy(writer(REPEATS).option("merge", "upsert").option("key", "k,v")::save)
        .hasMessageEndingWith("name another option(\"key\", ...).");
  }

  @Test
  void wrongOptionsAreRefused() {
    assertThatThrownBy(writer(REPEATS).option("mrege", "upsert")::save)
        .hasMessageContaining("no option mrege");
    assertThatThrownBy(writer(REPEATS).option("merge", "yes")::save)
        .hasMessageContaining("upsert, skip-existing or sync");
    assertThatThrownBy(writer(REPEATS).option("merge", "upsert").mode("overwrite")::save)
        .hasMessageContaining("not with overwrite");
    assertThatThrownBy(writer(REPEATS).option("key", "k")::save)
        .hasMessageContaining("needs the option merge");
    assertThatThrownBy(writer(REPEATS).option("maxConnections", 0)::save)
        .hasMessageContaining("from 1 to");
    assertThatThrownBy(writer(REPEATS).option("table", "")::save)
        .hasMessageContaining("table is required");
  }
}
