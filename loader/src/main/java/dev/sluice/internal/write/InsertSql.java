package dev.sluice.internal.write;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.sluice.internal.db.Sql;
import dev.sluice.internal.encode.RowShape;
import dev.sluice.internal.encode.WireFormat.Staging;
import dev.sluice.internal.mapping.SentField;
import dev.sluice.internal.value.PgType;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/**
 * The statements that take a run of rows as one array for each slot. Values are cast only to their
 * bare type: a cast to {@code varchar(n)} would truncate, where the assignment to the column
 * refuses.
 */
public final class InsertSql {
  private final Destination destination;
  private final RowShape shape;
  private final boolean binary;

  public InsertSql(Destination destination, RowShape shape, boolean binary) {
    this.destination = destination;
    this.shape = shape;
    this.binary = binary;
  }

  /** Returns the slots that are parameters. */
  List<SentField> slots() {
    return shape.slots();
  }

  /** Returns the type of the slot's values as they are sent. */
  PgType sentType(SentField slot) {
    return binary && destination.wire().encoderFor(slot.type()) != null ? slot.type() : PgType.TEXT;
  }

  /** Returns the expression of each column that gets a value. */
  public Map<String, String> values() {
    Map<String, String> values = new LinkedHashMap<>();
    for (SentField slot : shape.slots()) {
      if (slot.column() != null && !shape.defaulted().contains(slot.name())) {
        values.put(slot.name(), Sql.name(slot.name()));
      }
    }
    destination.transform().assignments().forEach((column, sql) -> values.put(column, users(sql)));
    return values;
  }

  /** Returns the FROM and WHERE clauses that yield the rows to keep. */
  public String source() {
    String arrays =
        shape.slots().stream()
            .map(slot -> "pg_catalog.unnest(?) AS " + Sql.name(slot.name()))
            .collect(joining(", "));
    String casts =
        shape.slots().stream()
            .map(slot ->
                "CAST(%s AS %s) AS %s".formatted(parsed(slot), slot.cast(), Sql.name(slot.name())))
            .collect(joining(", "));
    String filter = destination.transform().filter();
    return " FROM (SELECT %s FROM (SELECT %s) AS sent) AS input%s"
        .formatted(casts, arrays, filter == null ? "" : " WHERE " + users(filter));
  }

  public String insert() {
    Staging staging = destination.wire().staging();
    UnaryOperator<String> target = staging == null ? Sql::name : StageLayout.of(staging)::target;
    Map<String, String> values = values();
    return "INSERT INTO %s %s OVERRIDING SYSTEM VALUE SELECT %s%s"
        .formatted(
            destination.table(),
            values.isEmpty()
                ? ""
                : values.keySet().stream().map(target).collect(joining(", ", "(", ")")),
            String.join(", ", values.values()),
            source());
  }

  /**
   * "3" is three years to an "interval year", but only its input function is told that; a cast is
   * not.
   */
  private String parsed(SentField slot) {
    String name = Sql.name(slot.name());
    PgType type = slot.type();
    PgType scalar = requireNonNullElse(type.element(), type);
    if (!scalar.receiver().equals("interval_recv") || type.modifier() < 0) {
      return name;
    } else if (sentType(slot).equals(type)) {
      // SQL must see the same value whichever way the batch travels.
      return "CAST(" + name + " AS " + type.names().base() + ")";
    }
    String call =
        (type.element() == null ? "pg_catalog.interval_in" : "pg_catalog.array_in")
            + "(pg_catalog.textout("
            + name
            + "), "
            + scalar.oids().base()
            + ", "
            + type.modifier()
            + ")";
    return type.element() == null ? call : call + "::pg_catalog.text";
  }

  /** The line break ends any comment. */
  private static String users(String expression) {
    return "(" + Sql.forPreparing(expression) + "\n)";
  }
}
