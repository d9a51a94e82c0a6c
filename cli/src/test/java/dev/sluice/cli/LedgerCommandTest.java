package dev.sluice.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Test;

class LedgerCommandTest extends CommandFixture {
  @Test
  void theSqlThatAMessageNamesLetsTheRoleResume() throws IOException {
    String role = db.createRole();
    db.execute("CREATE TABLE t (id int); GRANT INSERT ON t TO " + role);
    write("in.csv", "id", 100, Integer::toString);
    String uri = db.uri().replaceFirst("//.*@", "//" + role + ":" + role + "@");
    String[] load = {
      "load", folder.resolve("in.csv").toString(), "-t", "t", "--commit", "batch", "-d", uri
    };
    assertThat(InProcess.sluice(load).err()).contains("sluice ledger --grant ROLE");

    db.execute(InProcess.sluice("ledger", "--grant", role).out());
    db.execute(InProcess.sluice("ledger").out());
    assertThat(InProcess.sluice(load).status()).isZero();
    assertThat(db.value("SELECT count(*) FROM t")).isEqualTo("100");
  }

  @Test
  void aRolesNameStaysAName() {
    assertThat(InProcess.sluice("ledger", "--grant", "a\"; DROP TABLE t; --").out().strip())
        .endsWith(" TO \"a\"\"; DROP TABLE t; --\";");
  }
}
