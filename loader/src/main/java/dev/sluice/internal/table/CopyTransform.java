package dev.sluice.internal.table;

import static java.util.stream.Collectors.joining;

import dev.sluice.internal.base.Bytes;
import dev.sluice.internal.catalog.Column;
import dev.sluice.internal.catalog.TableInfo;
import dev.sluice.internal.db.DbError;
import dev.sluice.internal.db.Session;
import dev.sluice.internal.db.Sql;
import dev.sluice.internal.db.SystemPath;
import dev.sluice.internal.encode.Lineage;
import dev.sluice.internal.mapping.SentField;
import dev.sluice.internal.mapping.Transform;
import dev.sluice.internal.value.Encoder;
import dev.sluice.internal.value.Encoders;
import dev.sluice.internal.value.PgType;
import dev.sluice.internal.value.ZoneOffsets;
import dev.sluice.internal.write.CopyFilter;
import dev.sluice.internal.write.ModifierCheck;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Plain --where and --set, done by COPY: the filter is its WHERE, and a value that depends on no
 * field is computed once and sent with each row.
 */
public record CopyTransform(CopyFilter filter, Lineage added) {
  /** Their text says all of a value, whatever the session's settings. */
  private static final Pattern CONSTANT_TYPES =
      Pattern.compile(
          "(text|varchar|bpchar|int[248]|bool)recv|(numeric|date|timestamp|timestamptz|uuid|enum|jsonb)_recv");

  private static final String COMPARED =
      "(?i)(?:^|\\(|\\b(?:and|or|not)\\b)\\s*\"?\\b%s\\b\"?\\s*(?:[<>=]|!=|(?:not\\s+)?(?:in|between)\\b|is\\b)";

  /** INSERT's filter sees each field in its type's collation, and needs no right to the table. */
  private static final String READ_ALIKE =
      """
      NOT EXISTS (SELECT FROM pg_attribute JOIN pg_type t ON t.oid = atttypid
        WHERE attrelid = '%s' AND attname = ANY (ARRAY[%s]::name[])
          AND (attcollation <> typcollation OR NOT has_column_privilege(attrelid, attnum, 'SELECT')))
      """;

  /**
   * Returns null unless COPY is known to store what the INSERT would. It may yet refuse a row that
   * the INSERT would have filtered out, so any error calls for the INSERT.
   *
   * @param transform one that {@linkplain TransformCode#isPlain is plain}
   * @param slots what is sent of the first input's records
   */
  public static @Nullable CopyTransform of(
      Session session, TableInfo table, Transform transform, List<SentField> slots) {
    if (table.maySuppressRows() || slots.stream().anyMatch(slot -> slot.column() == null)) {
      return null;
    }
    Lineage added = added(session, table, transform, slots);
    if (added == null) {
      return null;
    }
    String condition = transform.filter();
    CopyFilter filter =
        condition == null ? CopyFilter.NONE : filter(session, table, condition, transform, slots);
    return filter == null ? null : new CopyTransform(filter, added);
  }

  private static @Nullable CopyFilter filter(
      Session session,
      TableInfo table,
      String condition,
      Transform transform,
      List<SentField> slots) {
    // In the INSERT, "input" names the whole row.
    if (TransformCode.mentions(Sql.codeOf(condition), "input") > 0
        || readsPlace(condition, transform)) {
      return null;
    }
    Set<String> required = new HashSet<>();
    Map<String, ModifierCheck> modified = new HashMap<>();
    Set<String> read = new HashSet<>();
    for (Column column : table.columns()) {
      if (column.isNumbered() && !transform.assignments().containsKey(column.name())) {
        required.add(column.name());
      }
      if (TransformCode.mentions(condition, column.name()) == 0) {
        continue;
      }
      PgType type = column.type();
      if (type.modifier() >= 0) {
        ModifierCheck check = ModifierCheck.of(type, isOnlyCompared(condition, column.name()));
        if (check == null) {
          return null;
        }
        modified.put(column.name(), check);
      }
      if (type.isDomain()) {
        return null;
      }
      required.add(column.name());
      read.add(column.name());
    }
    var filter = new CopyFilter(condition, read, required, modified);
    String names = read.stream().map(Sql::literal).collect(joining(", "));
    return filter.admits(slots)
            && SystemPath.holds(session, READ_ALIKE.formatted(Long.toString(table.oid()), names))
            // COPY computes the defaults, and checks the domains, of the rows that it filters out.
            && RowCode.of(session, table).plain()
        ? filter
        : null;
  }

  private static boolean readsPlace(String sql, Transform transform) {
    return transform.places().stream()
        .anyMatch(place -> TransformCode.mentions(sql, place.slot().name()) > 0);
  }

  /** Says whether the column is always the whole left side of a comparison. */
  private static boolean isOnlyCompared(String condition, String column) {
    Pattern compared = Pattern.compile(COMPARED.formatted(Pattern.quote(column)));
    return compared.matcher(Sql.codeOf(condition)).results().count()
        == TransformCode.mentions(condition, column);
  }

  private static @Nullable Lineage added(
      Session session, TableInfo table, Transform transform, List<SentField> slots) {
    List<Transform.Place> places = new ArrayList<>();
    List<Lineage.Constant> constants = new ArrayList<>();
    for (Map.Entry<String, String> assignment : transform.assignments().entrySet()) {
      Column column = table.column(assignment.getKey()).orElseThrow();
      String sql = assignment.getValue();
      Transform.Place place = Transform.Place.storedIn(column, sql);
      boolean varies =
          readsPlace(sql, transform)
              || slots.stream()
                  .anyMatch(slot -> TransformCode.mentions(Sql.codeOf(sql), slot.name()) > 0);
      Lineage.Constant constant = varies ? null : constant(session, column, sql);
      if (place != null) {
        places.add(place);
      } else if (constant != null) {
        constants.add(constant);
      } else {
        return null;
      }
    }
    return new Lineage(places, constants);
  }

  /** VALUES refuses aggregates, windows and sets, which would give each row another value. */
  static Lineage.@Nullable Constant constant(Session session, Column column, String sql) {
    PgType type = column.type();
    Encoder encoder = Encoders.of(type, ZoneOffsets.NONE);
    if (encoder == null || type.isDomain() || !CONSTANT_TYPES.matcher(type.receiver()).matches()) {
      return null;
    }
    String query =
        "SELECT pg_catalog.format('%%s', v) FROM (VALUES (CAST((%s\n) AS %s))) AS constant (v) WHERE v IS NOT NULL"
            .formatted(sql, type.names().bare());
    List<String> values = new ArrayList<>();
    Runnable evaluate = () -> values.addAll(session.query(query, row -> row.getString(1)));
    if (session.attempt(DbError::isSurvivable, evaluate) != null) {
      return null;
    }
    var constant = new Lineage.Constant(SentField.of(column, -1), new Bytes(), new Bytes());
    if (values.isEmpty()) {
      constant.text().putNullField();
      constant.binary().putNullField();
      return constant;
    }
    constant.text().putField(values.getFirst());
    return encoder.encodeObject(values.getFirst(), constant.binary()) ? constant : null;
  }
}
