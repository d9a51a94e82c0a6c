package dev.sluice.examples;

import dev.sluice.Loader;
import dev.sluice.Source;
import dev.sluice.Table;
import dev.sluice.options.Mode;
import dev.sluice.report.LoadReport;
import javax.sql.DataSource;

/**
 * Fills a test database from the folder {@code seed} on the class path: one file for each table.
 */
public final class SeedDatabase {
  private SeedDatabase() {}

  /** Replacing makes it fit to call before each test. */
  public static LoadReport seed(DataSource dataSource) {
    return Loader.using(dataSource)
        .from(Source.resource("seed"))
        .into(Table.inSchema("public").mode(Mode.REPLACE))
        .run();
  }
}
