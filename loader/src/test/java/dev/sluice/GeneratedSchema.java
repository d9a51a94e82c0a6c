package dev.sluice;

import static java.util.stream.Collectors.joining;

import dev.sluice.SchemaTrait.Access;
import dev.sluice.SchemaTrait.Extra;
import dev.sluice.SchemaTrait.Names;
import dev.sluice.SchemaTrait.Reference;
import dev.sluice.SchemaTrait.Uniqueness;
import dev.sluice.SchemaTrait.Value;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** A table and its surroundings: the plain ones, but for the given traits. */
record GeneratedSchema(List<SchemaTrait> traits) {
  /** Pairs that PostgreSQL refuses, or that leave no load a chance. */
  private static final List<List<SchemaTrait>> CLASHES =
      List.of(
          List.of(Extra.PARTITIONS, Extra.SECOND_UNIQUE_KEY),
          List.of(Extra.PARTITIONS, Extra.PARTIAL_UNIQUE_INDEX),
          List.of(Extra.PARTITIONS, Extra.EXCLUSION),
          List.of(Extra.PARTITIONS, Extra.INDEX_WITH_PROPERTIES),
          List.of(Extra.PARTITIONS, Extra.NO_TEMPORARY_FILES),
          List.of(Extra.PARTITIONS, Extra.SERIAL_COLUMN),
          List.of(Extra.PARTITIONS, Extra.UNLOGGED),
          List.of(Extra.PARTITIONS, SchemaTrait.Key.REWRITTEN_BY_A_TRIGGER),
          List.of(Extra.PARTITIONS, Reference.NOT_VALIDATED),
          List.of(Extra.DEFERRED_REFERENCE_TO_IT, Extra.UNLOGGED),
          List.of(Extra.DEFERRED_REFERENCE_TO_IT, Uniqueness.DEFERRED),
          List.of(Extra.DEFERRED_REFERENCE_TO_IT, Uniqueness.NOT_UNIQUE),
          List.of(Reference.ITSELF, Uniqueness.DEFERRED),
          List.of(Reference.ITSELF, Uniqueness.NOT_UNIQUE),
          List.of(Reference.ITSELF, Extra.TRIGGER_THAT_DROPS_ROWS));

  static GeneratedSchema of(SchemaTrait... traits) {
    return new GeneratedSchema(List.of(traits));
  }

  static GeneratedSchema random(Random random, int version) {
    List<SchemaTrait> all = SchemaTrait.all();
    while (true) {
      List<SchemaTrait> traits =
          random.ints(7, 0, all.size()).distinct().mapToObj(all::get).toList();
      if (traits.stream().allMatch(trait -> trait.existsIn(version))
          && CLASHES.stream().noneMatch(traits::containsAll)) {
        return new GeneratedSchema(traits);
      }
    }
  }

  SchemaTrait.Key key() {
    return first(SchemaTrait.Key.class, SchemaTrait.Key.INTEGER);
  }

  Uniqueness uniqueness() {
    return first(Uniqueness.class, Uniqueness.PRIMARY_KEY);
  }

  Reference reference() {
    return first(Reference.class, Reference.PLAIN_PARENT);
  }

  Value value() {
    return first(Value.class, Value.SMALLINT);
  }

  Names names() {
    return first(Names.class, Names.ORDINARY);
  }

  Access access() {
    return first(Access.class, Access.SUPERUSER);
  }

  List<Extra> extras() {
    return Stream.of(Extra.values()).filter(traits::contains).toList();
  }

  /** Empties the database, and makes the schema with the rows that {@code fill} inserts. */
  String ddl(String database, String role, String fill) {
    List<SchemaTrait> parts =
        Stream.concat(Stream.of(key(), reference(), value(), access()), extras().stream())
            .map(SchemaTrait.class::cast)
            .toList();
    String script =
        """
        ALTER DATABASE {db} RESET ALL; SET search_path = public; RESET temp_file_limit;
        DROP SCHEMA IF EXISTS public, ahead, sluice_state CASCADE;
        CREATE SCHEMA public; CREATE SCHEMA ahead; CREATE SCHEMA IF NOT EXISTS ext;
        """
            + parts.stream().map(SchemaTrait::before).collect(joining())
            + table()
            + uniqueness().constraint
            + reference().constraint
            + fill
            + "SET CONSTRAINTS ALL IMMEDIATE;"
            + parts.stream().map(SchemaTrait::after).collect(joining())
            + """
            GRANT CREATE ON DATABASE {db} TO {role}; GRANT ALL ON SCHEMA public, ahead, ext TO {role};
            GRANT ALL ON ALL TABLES IN SCHEMA public TO {role};
            GRANT ALL ON ALL SEQUENCES IN SCHEMA public TO {role};
            """;
    return named(script.replace("{db}", database).replace("{role}", role));
  }

  /** Queries for all that a load may change, and all that it must not. */
  String state() {
    return named(
        "SET search_path = pg_catalog, public;"
            + "SELECT ROW({id}, {ref}, {val}, {note})::text FROM {t} ORDER BY 1;"
            + extras().stream().map(extra -> extra.probe + ";").collect(joining())
            + """
            SELECT relname, relkind, relpersistence, relowner, relacl, reloptions, relreplident,
              obj_description(oid, 'pg_class')
            FROM pg_class WHERE relnamespace = 'public'::regnamespace::oid ORDER BY 1;
            SELECT pg_get_indexdef(indexrelid), indisvalid, indisclustered,
              ARRAY(SELECT attstattarget FROM pg_attribute WHERE attrelid = indexrelid ORDER BY attnum)
            FROM pg_index JOIN pg_class c ON c.oid = indrelid
            WHERE relnamespace = 'public'::regnamespace::oid ORDER BY 1;
            SELECT conname, pg_get_constraintdef(oid), convalidated
            FROM pg_constraint WHERE connamespace = 'public'::regnamespace::oid ORDER BY 1, 2;
            SELECT tgfoid::regproc::text, tgenabled FROM pg_trigger ORDER BY 1, 2
            """);
  }

  /** Puts the quoted names in place of {t}, {id}, {ref}, {val} and {note}. */
  String named(String sql) {
    Names names = names();
    return sql.replace("{t}", "public." + quoted(names.table))
        .replace("{id}", quoted(names.id))
        .replace("{ref}", quoted(names.ref))
        .replace("{val}", quoted(names.val))
        .replace("{note}", quoted(names.note));
  }

  /** Quotes a name for SQL, or a field for CSV. */
  static String quoted(String text) {
    return '"' + text.replace("\"", "\"\"") + '"';
  }

  private String table() {
    String id = "{id} " + key().type;
    String ref = "{ref} " + (reference() == Reference.ITSELF ? key().type : reference().type);
    String rest = "{val} " + value().type + ", {note} text NOT NULL";
    String table = "CREATE TABLE {t} (" + String.join(", ", id, ref, rest) + ")";
    if (!traits.contains(Extra.PARTITIONS)) {
      return table + ";";
    }
    return table
        + " PARTITION BY HASH ({id});"
        + "CREATE TABLE even PARTITION OF {t} FOR VALUES WITH (MODULUS 2, REMAINDER 0);"
        + ("CREATE TABLE odd (" + String.join(", ", rest, ref, id) + ");")
        + "ALTER TABLE {t} ATTACH PARTITION odd FOR VALUES WITH (MODULUS 2, REMAINDER 1);";
  }

  private <T extends SchemaTrait> T first(Class<T> kind, T plain) {
    return traits.stream().filter(kind::isInstance).map(kind::cast).findFirst().orElse(plain);
  }
}
