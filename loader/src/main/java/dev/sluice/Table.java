package dev.sluice;

import static java.util.Objects.requireNonNull;

import dev.sluice.internal.base.Message;
import dev.sluice.internal.base.Words;
import dev.sluice.internal.catalog.TableName;
import dev.sluice.internal.mapping.DeleteLimit;
import dev.sluice.internal.mapping.TableSettings;
import dev.sluice.internal.plan.Compatibility;
import dev.sluice.options.Defer;
import dev.sluice.options.ExtraFields;
import dev.sluice.options.MissingFields;
import dev.sluice.options.Mode;
import dev.sluice.options.Setting;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * The table to load, and what to do with it. A table is immutable: each setting returns a new one.
 */
public final class Table {
  private final TableSettings settings;

  private Table(TableSettings settings) {
    this.settings = settings;
  }

  /** Names the table as in SQL, with or without its schema. */
  public static Table named(String name) {
    TableName.folded(name);
    return new Table(new TableSettings()).with(table -> table.name = name);
  }

  /**
   * Stands for many tables: each file, subfolder or sheet of the source goes to the table of its
   * name in this schema. They are loaded parents first, in one transaction.
   */
  public static Table inSchema(String schema) {
    Compatibility.refuse(
        !schema.matches("\"([^\"]|\"\")+\"|[^\".]+"),
        Message.of("--schema must be one name, not %s.", Words.quoted(schema)));
    return new Table(new TableSettings()).with(table -> table.schema = schema);
  }

  /** Names the column of each field, in order, in place of any header. */
  public Table columns(String... columns) {
    return with(table -> table.columns = List.of(columns));
  }

  /** Loads a field into a column of another name. */
  public Table map(String field, String column) {
    return with(table -> table.map = plus(table.map, field, column));
  }

  /** Leaves a field out. */
  public Table ignore(String field) {
    return with(
        table -> table.ignore = Stream.concat(table.ignore.stream(), Stream.of(field)).toList());
  }

  /** Computes a column with SQL over the row's fields. The SQL is trusted. */
  public Table set(String column, String sql) {
    return with(table -> table.set = plus(table.set, column, sql));
  }

  /** Loads only the rows for which the SQL is true. The SQL is trusted. */
  public Table where(String sql) {
    return with(table -> table.where = requireNonNull(sql));
  }

  /** Creates the table if it does not exist, with types that hold every value of the input. */
  public Table create() {
    return with(table -> table.create = true);
  }

  /** Sets what happens to a field that matches no column; {@link ExtraFields#FAIL} by default. */
  public Table extraFields(ExtraFields policy) {
    return with(table -> table.extraFields = requireNonNull(policy));
  }

  /** Sets what happens when a column with no default has no field; a notice by default. */
  public Table missingFields(MissingFields policy) {
    return with(table -> table.missingFields = requireNonNull(policy));
  }

  /** Sets the type of a column that is created, or of a field that only SQL reads. */
  public Table type(String column, String type) {
    return with(table -> table.types = plus(table.types, column, type));
  }

  /** Sets what happens to the rows already there; {@link Mode#APPEND} by default. */
  public Table mode(Mode mode) {
    return with(table -> table.mode = requireNonNull(mode));
  }

  /** Names the unique key that matches rows; the primary key by default. */
  public Table key(String... columns) {
    return with(table -> table.key = List.of(columns));
  }

  /** Lets {@link Mode#SYNC} delete up to this many rows; half the table by default. */
  public Table maxDeletes(long rows) {
    var limit =
        new DeleteLimit((double) Ranges.check(Setting.MAX_DELETES, rows, 0, Long.MAX_VALUE), false);
    return with(table -> table.maxDeletes = limit);
  }

  /** Lets {@link Mode#SYNC} delete up to this percentage of the table's rows; 50 by default. */
  public Table maxDeletesPercent(double percent) {
    Compatibility.refuse(
        !(percent >= 0 && percent <= 100),
        Message.of("A percentage for --max-deletes must be from 0 to 100."));
    return with(table -> table.maxDeletes = new DeleteLimit(percent, true));
  }

  /** Sets which work is put off until the rows are in; {@link Defer#AUTO} by default. */
  public Table defer(Defer defer) {
    return with(table -> table.defer = requireNonNull(defer));
  }

  /** Runs SQL first, in the load's transaction. A load that resumes does not run it again. */
  public Table before(String sql) {
    return with(table -> table.before = requireNonNull(sql));
  }

  /** Runs SQL once the rows are committed. */
  public Table after(String sql) {
    return with(table -> table.after = requireNonNull(sql));
  }

  TableSettings settings() {
    return settings;
  }

  Table with(Consumer<TableSettings> change) {
    TableSettings changed = settings.clone();
    change.accept(changed);
    return new Table(changed);
  }

  private static Map<String, String> plus(Map<String, String> map, String key, String value) {
    Map<String, String> more = new LinkedHashMap<>(map);
    Compatibility.refuse(
        more.put(key, requireNonNull(value)) != null, Words.quoted(key) + " is given two values.");
    return more;
  }
}
