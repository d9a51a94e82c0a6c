package dev.sluice.cli;

import static java.util.stream.Collectors.joining;

import dev.sluice.Table;
import dev.sluice.options.ExtraFields;
import dev.sluice.options.MissingFields;
import dev.sluice.options.OptionException;
import java.util.Arrays;

/** Which fields go to which columns. */
final class ColumnFlags extends FlagGroup {
  private final Flag<String> columns =
      value(
          "--columns",
          "NAMES",
          String.class,
          "The column of each field, in order and separated by commas, in place of any header.");

  private final Repeated map =
      repeatable(
          "--map", "FIELD=COLUMN", "Load a field into a column of another name; repeatable.");

  private final Repeated ignore =
      repeatable("--ignore", "FIELDS", "Leave out a field, or several as in a,b; repeatable.");

  private final Repeated set =
      repeatable(
          "--set",
          "COLUMN=SQL",
          "Compute a column from the row's fields, _file and _line; repeatable.");

  private final Repeated where =
      repeatable("--where", "SQL", "Load only the rows for which this is true.");

  private final Flag<Boolean> create =
      toggle("--create", "Make the table, with types that hold every value of the input.");

  private final Flag<ExtraFields> extraFields =
      value(
          "--extra-fields",
          "fail|ignore|add",
          ExtraFields.class,
          "What to do with a field that matches no column. Default: fail.");
  private final Flag<MissingFields> missingFields =
      value(
          "--missing-fields",
          "default|fail",
          MissingFields.class,
          "Whether a column with no field and no default stops the load. Default: it gets NULL, and is named.");
  private final Repeated types =
      repeatable(
          "--type",
          "COLUMN=TYPE",
          "The type of a column that --create makes, or of a field that only SQL reads; repeatable.");

  ColumnFlags() {
    super("Columns");
  }

  Table apply(Table base) {
    Table table = columns.apply(base, (given, names) -> given.columns(names(names)));
    for (String text : map.values()) {
      String[] pair = pair("--map", text, true);
      table = table.map(pair[0], pair[1].strip());
    }
    for (String text : set.values()) {
      String[] pair = pair("--set", text, false);
      table = table.set(pair[0], pair[1]);
    }
    for (String text : types.values()) {
      String[] pair = pair("--type", text, true);
      table = table.type(pair[0], pair[1]);
    }
    for (String field : ignore.values()) {
      table = table.ignore(field);
    }
    if (!where.values().isEmpty()) {
      table =
          table.where(
              where.values().stream().map(sql -> "(" + sql + "\n)").collect(joining(" AND ")));
    }
    table = missingFields.apply(extraFields.apply(table, Table::extraFields), Table::missingFields);
    return create.isGiven() ? table.create() : table;
  }

  static String[] names(String list) {
    return Arrays.stream(list.split(",", -1))
        .map(name -> name.strip().replaceFirst("^\"(.*)\"$", "$1"))
        .toArray(String[]::new);
  }

  /** Splits NAME=VALUE at the first sign, or at the last where the name may hold one. */
  private static String[] pair(String flag, String text, boolean atLast) {
    int sign = atLast ? text.lastIndexOf('=') : text.indexOf('=');
    if (sign < 0 || sign == text.length() - 1) {
      throw new OptionException(flag + " needs a name, then =, then a value, not '" + text + "'.");
    }
    return new String[] {text.substring(0, sign).strip(), text.substring(sign + 1)};
  }
}
