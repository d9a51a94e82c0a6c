package dev.sluice.internal.table;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.internal.catalog.Catalog;
import dev.sluice.internal.catalog.TableContext;
import dev.sluice.internal.catalog.TableName;
import dev.sluice.internal.db.Connector;
import dev.sluice.internal.db.Session;
import dev.sluice.testing.PgBouncer;
import dev.sluice.testing.TestDatabase;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

final class HeldScratchTest {
  @Test
  @Tag(PgBouncer.TAG)
  void aLeaseIsRenewed() throws Exception {
    try (var db = TestDatabase.create();
        var bouncer = PgBouncer.start(db, 1);
        var scratch =
            new HeldScratch(
                new Connector(db.dataSourceVia(bouncer.port()), null),
                notice -> {},
                Duration.ofSeconds(1))) {
      db.execute("CREATE TABLE t (id int)");
      TableName name = Scratch.newName("public");
      Session session = scratch.guard();
      session.execute("CREATE TABLE " + name.sql() + " ()");
      scratch.publish(name, Catalog.read(session, TableContext.find(session, "t")));

      String lease = "SELECT obj_description('" + name.sql() + "'::regclass, 'pg_class')";
      String first = db.value(lease);
      while (db.value(lease).equals(first)) {
        Thread.onSpinWait();
      }
      assertThat(db.value(lease)).contains("Safe to drop after 2").isGreaterThan(first);
    }
  }
}
