package dev.sluice.examples;

import dev.sluice.Loader;
import dev.sluice.Source;
import dev.sluice.Table;
import dev.sluice.connect.ConnectionSettings;
import dev.sluice.report.LoadReport;
import java.nio.file.Path;
import javax.sql.DataSource;

/** Loads a file, printing progress and each bad row: {@code LoadFile DB FILE TABLE}. */
public final class LoadFile {
  private LoadFile() {}

  public static void main(String[] args) {
    LoadReport report =
        load(ConnectionSettings.resolve(args[0]).dataSource(), Path.of(args[1]), args[2]);
    System.out.println(report.loaded() + " loaded, " + report.rejected() + " rejected");
  }

  static LoadReport load(DataSource dataSource, Path file, String table) {
    return Loader.using(dataSource)
        .from(Source.of(file))
        .into(Table.named(table))
        .maxErrors(100)
        .onReject(System.err::println)
        .onProgress(progress -> System.err.println(progress.records() + " records"))
        .run();
  }
}
