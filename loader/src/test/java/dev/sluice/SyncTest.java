package dev.sluice;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.options.Commit;
import dev.sluice.options.Mode;
import dev.sluice.options.OptionException;
import dev.sluice.report.Counts;
import dev.sluice.report.LoadReport;
import dev.sluice.report.Preview;
import dev.sluice.rows.RowMapping;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SyncTest extends LoadFixture {
  private static final Table SYNC = T.mode(Mode.SYNC);

  private Loader sync(String text) {
    return loader(text).into(SYNC);
  }

  private static List<Long> changes(Counts counts) {
    return List.of(counts.inserted(), counts.updated(), counts.unchanged(), counts.deleted());
  }

  private void createNumbers(int rows) {
    db.execute(
        "CREATE TABLE t (id int PRIMARY KEY, n int CHECK (n >= 0)); INSERT INTO t SELECT g, g FROM generate_series(1, "
            + rows
            + ") g");
  }

  @Test
  void makesAReferencedTableEqualAndRewritesNoUnchangedRow() {
    createNumbers(3);
    db.execute("CREATE TABLE facts (t int REFERENCES t); INSERT INTO facts VALUES (1), (2)");
    List<String> place = db.rows("SELECT ctid, xmin FROM t WHERE id = 1");

    assertThat(changes(sync("id,n\n1,1\n2,20\n4,4\n").run().counts())).containsOnly(1L);

    assertThat(rows()).containsExactly("1|1", "2|20", "4|4");
    assertThat(db.rows("SELECT ctid, xmin FROM t WHERE id = 1")).isEqualTo(place);
  }

  @Test
  void aRowThatIsStillReferredToFailsItAll() {
    createNumbers(3);
    db.execute("CREATE TABLE facts (t int REFERENCES t); INSERT INTO facts VALUES (3)");

    assertThat(failure(sync("id,n\n1,10\n2,20\n")))
        .hasMessageContaining("cannot be deleted")
        .hasMessageContaining("facts");
    assertThat(rows()).containsExactly("1|1", "2|2", "3|3");
  }

  @Test
  void refusesNoRowsAndMoreThanHalfUnlessAllowed() {
    createNumbers(10);
    String four = "id\n1\n2\n3\n4\n";

    assertThat(failure(loader("id\n").into(SYNC.maxDeletesPercent(100))))
        .hasMessageContaining("no rows");
    assertThat(failure(sync(four)))
        .hasMessageContaining("6 of the 10 rows")
        .hasMessageContaining("--max-deletes 6");
    assertThat(failure(loader(four).into(SYNC.maxDeletes(5)))).hasMessageContaining("6 of the 10");
    assertThat(failure(loader(four).into(SYNC.maxDeletesPercent(59.9))))
        .hasMessageContaining("6 of the 10");
    assertThat(failure(loader(four).into(SYNC.maxDeletesPercent(0))))
        .hasMessageContaining("6 of the 10");
    assertThat(loader(four).into(SYNC.maxDeletesPercent(60)).run().counts().deleted()).isEqualTo(6);
    assertThat(sync("id\n1\n2\n").run().counts().deleted()).isEqualTo(2);
  }

  @Test
  void refusesWhatLeavesRecordsOut() {
    for (Loader partial :
        List.of(
            loader("id\n1\n").into(SYNC.where("id > 0")),
            loader(text("id\n1\n").limit(1)).into(SYNC),
            sync("id\n1\n").commit(Commit.BATCH))) {
      assertThatThrownBy(partial::check).isInstanceOf(OptionException.class);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void keepsTheRowOfARecordThatIsSetAside(boolean streamed) {
    createNumbers(5);
    String text = "id,n\n1,10\n 2 ,oops\n3,-1\n" + lines(6, 30_000, id -> id + ",0") + "4,x\n";

    LoadReport report = lenient(loader(streamed ? stream(text) : text(text)).into(SYNC)).run();

    assertThat(report.rejected()).isEqualTo(3);
    assertThat(db.rows("SELECT * FROM t WHERE id < 6 ORDER BY 1"))
        .containsExactly("1|10", "2|2", "3|3", "4|4");
  }

  @Test
  void keepsTheRowOfARejectedObject() {
    record Item(int id, Object n) {}
    createNumbers(3);

    lenient(
            loader(Source.of(List.of(new Item(1, 5), new Item(2, "x")), RowMapping.of(Item.class)))
                .into(SYNC))
        .run();

    assertThat(rows()).containsExactly("1|5", "2|2");
  }

  @ParameterizedTest
  @ValueSource(strings = {"x,2", ",2", "2,2,2", "x,y", ",y"})
  void failsIfABadRecordsKeyCannotBeRead(String record) {
    createNumbers(3);

    assertThat(failure(lenient(sync("id,n\n1,10\n" + record + "\n3,3\n"))))
        .hasMessageContaining("cannot tell which row to keep");
    assertThat(rows()).containsExactly("1|1", "2|2", "3|3");
  }

  @Test
  void aDeletedRowsUniqueValueIsFreeForANewOne() {
    db.execute(
        "CREATE TABLE t (id int PRIMARY KEY, mail text UNIQUE); INSERT INTO t VALUES (1, 'a'), (2, 'b')");

    sync("id,mail\n1,a\n3,b\n").run();

    assertThat(rows()).containsExactly("1|a", "3|b");
  }

  @Test
  void childrenGetTheirNewParentBeforeTheOldOneGoes() {
    db.execute(
        "CREATE TABLE t (id int PRIMARY KEY, up int REFERENCES t ON DELETE CASCADE); INSERT INTO t VALUES (1, NULL), (2, 1), (3, 2), (4, 1), (5, 4), (6, 1);"
            + " CREATE TABLE facts (t int REFERENCES t ON DELETE CASCADE); INSERT INTO facts VALUES (3)");

    assertThat(failure(sync("id,up\n1,\n3,2\n6,1\n")))
        .hasMessageContaining("a row that stays in public.t depends on it");
    assertThat(sync("id,up\n1,\n3,7\n6,1\n7,1\n").run().counts().deleted()).isEqualTo(3);

    assertThat(rows()).containsExactly("1|∅", "3|7", "6|1", "7|1");
    assertThat(db.rows("TABLE facts")).containsExactly("3");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aDryRunCountsAndNamesACascade(boolean streamed) {
    createNumbers(6);
    db.execute(
        "CREATE TABLE facts (t int REFERENCES t ON DELETE CASCADE); INSERT INTO facts VALUES (6)");
    String text = "id,n\n1,1\n2,0\n2,20\n7,7\n";

    Preview preview = loader(streamed ? stream(text) : text(text)).into(SYNC).dryRun();

    assertThat(changes(preview.counts().orElseThrow())).containsExactly(1L, 1L, 1L, 4L);
    assertThat(notices)
        .anyMatch(notice -> notice.contains("facts") && notice.contains("CASCADE"))
        .anyMatch(notice -> notice.contains("would be refused"));
    assertThat(rows()).hasSize(6);
    assertThat(db.rows("TABLE facts")).containsExactly("6");
  }

  @ParameterizedTest
  @ValueSource(strings = {"smallint", "int", "bigint"})
  void severalConnectionsEachDeleteTheirOwnShare(String type) {
    long step = type.equals("bigint") ? 9_000_000_007L : 29;
    db.execute(
        "CREATE TABLE t (tag text, id %s, UNIQUE (tag, id)); INSERT INTO t SELECT 'a', g * %d FROM generate_series(-1000, 1000) g UNION ALL SELECT 'a', NULL"
            .formatted(type, step));
    String text = "tag,id\n" + lines(-500, 700, n -> "a," + n * step);

    LoadReport report = parallel(loader(text).into(SYNC.key("tag", "id"))).run();

    assertThat(report.plan().orElseThrow().connections()).isEqualTo(3);
    assertThat(changes(report.counts())).containsExactly(0L, 0L, 1201L, 801L);
    assertThat(rows()).hasSize(1201);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "CREATE TABLE t (id int PRIMARY KEY, up int); CREATE TABLE way (id int PRIMARY KEY REFERENCES t ON DELETE CASCADE); INSERT INTO t VALUES (1); INSERT INTO way VALUES (1); ALTER TABLE t ADD FOREIGN KEY (up) REFERENCES way ON DELETE SET NULL",
        "CREATE TABLE whole (id int PRIMARY KEY, up int REFERENCES whole ON DELETE CASCADE) PARTITION BY RANGE (id); CREATE TABLE t PARTITION OF whole DEFAULT; INSERT INTO t VALUES (1)"
      })
  void aCascadeReachesNoRowThatStaysByAnyWay(String schema) {
    db.execute(schema + "; INSERT INTO t VALUES (2, 1), (3, NULL)");
    List<String> unchanged = db.rows("SELECT xmin FROM t WHERE id = 3");

    assertThat(failure(sync("id\n2\n3\n"))).hasMessageContaining("a row that stays");
    assertThat(changes(sync("id,up\n2,\n3,\n").run().counts())).containsExactly(0L, 1L, 1L, 1L);

    assertThat(db.rows("SELECT xmin FROM t WHERE id = 3")).isEqualTo(unchanged);
  }

  @Test
  void anInputOfBadRecordsAloneIsNotCalledEmpty() {
    createNumbers(1);

    assertThat(failure(lenient(sync("id,n\n1,x\n"))))
        .hasMessageContaining("without --max-errors")
        .hasMessageNotContaining("TRUNCATE");
  }

  @Test
  void aConnectionThatGetsNoRowStillDeletes() {
    createNumbers(2000);

    parallel(loader("id\n1\n").into(SYNC.maxDeletes(1999))).run();

    assertThat(rows()).containsExactly("1|1");
  }

  @Test
  void aRepeatedLoadIdDeletesNothing() {
    createNumbers(3);
    Loader once = sync("id,n\n1,1\n2,2\n").loadId("night");
    once.run();
    db.execute("INSERT INTO t VALUES (9, 9)");

    assertThat(once.run().counts().deleted()).isZero();
    assertThat(rows()).containsExactly("1|1", "2|2", "9|9");
  }

  @Test
  void readsAlsoWhatAnUnfinishedLoadCommitted() {
    db.execute("CREATE TABLE t (id int PRIMARY KEY CONSTRAINT small CHECK (id < 4))");
    Loader loader = loader("id\n1\n2\n3\n4\n");
    failure(loader.commit(Commit.BATCH).batchSize(1));
    db.execute("ALTER TABLE t DROP CONSTRAINT small");

    loader.into(SYNC.maxDeletesPercent(100)).run();

    assertThat(rows()).containsExactly("1", "2", "3", "4");
  }

  @Test
  void doesNotWaitForAReader() throws SQLException {
    createNumbers(3);
    try (Connection _ = holding("SELECT * FROM t")) {
      assertThat(
              sync("id,n\n1,1\n2,2\n").lockTimeout(Duration.ofMillis(500)).run().counts().deleted())
          .isEqualTo(1);
    }
  }

  @Test
  void aStagedLoadSyncs() {
    record Staged(int id, long sluice_ordinal, long sluice_place) {}
    createNumbers(3);
    try (var load = StagedLoad.open(db.dataSource(), SYNC, List.of("id"))) {
      Loader.using(db.dataSource())
          .from(
              Source.of(
                  List.of(new Staged(1, 0, 7), new Staged(2, 1, 7)), RowMapping.of(Staged.class)))
          .into(Table.named(load.stageTable()))
          .run();

      assertThat(load.publish(Map.of(7L, 2L)).deleted()).isEqualTo(1);
    }
    assertThat(rows()).containsExactly("1|1", "2|2");
  }
}
