package dev.sluice.bench;

import dev.sluice.Loader;
import dev.sluice.Source;
import dev.sluice.Table;
import dev.sluice.connect.ConnectionSettings;
import java.nio.file.Path;

/**
 * Loads through the library, as a program with no tuning of its own would: FILE or "-", then TABLE.
 */
public final class LibraryLoad {
  private LibraryLoad() {}

  public static void main(String[] args) {
    Source source =
        args[0].equals("-") ? Source.of(System.in, "stdin") : Source.of(Path.of(args[0]));
    Loader.using(ConnectionSettings.resolve(null).dataSource())
        .from(source)
        .into(Table.named(args[1]))
        .run();
  }
}
