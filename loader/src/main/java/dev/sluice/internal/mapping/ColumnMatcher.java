package dev.sluice.internal.mapping;

import static java.util.Objects.requireNonNull;
import static java.util.function.Predicate.not;
import static java.util.stream.Collectors.joining;

import dev.sluice.internal.base.Failure;
import dev.sluice.internal.base.Message;
import dev.sluice.internal.base.RecordError;
import dev.sluice.internal.base.Words;
import dev.sluice.internal.catalog.Column;
import dev.sluice.internal.catalog.TableInfo;
import dev.sluice.options.ExtraFields;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the column that a field's name means. */
public final class ColumnMatcher {
  private static final int MOST_NOTED = 2000;
  private static final int MOST_LISTED = 20;

  private final Set<String> passedOver = Collections.synchronizedSet(new LinkedHashSet<>());
  private final TableInfo table;
  private final TableSettings settings;
  private final boolean strict;
  private final Map<String, Column> exact = new HashMap<>();
  private final Map<String, List<Column>> loose = new HashMap<>();
  private final Map<String, String> fields = new ConcurrentHashMap<>();
  private final Set<String> met = ConcurrentHashMap.newKeySet();
  private volatile List<String> ignored;

  public ColumnMatcher(TableInfo table, TableSettings settings, boolean strict) {
    this.table = table;
    this.settings = settings;
    this.strict = strict;
    ignored = ignoredAmong(List.of(), settings);
    for (Column column : table.columns()) {
      exact.put(column.name(), column);
      loose.computeIfAbsent(Names.loose(column.name()), name -> new ArrayList<>()).add(column);
    }
    settings.map.values().forEach(name -> named(name, Message.of("--map")));
  }

  /** Returns the column that a flag names. */
  public Column named(String name, CharSequence flag) {
    Column column = byName(name, false);
    if (column == null) {
      throw new Failure(
          Message.of("%s: %s has no column %s.", flag, table.name(), Words.quoted(name)),
          suggestion(name));
    } else if (!column.loadable()) {
      throw new Failure(Message.of("%s: %s", flag, whyNotLoadable(column)), "");
    }
    return column;
  }

  static String whyNotLoadable(Column column) {
    return column.generated()
        ? "the column " + column.name() + " is generated, so it cannot be loaded."
        : "this role may not insert into the column " + column.name() + ".";
  }

  /** Says whether a name in the map has been some field's. */
  public boolean hasMet(String mapped) {
    return met.contains(mapped);
  }

  public boolean isStrict() {
    return strict;
  }

  public boolean isIgnored(String field) {
    return findField(ignored, field) != null;
  }

  /** Takes note of an input's fields, before they are matched. */
  public void meet(List<String> names) {
    ignored = ignoredAmong(names, settings);
  }

  /**
   * Returns the names that are left out. "a,b" is a list, unless it is one of the fields. With a
   * space after the comma it is always one name, as in "City, State".
   */
  public static List<String> ignoredAmong(Collection<String> fields, TableSettings settings) {
    return settings.ignore.stream()
        .flatMap(name ->
            !name.contains(",") || name.contains(", ") || findField(fields, name) != null
                ? Stream.of(name)
                : Stream.concat(
                    Stream.of(name), Stream.of(name.split(",", -1)).filter(not(String::isEmpty))))
        .toList();
  }

  /** Notes which field a column gets, so that advice can name it. */
  public void bind(String field, Column column) {
    fields.put(column.name(), field);
  }

  public String fieldOf(Column column) {
    return fields.getOrDefault(column.name(), column.name());
  }

  /** Returns the field's column by --map or by name, or null. */
  public @Nullable Column of(String field) {
    String mapped = findField(settings.map.keySet(), field);
    if (mapped != null) {
      met.add(mapped);
    }
    return mapped != null
        ? named(requireNonNull(settings.map.get(mapped)), Message.of("--map"))
        : byName(field, strict);
  }

  /**
   * As {@link #of}, but the name that --create would give this very field comes before a loose
   * match.
   */
  public @Nullable Column of(String field, String createdName) {
    Column created = strict && !settings.create ? null : exact.get(createdName);
    boolean repeated = !createdName.equals(Names.clean(field));
    boolean plain =
        findField(settings.map.keySet(), field) == null && (repeated || !exact.containsKey(field));
    return created != null && plain ? created : of(field);
  }

  private @Nullable Column byName(String name, boolean exactly) {
    Column column = exact.get(name);
    if (column != null || exactly) {
      return column;
    }
    List<Column> alike = loose.getOrDefault(Names.loose(name), List.of());
    return alike.size() == 1 && !Names.loose(name).isEmpty()
        ? alike.get(0)
        : exact.get(Names.clean(name));
  }

  /**
   * Returns the name in a flag's list that is this field's. Punctuation counts: "_id" is not "id".
   */
  public static @Nullable String findField(Collection<String> names, String field) {
    return names.contains(field)
        ? field
        : names.stream()
            .filter(name -> name.strip().equalsIgnoreCase(field.strip()))
            .findFirst()
            .orElse(null);
  }

  /** Returns the name in a list that means this column, or null. */
  public static @Nullable String find(Collection<String> names, String field) {
    if (names.isEmpty() || names.contains(field)) {
      return names.isEmpty() ? null : field;
    }
    String wanted = Names.loose(field);
    return names.stream().filter(name -> Names.loose(name).equals(wanted)).findFirst().orElse(null);
  }

  private String suggestion(String name) {
    return Names.nearest(name, table.loadable().stream().map(Column::name).toList())
        .map(nearest -> "Did you mean " + nearest + "?")
        .orElse("");
  }

  /** Says whether a field that has no column is left out, and notes it if so. */
  public boolean passesOver(String field) {
    boolean passes = settings.extraFields == ExtraFields.IGNORE;
    if (passes && !field.isBlank() && passedOver.size() < MOST_NOTED) {
      passedOver.add(field);
    }
    return passes;
  }

  /** Returns the fields that were left out so far for lack of a column. */
  public List<String> passedOver() {
    return List.copyOf(passedOver);
  }

  /** Returns the fault of fields or keys that have no column. */
  public RecordError unmatched(String kind, List<String> names) {
    if (names.size() == 1) {
      return unmatched(kind, names.getFirst());
    }
    List<String> columns = unfilled();
    List<Message> maps = new ArrayList<>();
    List<String> rest = new ArrayList<>();
    Set<String> taken = new HashSet<>();
    for (String name : names) {
      Names.nearest(name, columns)
          .filter(taken::add)
          .ifPresentOrElse(
              column -> maps.add(Message.of("--map %s=%s", name, column)), () -> rest.add(name));
    }
    return new RecordError(
        "42703",
        "",
        "the %ss %s match no column of %s."
            .formatted(
                kind,
                Words.shortened(
                    names.stream().map(Words::quoted).collect(joining(", ")), MOST_NOTED),
                table.name()),
        maps.isEmpty()
            ? Message.of(
                "Use --map FIELD=COLUMN to load one, or %s to leave them out", leavingOut(names))
            : Message.of(
                "Use %s if those are the columns meant, or %s to leave them all out",
                Message.join(" ", List.of(Message.join(" ", maps), leavingOut(rest))),
                leavingOut(names)));
  }

  private List<String> unfilled() {
    return table.loadable().stream().map(Column::name).filter(not(fields::containsKey)).toList();
  }

  private static Message leavingOut(List<String> names) {
    if (names.size() > MOST_LISTED) {
      return Message.of("--extra-fields ignore");
    }
    return names.size() > 1
            && names.stream().noneMatch(name -> name.contains(",") || name.startsWith(" "))
        ? Message.of("--ignore %s", String.join(",", names))
        : Message.join(" ", names.stream().map(name -> Message.of("--ignore %s", name)).toList());
  }

  /** Returns the fault of a field or key that has no column. */
  public RecordError unmatched(String kind, String field) {
    Optional<String> nearest = Names.nearest(field, unfilled());
    return new RecordError(
        "42703",
        "",
        "the %s %s matches no column of %s.%s"
            .formatted(
                kind,
                Words.quoted(field),
                table.name(),
                nearest.map(n -> " Did you mean " + n + "?").orElse("")),
        Message.of(
            "Use --map %s=%s to load it, or --ignore %s to leave it out",
            field, nearest.map(Message::from).orElse(Message.of("COLUMN")), field));
  }
}
