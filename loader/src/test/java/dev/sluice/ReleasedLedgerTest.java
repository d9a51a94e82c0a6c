package dev.sluice;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.options.Commit;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Goes on from a ledger that a release wrote in format 1. */
class ReleasedLedgerTest extends LoadFixture {
  @BeforeEach
  void restore() throws IOException {
    try (InputStream dump = getClass().getResourceAsStream("ledger-format-1.sql")) {
      db.execute(new String(dump.readAllBytes(), UTF_8));
    }
    // A restored table has other files than the one that was dumped.
    db.execute(
        "UPDATE sluice_state.ledger SET storage = ARRAY['t'::regclass::oid::bigint, pg_relation_filenode('t')::bigint]; ALTER TABLE t DROP CONSTRAINT small");
  }

  private Loader ids(int from, int to) {
    return loader("id\n" + lines(from, to, Integer::toString));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void finishesWhatWasBegunAndRepeatsNothing(boolean upgraded) {
    if (upgraded) {
      assertThat(ids(1, 0).newFiles().run().loaded()).isZero();
      assertThat(notices).anyMatch(notice -> notice.startsWith("Added the history"));
    }

    assertThat(ids(1, 10).loadId("begun").commit(Commit.BATCH).run().loaded()).isEqualTo(4);
    assertThat(ids(11, 12).loadId("done").run().loaded()).isZero();

    assertThat(db.rows("SELECT count(*), count(DISTINCT id) FROM t")).containsExactly("12|12");
  }

  @Test
  void aRoleThatMayNotAddTheHistoryIsToldWhoCan() throws IOException {
    String grants =
        "GRANT USAGE ON SCHEMA sluice_state TO %1$s; GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA sluice_state, public TO %1$s";
    Source file = text("id\n20\n");

    assertThat(failure(loader(role(grants), file).newFiles()))
        .hasMessageContaining("sluice ledger --grant ROLE");
    db.execute(Files.readString(Path.of("../sql/ledger.sql")));

    assertThat(loader(role(grants), file).newFiles().run().loaded()).isEqualTo(1);
  }
}
