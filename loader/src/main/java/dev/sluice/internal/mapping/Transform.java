package dev.sluice.internal.mapping;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import dev.sluice.internal.base.Message;
import dev.sluice.internal.base.RecordError;
import dev.sluice.internal.catalog.Column;
import dev.sluice.internal.db.Sql;
import dev.sluice.internal.value.PgType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The filter and the computed columns, as SQL over one input row.
 *
 * @param assignments each computed column's expression, by the column's real name
 * @param rawFields computed columns whose own field reaches the SQL as text
 * @param places what is sent of each record's place in the input, after its fields
 */
public record Transform(
    @Nullable String filter,
    Map<String, String> assignments,
    Set<String> rawFields,
    List<Place> places) {
  public static final Transform NONE = new Transform(null, Map.of(), Set.of(), List.of());

  private static final String FILE = "_file";
  private static final String LINE = "_line";
  private static final Map<String, Set<String>> PLAIN_TYPES =
      Map.of(FILE, Set.of("textrecv", "varcharrecv"), LINE, Set.of("int4recv", "int8recv"));

  /**
   * The name of a record's input, or the number of its line, for a column or for the SQL to read.
   */
  public record Place(SentField slot, boolean isFile) {
    /** Returns null unless the SQL only names a place, which the column can take as it is. */
    public static @Nullable Place storedIn(Column column, String sql) {
      return PLAIN_TYPES.getOrDefault(sql.strip(), Set.of()).contains(column.type().receiver())
              && !column.type().isDomain()
          ? new Place(SentField.of(column, -1), sql.strip().equals(FILE))
          : null;
    }
  }

  /**
   * If the SQL only puts the place into columns, those are sent like any other, and no SQL is left.
   */
  public static Transform of(TableSettings settings, ColumnMatcher matcher) {
    Map<String, String> assignments = new LinkedHashMap<>();
    List<Place> plain = new ArrayList<>();
    settings.set.forEach((name, sql) -> {
      Column column = matcher.named(name, Message.of("--set"));
      assignments.put(column.name(), sql);
      Place place = Place.storedIn(column, sql);
      if (place != null) {
        plain.add(place);
      }
    });
    if (settings.where == null && plain.size() == assignments.size()) {
      return new Transform(null, Map.of(), Set.of(), plain);
    }
    var sql = new Transform(settings.where, assignments, Set.of(), List.of());
    List<Place> read =
        Stream.of(
                new Place(SentField.input(FILE, PgType.TEXT, -1, "text"), true),
                new Place(SentField.input(LINE, PgType.BIGINT, -1, "bigint"), false))
            .filter(place -> sql.nameOf(place.slot().name()) != null)
            .toList();
    return new Transform(settings.where, assignments, Set.of(), read);
  }

  public Transform readingAsText(Set<String> fields) {
    return new Transform(filter, assignments, fields, places);
  }

  /** Says whether the server has no SQL to evaluate. */
  public boolean isEmpty() {
    return filter == null && assignments.isEmpty();
  }

  /** Returns the columns that get their value from no field. */
  public Set<String> computed() {
    return Stream.concat(
            assignments.keySet().stream(),
            places.stream()
                .map(Place::slot)
                .filter(slot -> slot.column() != null)
                .map(SentField::name))
        .collect(toSet());
  }

  /** Says whether a place is sent under this column's name, so that no field can be. */
  public boolean takesPlace(Column column) {
    return places.stream().anyMatch(place -> place.slot().name().equals(column.name()));
  }

  /** Says whether the SQL means the record's place by this field's name. */
  public boolean reserves(String field) {
    return places.stream().anyMatch(place -> field.equalsIgnoreCase(place.isFile() ? FILE : LINE));
  }

  public static RecordError clash(String field) {
    return RecordError.malformed(
        "the input has a field " + field + ", which in SQL means the record's place.",
        Message.of(
            "Use --map %s=COLUMN to load that field, or --ignore %s to leave it out",
            field, field));
  }

  /** Returns the name by which the SQL refers to a field, or null if it does not. */
  public @Nullable String nameOf(String field) {
    if (isEmpty() || reserves(field)) {
      return null;
    }
    String code =
        Sql.codeOf(requireNonNullElse(filter, "") + "\n" + String.join("\n", assignments.values()));
    if (code.contains(Sql.name(field))) {
      return field;
    }
    String clean = Names.clean(field);
    Pattern word = Pattern.compile("(?iU)(?<![\\w\":])" + Pattern.quote(clean) + "(?![\\w\"(])");
    return !clean.isEmpty() && word.matcher(code).find() ? clean : null;
  }
}
