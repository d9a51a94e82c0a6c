package dev.sluice.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class FailureOutputTest extends CommandFixture {
  @Test
  void aFailedLoadNamesFlagsAndItsKind() throws Exception {
    db.execute("CREATE TABLE t (id int)");
    write("a.csv", "id\n1\nn/a\n");

    var outcome =
        sluice.run("load", "a.csv", "-t", "t", "--json", "--commit=batch", "--batch-size=1");

    assertThat(outcome.err())
        .contains("The same command goes on from there. Use --null n/a to store it as NULL");
    assertThat(outcome.out())
        .contains("\"error_kind\":\"bad-row\",\"sqlstate\":\"22P02\",\"commit_status\":\"part\"");
  }

  @Test
  void wrongFlagsAreNamedAsFlags() throws Exception {
    var outcome = sluice.run("load", "a.csv", "-t", "t", "--json", "--workers=0");

    assertThat(outcome.err()).startsWith("--workers must be at least 1, not 0.");
    assertThat(outcome.out())
        .contains("\"error_kind\":\"refused\",\"sqlstate\":null,\"commit_status\":\"nothing\"");
  }

  @Test
  void aRefusedLoginIsAConnectionFailure() throws Exception {
    write("a.csv", "id\n1\n");
    var elsewhere = new Command(folder, db.uri().replace(db.name(), db.name() + "_missing"));

    assertThat(elsewhere.run("tune", "a.csv", "-t", "t", "--json").out())
        .contains("\"error_kind\":\"connection\",\"sqlstate\":\"3D000\"");
  }
}
