package dev.sluice;

import static java.util.stream.Collectors.joining;

import dev.sluice.SchemaTrait.Extra;
import dev.sluice.SchemaTrait.Names;
import dev.sluice.SchemaTrait.Reference;
import dev.sluice.SchemaTrait.Uniqueness;
import dev.sluice.options.Commit;
import dev.sluice.options.Method;
import dev.sluice.options.Mode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One generated load: a schema, an input with the given flaws, and the settings. */
record Scenario(
    GeneratedSchema schema, Mode mode, Set<Option> options, Set<Flaw> flaws, long seed) {
  static final int BATCH_SIZE = 7;
  private static final int KEYS = 30;
  private static final String REPEAT = "again";

  /** Each is a step away from a strict COPY of a file into an empty table, on three workers. */
  enum Option {
    OLD_ROWS,
    ONE_WORKER,
    INSERT,
    STREAM,
    MAX_ERRORS,
    COMMIT_BATCH
  }

  /** What is wrong with one record. The schema decides whether that makes it bad. */
  enum Flaw {
    BAD_VALUE,
    MISSING_NOTE,
    REFUSED_NOTE,
    REPEATED_NOTE,
    REPEATED_KEY,
    ORPHAN
  }

  /** A record, whose fields are null for NULL. Those with the same {@code key} are one row. */
  record Item(int key, String id, String ref, String val, String note) {
    boolean isRepeat() {
      return REPEAT.equals(note);
    }

    String csv() {
      return Stream.of(id, ref, val, note)
          .map(field -> field == null ? "" : GeneratedSchema.quoted(field))
          .collect(joining(","));
    }

    String sql() {
      return Stream.of(id, ref, val, note)
          .map(field -> field == null ? "NULL" : "'" + field.replace("'", "''") + "'")
          .collect(joining(", ", "(", ")"));
    }
  }

  boolean has(Option option) {
    return options.contains(option);
  }

  Method method() {
    return has(Option.INSERT) ? Method.INSERT : Method.COPY;
  }

  Commit commit() {
    return has(Option.COMMIT_BATCH) ? Commit.BATCH : Commit.END;
  }

  /** Leaves out what the manual refuses, and what has no plain statement. */
  boolean isPossible() {
    boolean wholeLoad = mode == Mode.REPLACE || schema.reference() == Reference.ITSELF;
    return !(wholeLoad && has(Option.COMMIT_BATCH))
        && !(mode == Mode.REPLACE && schema.access().hasPolicy())
        // TRUNCATE builds the empty indexes anew.
        && !(mode == Mode.REPLACE && schema.extras().contains(Extra.NO_TEMPORARY_FILES))
        && (!mode.usesKey() || schema.uniqueness().isArbiter());
  }

  /** The statement that fills the table beforehand. Only a load by key meets these rows again. */
  String fill() {
    if (!has(Option.OLD_ROWS)) {
      return "";
    }
    Stream<Item> met = Stream.of(item(1, "old 1"), item(2, "old 2"), item(3, "old 3"), item(4));
    return Stream.concat(
            Stream.of(item(100, "old 100"), item(110, "old 110")),
            mode == Mode.APPEND ? Stream.empty() : met)
        .map(Item::sql)
        .collect(joining(", ", "INSERT INTO {t} ({id}, {ref}, {val}, {note}) VALUES ", ";"));
  }

  List<Item> items() {
    List<Item> items = new ArrayList<>();
    IntStream.rangeClosed(1, KEYS).filter(key -> key != 10).forEach(key -> items.add(item(key)));
    items.set(0, respelled(item(1), "note 1"));
    items.set(1, respelled(item(2), "note 2"));
    Uniqueness uniqueness = schema.uniqueness();
    if (uniqueness == Uniqueness.NULLABLE || uniqueness == Uniqueness.NULLS_NOT_DISTINCT) {
      items.add(withoutKey(41));
    }
    if (uniqueness == Uniqueness.NULLABLE) {
      items.add(withoutKey(42));
    }
    flaws.stream()
        .sorted()
        .filter(flaw -> flaw != Flaw.REPEATED_KEY)
        .forEach(flaw -> items.add(flawed(flaw)));
    Collections.shuffle(items, new Random(seed));
    // What is repeated comes first, and so in another batch than the last record.
    items.add(0, item(10));
    if (mode.usesKey() || flaws.contains(Flaw.REPEATED_KEY)) {
      items.add(flawed(Flaw.REPEATED_KEY));
    }
    return items;
  }

  /** A stream is padded with a field to ignore, since a short one is read as a file is. */
  String csv() {
    Names names = schema.names();
    boolean padded = has(Option.STREAM);
    String padding = padded ? "," + "x".repeat(3000) : "";
    return new Item(0, names.id, names.ref, names.val, names.note).csv()
        + (padded ? ",padding\n" : "\n")
        + items().stream().map(item -> item.csv() + padding + "\n").collect(joining());
  }

  private Item flawed(Flaw flaw) {
    Item good = item(50 + List.of(Flaw.values()).indexOf(flaw));
    String orphan =
        schema.reference() == Reference.ITSELF
            ? schema.key().spelling.apply(999)
            : schema.reference().orphan;
    return switch (flaw) {
      case BAD_VALUE -> new Item(good.key, good.id, good.ref, schema.value().bad, good.note);
      case MISSING_NOTE -> item(good.key, null);
      case REFUSED_NOTE -> item(good.key, "refused");
      case REPEATED_NOTE -> item(good.key, item(10).note);
      case ORPHAN -> new Item(good.key, good.id, orphan, good.val, good.note);
      case REPEATED_KEY -> respelled(item(10), REPEAT);
    };
  }

  private Item item(int key) {
    return item(key, "note " + key);
  }

  private Item item(int key, String note) {
    String ref = schema.reference().found;
    if (schema.reference() == Reference.ITSELF) {
      ref = key == 1 || key % 10 == 0 ? null : schema.key().spelling.apply(key / 2);
    }
    return new Item(
        key, schema.key().spelling.apply(key), ref, schema.value().good.apply(key), note);
  }

  private Item withoutKey(int number) {
    Item item = item(number);
    return new Item(number, null, item.ref, item.val, item.note);
  }

  private Item respelled(Item item, String note) {
    return new Item(item.key, schema.key().otherSpelling.apply(item.key), item.ref, item.val, note);
  }

  @Override
  public String toString() {
    return "%s %s into %s, flaws %s, seed %d"
        .formatted(mode, options, schema.traits(), flaws, seed);
  }
}
