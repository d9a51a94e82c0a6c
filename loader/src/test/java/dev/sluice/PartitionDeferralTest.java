package dev.sluice;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.options.Defer;
import dev.sluice.options.Mode;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A partitioned table's indexes, built after the rows. */
class PartitionDeferralTest extends LoadFixture {
  private static final String ROWS = "id,p,s\n" + lines(1, 30, n -> n + ",1,s" + n);
  private static final String CATALOG =
      """
      SELECT concat_ws(' ', pg_get_indexdef(indexrelid), indisvalid, indisprimary, indimmediate, indisclustered, indisreplident,
        obj_description(indexrelid), reloptions, (SELECT inhparent::regclass FROM pg_inherits WHERE inhrelid = indexrelid),
        (SELECT array_agg(attstattarget ORDER BY attnum) FROM pg_attribute WHERE attrelid = indexrelid))
      FROM pg_index JOIN pg_class c ON c.oid = indexrelid WHERE indrelid IN (SELECT relid FROM pg_partition_tree('t'))
      UNION ALL SELECT concat_ws(' ', conrelid::regclass, conname, pg_get_constraintdef(oid), convalidated, conislocal, coninhcount,
        obj_description(oid), (SELECT conname FROM pg_constraint WHERE oid = k.conparentid))
      FROM pg_constraint k WHERE conrelid IN (SELECT relid FROM pg_partition_tree('t'))
      UNION ALL SELECT concat_ws(' ', tgrelid::regclass, tgfoid::regproc, tgenabled) FROM pg_trigger ORDER BY 1
      """;

  @BeforeEach
  void createTables() {
    db.execute(
        """
        CREATE TABLE p (id int PRIMARY KEY); INSERT INTO p VALUES (1); CREATE SCHEMA "o s";
        CREATE TABLE t (id int PRIMARY KEY, p int REFERENCES p, s text) PARTITION BY RANGE (id);
        CREATE TABLE low PARTITION OF t FOR VALUES FROM (0) TO (10);
        CREATE TABLE mid PARTITION OF t FOR VALUES FROM (10) TO (20) PARTITION BY LIST (id);
        CREATE TABLE mid1 PARTITION OF mid DEFAULT;
        CREATE TABLE "o s".rest (s text, p int, id int CONSTRAINT "its key" PRIMARY KEY WITH (fillfactor = 60));
        ALTER TABLE t ATTACH PARTITION "o s".rest DEFAULT
        """);
  }

  private Loader load(String text) {
    return asLarge(loader(text));
  }

  @Test
  void everyIndexComesBackIdenticalAndAttached() {
    db.execute(
        """
        CREATE TABLE bare PARTITION OF t FOR VALUES FROM (-9) TO (0) PARTITION BY LIST (id);
        ALTER TABLE t ADD CONSTRAINT "u'?" UNIQUE NULLS NOT DISTINCT (s, id) INCLUDE (p) DEFERRABLE INITIALLY DEFERRED;
        CREATE INDEX i ON t (lower(s) DESC) WITH (fillfactor = 70) WHERE id > 0; CREATE UNIQUE INDEX own ON low (s);
        ALTER INDEX i ALTER 1 SET STATISTICS 500; ALTER INDEX low_lower_idx RENAME TO renamed;
        ALTER INDEX renamed ALTER 1 SET STATISTICS 7; ALTER INDEX renamed SET (fillfactor = 50);
        COMMENT ON INDEX i IS 'it''s ?'; COMMENT ON INDEX renamed IS 'leaf'; COMMENT ON CONSTRAINT t_pkey ON t IS 'key';
        ALTER TABLE low CLUSTER ON low_pkey, REPLICA IDENTITY USING INDEX low_pkey; ALTER TABLE t REPLICA IDENTITY USING INDEX t_pkey
        """);
    List<String> before = db.rows(CATALOG);
    for (Table table : List.of(T, T.mode(Mode.REPLACE), T.mode(Mode.REPLACE).defer(Defer.ALL))) {
      assertThat(reason(load(ROWS).into(table).run()))
          .contains("4 indexes built and 1 foreign key checked after the rows");
      assertThat(db.rows(CATALOG)).isEqualTo(before);
      assertThat(rows()).hasSize(30);
    }
  }

  @Test
  void aViolationHasItsLineAndChangesNothing() {
    List<String> before = db.rows(CATALOG);
    assertThat(failure(load(ROWS + "15,1,x"))).hasMessageContainingAll("line 32", "mid1_pkey");
    assertThat(failure(load(ROWS + "40,2,x"))).hasMessageContainingAll("line 32", "t_p_fkey");
    db.execute(
        "CREATE TABLE q (s text PRIMARY KEY); ALTER TABLE mid1 ADD FOREIGN KEY (s) REFERENCES q");
    assertThat(failure(load(ROWS))).hasMessageContainingAll("line 11", "mid1_s_fkey");
    db.execute("DROP TABLE q CASCADE");
    assertThat(rows()).isEmpty();
    assertThat(db.rows(CATALOG)).isEqualTo(before);
  }

  @Test
  void theIndexesStayIfAnyPartitionNeedsThem() {
    String role = db.createRole();
    String indexes = "SELECT 't_pkey'::regclass::oid, 'low_pkey'::regclass::oid";
    List<String> before = db.rows(indexes);
    for (String needAndUndo :
        List.of(
            "INSERT INTO t VALUES (99) | SELECT",
            "CREATE TABLE c (id int REFERENCES mid1) | DROP TABLE c",
            "CREATE VIEW v AS SELECT id, s FROM low GROUP BY id | DROP VIEW v",
            "CREATE PUBLICATION pub FOR TABLE low | DROP PUBLICATION pub",
            """
            CREATE FUNCTION f() RETURNS bool LANGUAGE sql AS 'SELECT true';
            ALTER TABLE mid1 ADD CHECK (f()) | DROP FUNCTION f CASCADE
            """)) {
      String[] parts = needAndUndo.split("\\|", -1);
      db.execute(parts[0]);
      assertThat(load(ROWS).workers(1).run().loaded()).isEqualTo(30);
      assertThat(db.rows(indexes)).as(parts[0]).isEqualTo(before);
      db.execute(parts[1] + "; TRUNCATE t");
    }
    db.execute(
        "ALTER TABLE t OWNER TO %1$s; GRANT CREATE ON SCHEMA public TO %1$s".formatted(role));
    asLarge(loader(db.dataSourceAs(role, role), text(ROWS))).run();
    assertThat(db.rows(indexes)).isEqualTo(before);
    assertThat(notices).noneMatch(notice -> notice.contains("again"));
  }

  @Test
  void aLockedPartitionThatGetsNoRowHoldsNothingUp() throws SQLException {
    try (Connection other = holding("LOCK TABLE mid1")) {
      assertThat(load("id,p,s\n1,1,a\n").lockTimeout(Duration.ofSeconds(2)).run().loaded())
          .isEqualTo(1);
      other.rollback();
    }
  }

  @Test
  void aPartitionInUseIsLoadedTheOrdinaryWay() throws SQLException {
    try (Connection reader = holding("SELECT FROM mid1")) {
      assertThat(load(ROWS).run().plan().orElseThrow().defersIndexes()).isFalse();
      reader.rollback();
    }
  }
}
