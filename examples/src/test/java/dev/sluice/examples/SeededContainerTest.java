package dev.sluice.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Loader;
import dev.sluice.Source;
import dev.sluice.Table;
import dev.sluice.report.LoadReport;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.postgresql.ds.PGSimpleDataSource;
import org.testcontainers.postgresql.PostgreSQLContainer;

/**
 * Seeds a Testcontainers database from a CSV file. It needs Docker, so it runs with {@code
 * -Pdocker}.
 */
@Tag("docker")
class SeededContainerTest {
  @Test
  void startsWithThreeUsers() {
    try (var postgres = new PostgreSQLContainer("postgres:18")) {
      postgres.start();
      var dataSource = new PGSimpleDataSource();
      dataSource.setUrl(postgres.getJdbcUrl());
      dataSource.setUser(postgres.getUsername());
      dataSource.setPassword(postgres.getPassword());

      LoadReport seeded =
          Loader.using(dataSource)
              .from(Source.resource("users.csv"))
              .into(Table.named("users").create())
              .run();

      assertThat(seeded.loaded()).isEqualTo(3);
    }
  }
}
