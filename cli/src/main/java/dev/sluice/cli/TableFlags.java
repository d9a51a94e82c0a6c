package dev.sluice.cli;

import dev.sluice.Table;
import dev.sluice.options.Defer;
import dev.sluice.options.Mode;
import dev.sluice.options.OptionException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What happens to the table. */
final class TableFlags {
  @Option(
      names = {"-t", "--table"},
      paramLabel = "[SCHEMA.]NAME",
      description = "The table to load. Required.")
  @Nullable String name;

  @Option(
      names = "--mode",
      paramLabel = "MODE",
      converter = Units.TableMode.class,
      description =
          "append, replace, upsert (the last row with a key wins) or skip-existing (the first wins). Default: append.")
  @Nullable Mode mode;

  @Option(
      names = "--key",
      paramLabel = "COLUMNS",
      description = "The unique key for upsert and skip-existing. Default: the primary key.")
  List<String> key = new ArrayList<>();

  @Option(
      names = "--defer",
      paramLabel = "WHAT",
      description =
          "Build indexes and check foreign keys after the rows: auto, none, indexes or all. The last two may lock more. Default: auto.")
  @Nullable Defer defer;

  @Option(
      names = "--before",
      paramLabel = "SQL",
      description = "Run this first, in the load's transaction.")
  List<String> before = new ArrayList<>();

  @Option(
      names = "--after",
      paramLabel = "SQL",
      description = "Run this once the rows are committed, and print its results.")
  List<String> after = new ArrayList<>();

  Table table() {
    if (name == null) {
      throw new OptionException("--table is required.");
    }
    Table table = Flags.given(Table.named(name), mode, Table::mode);
    table = Flags.given(table, defer, Table::defer);
    table = key.isEmpty() ? table : table.key(ColumnFlags.names(String.join(",", key)));
    table = before.isEmpty() ? table : table.before(String.join("\n;", before));
    return after.isEmpty() ? table : table.after(String.join("\n;", after));
  }
}
