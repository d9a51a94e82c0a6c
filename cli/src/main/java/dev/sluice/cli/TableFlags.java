package dev.sluice.cli;

import static java.util.Objects.requireNonNull;

import dev.sluice.Table;
import dev.sluice.options.Defer;
import dev.sluice.options.Mode;
import dev.sluice.options.OptionException;
import java.util.function.UnaryOperator;

/** What happens to the table. */
final class TableFlags extends FlagGroup {
  private final Flag<String> name =
      value(
          "-t --table",
          "[SCHEMA.]NAME",
          String.class,
          "The table to load. This or --schema is required.");
  private final Flag<String> schema =
      value(
          "--schema",
          "NAME",
          String.class,
          "Load each file, subfolder or sheet into the table of its name here, all in one transaction.");

  private final Flag<Mode> mode =
      chosen(
          "--mode",
          "MODE",
          new Units.TableMode(),
          "append, replace, upsert (the last row with a key wins), skip-existing (the first wins) or sync (upsert, and delete what the input lacks). Default: append.");

  private final Repeated key =
      repeatable(
          "--key",
          "COLUMNS",
          "The unique key by which rows are matched. Default: the primary key.");
  private final Flag<UnaryOperator<Table>> maxDeletes =
      converted(
          "--max-deletes",
          "N|P%",
          TableFlags::deleteLimit,
          "The most rows that sync may delete. Default: half the table.");

  private final Flag<Defer> defer =
      value(
          "--defer",
          "WHAT",
          Defer.class,
          "Build indexes and check foreign keys after the rows: auto, none, indexes or all. The last two may lock more. Default: auto.");

  private final Repeated before =
      repeatable("--before", "SQL", "Run this first, in the load's transaction.");

  private final Repeated after =
      repeatable("--after", "SQL", "Run this once the rows are committed, and print its results.");

  TableFlags() {
    super("Table");
  }

  Table table() {
    String named = name.value();
    String many = schema.value();
    if ((named == null) == (many == null)) {
      throw new OptionException(
          named == null
              ? "--table is required, or --schema for many tables."
              : "Give either --table or --schema, not both.");
    }
    Table table =
        mode.apply(
            named != null ? Table.named(named) : Table.inSchema(requireNonNull(many)), Table::mode);
    table = defer.apply(table, Table::defer);
    table = maxDeletes.apply(table, (given, limit) -> limit.apply(given));
    table =
        key.values().isEmpty()
            ? table
            : table.key(ColumnFlags.names(String.join(",", key.values())));
    table = before.values().isEmpty() ? table : table.before(String.join("\n;", before.values()));
    return after.values().isEmpty() ? table : table.after(String.join("\n;", after.values()));
  }

  private static UnaryOperator<Table> deleteLimit(String text) {
    if (text.endsWith("%")) {
      double percent = Units.count(text.substring(0, text.length() - 1));
      return table -> table.maxDeletesPercent(percent);
    }
    long rows = new Units.Allowance().convert(text);
    return table -> table.maxDeletes(rows);
  }
}
