package dev.sluice.cli;

import static java.util.stream.Collectors.joining;

import dev.sluice.Table;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Which fields go to which columns. */
final class ColumnFlags {
  @Option(
      names = "--columns",
      paramLabel = "NAMES",
      description =
          "The column of each field, in order and separated by commas, in place of any header.")
  @Nullable String columns;

  @Option(
      names = "--map",
      paramLabel = "FIELD=COLUMN",
      description = "Load a field into a column of another name; repeatable.")
  List<String> map = new ArrayList<>();

  @Option(names = "--ignore", paramLabel = "FIELD", description = "Leave a field out; repeatable.")
  List<String> ignore = new ArrayList<>();

  @Option(
      names = "--set",
      paramLabel = "COLUMN=SQL",
      description = "Compute a column from the row's fields; repeatable.")
  List<String> set = new ArrayList<>();

  @Option(
      names = "--where",
      paramLabel = "SQL",
      description = "Load only the rows for which this is true.")
  List<String> where = new ArrayList<>();

  @Option(
      names = "--create",
      description = "Make the table, with types that hold every value of the input.")
  boolean create;

  @Option(
      names = "--type",
      paramLabel = "COLUMN=TYPE",
      description =
          "The type of a column that --create makes, or of a field that only SQL reads; repeatable.")
  List<String> types = new ArrayList<>();

  Table apply(Table base) {
    Table table = Flags.given(base, columns, (given, names) -> given.columns(names(names)));
    for (String text : map) {
      String[] pair = Flags.pair("--map", text, true);
      table = table.map(pair[0], pair[1].strip());
    }
    for (String text : set) {
      String[] pair = Flags.pair("--set", text, false);
      table = table.set(pair[0], pair[1]);
    }
    for (String text : types) {
      String[] pair = Flags.pair("--type", text, true);
      table = table.type(pair[0], pair[1]);
    }
    for (String field : ignore) {
      table = table.ignore(field);
    }
    if (!where.isEmpty()) {
      table = table.where(where.stream().map(sql -> "(" + sql + "\n)").collect(joining(" AND ")));
    }
    return create ? table.create() : table;
  }

  static String[] names(String list) {
    return Arrays.stream(list.split(",", -1))
        .map(name -> name.strip().replaceFirst("^\"(.*)\"$", "$1"))
        .toArray(String[]::new);
  }
}
