package dev.sluice;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Stream;

/**
 * One way in which a generated schema differs from the plain one. The table is {t}, with the
 * columns {id} (its key), {ref}, {val} and {note}; {role} loads it, and {db} is the database.
 */
sealed interface SchemaTrait {
  /** SQL to run before the table is made. */
  default String before() {
    return "";
  }

  /** SQL to run once the table has its old rows. */
  default String after() {
    return "";
  }

  default boolean existsIn(int version) {
    return true;
  }

  /** The flaw that this trait has most to say about. */
  Scenario.Flaw flaw();

  static List<SchemaTrait> all() {
    List<SchemaTrait> all = new ArrayList<>();
    Stream.of(
            Key.values(),
            Uniqueness.values(),
            Reference.values(),
            Value.values(),
            Names.values(),
            Access.values(),
            Extra.values())
        .forEach(kind -> all.addAll(List.of(kind)));
    return all;
  }

  String CITEXT = "CREATE EXTENSION IF NOT EXISTS citext SCHEMA ext;";
  String CASE_BLIND =
      "CREATE COLLATION IF NOT EXISTS blind (provider = icu, locale = 'und-u-ks-level2', deterministic = false);";

  /** The key's type, with two spellings that its index takes for the same key. */
  @SuppressWarnings("ImmutableEnumChecker") // The functions hold no state.
  enum Key implements SchemaTrait {
    INTEGER("int", "", "%d", "%d"),
    PADDED_INTEGER("bigint", "", "%d", "+0%d"),
    TEXT("text", "", "k%d", "k%d"),
    VARCHAR("varchar(4)", "", "k%03d", "k%03d  "),
    CHAR("char(8)", "", "k%d", "k%d "),
    UUID("uuid", "", "abcdef00-0000-0000-0000-%012d", "ABCDEF00000000000000%012d"),
    NUMERIC("numeric", "", "%d", "%d.00"),
    ROUNDED("numeric(6,1)", "", "%d", "%d.04"),
    DOUBLE("float8", "", "%d", "%de0"),
    INSTANT("timestamptz", "", "2%03d-01-01 12:00:00+00", "2%03d-01-01 14:00:00+02"),
    WHOLE_SECONDS("timestamp(0)", "", "2%03d-01-01 12:00:00", "2%03d-01-01 12:00:00.2"),
    INTERVAL("interval", "", "1 mon %d days", "%d days 720 hours"),
    DOMAIN("code", "CREATE DOMAIN code AS text CHECK (VALUE <> '');", "k%d", "k%d"),
    CITEXT_OFF_THE_PATH("ext.citext", CITEXT, "k%d", "K%d"),
    CASE_BLIND_TEXT("text COLLATE blind", CASE_BLIND, "k%d", "K%d"),
    /** Only the trigger makes the spellings one key. */
    REWRITTEN_BY_A_TRIGGER("text", "", "k%d", "K%d") {
      @Override
      public String after() {
        return trigger("fold", "BEFORE INSERT", "NEW.{id} := lower(NEW.{id}); RETURN NEW");
      }
    };

    final String type;
    final IntFunction<String> spelling;
    final IntFunction<String> otherSpelling;
    private final String before;

    Key(String type, String before, String spelling, String otherSpelling) {
      this.type = type;
      this.before = before;
      this.spelling = spelling::formatted;
      this.otherSpelling = otherSpelling::formatted;
    }

    @Override
    public String before() {
      return before;
    }

    @Override
    public Scenario.Flaw flaw() {
      return Scenario.Flaw.REPEATED_KEY;
    }
  }

  /** What makes the key unique. */
  enum Uniqueness implements SchemaTrait {
    PRIMARY_KEY("ALTER TABLE {t} ADD PRIMARY KEY ({id});"),
    /** The input has rows without a key. */
    NULLABLE("ALTER TABLE {t} ADD UNIQUE ({id});"),
    NULLS_NOT_DISTINCT("ALTER TABLE {t} ADD UNIQUE NULLS NOT DISTINCT ({id});"),
    COVERING_INDEX("CREATE UNIQUE INDEX ON {t} ({id} DESC) INCLUDE ({note});"),
    DEFERRED("ALTER TABLE {t} ADD PRIMARY KEY ({id}) DEFERRABLE INITIALLY DEFERRED;"),
    NOT_UNIQUE("");

    final String constraint;

    Uniqueness(String constraint) {
      this.constraint = constraint;
    }

    /** Says whether ON CONFLICT can use it. */
    boolean isArbiter() {
      return this != DEFERRED && this != NOT_UNIQUE;
    }

    @Override
    public Scenario.Flaw flaw() {
      return this == NOT_UNIQUE ? Scenario.Flaw.BAD_VALUE : Scenario.Flaw.REPEATED_KEY;
    }
  }

  /** The foreign key, with a value that has a parent and one that only nearly has. */
  enum Reference implements SchemaTrait {
    NO_PARENT("int", "", "", "1", "2"),
    PLAIN_PARENT("int", parent("int", "1"), "1", "2"),
    NARROWER_PARENT("bigint", parent("smallint", "1"), "1", "65537"),
    NUMERIC_PARENT("numeric", parent("numeric", "1.0"), "1.000", "1.001"),
    CHAR_TO_VARCHAR("char(2)", parent("varchar(5)", "'fr'), ('de '"), "fr", "de"),
    VARCHAR_TO_CHAR("varchar(5)", parent("char(2)", "'fr'"), "fr ", "de"),
    CITEXT_PARENT("ext.citext", CITEXT + parent("ext.citext", "'fr'"), "FR", "de"),
    TWO_COLLATIONS("text COLLATE \"C\"", parent("text COLLATE \"POSIX\"", "'fr'"), "fr", "FR"),
    CASE_BLIND_BOTH(
        "text COLLATE blind", CASE_BLIND + parent("text COLLATE blind", "'fr'"), "FR", "de"),
    CASE_BLIND_CHILD("text COLLATE blind", CASE_BLIND + parent("text", "'fr'"), "fr", "FR") {
      @Override
      public boolean existsIn(int version) {
        return version < 18;
      }
    },
    PARENT_NAMED_CHILD(
        "int",
        "CREATE TABLE child (k int PRIMARY KEY); INSERT INTO child VALUES (1);",
        "({ref}) REFERENCES child",
        "1",
        "2"),
    PARTITIONED_PARENT(
        "int",
        """
        CREATE TABLE p (k int PRIMARY KEY) PARTITION BY LIST (k);
        CREATE TABLE p1 PARTITION OF p DEFAULT; INSERT INTO p VALUES (1);
        """,
        "1",
        "2"),
    PARENT_WITH_AN_HEIR(
        "int",
        parent("int", "1") + "CREATE TABLE heir () INHERITS (p); INSERT INTO heir VALUES (2);",
        "1",
        "2"),
    PARENT_THAT_HIDES_ITS_ROWS(
        "int", parent("int", "1") + "ALTER TABLE p ENABLE ROW LEVEL SECURITY;", "1", "2"),
    CHECKED_AT_COMMIT(
        "int", parent("int", "1"), "({ref}) REFERENCES p DEFERRABLE INITIALLY DEFERRED", "1", "2"),
    NOT_VALIDATED("int", parent("int", "1"), "({ref}) REFERENCES p NOT VALID", "1", "2"),
    /** A NULL beside a value is the orphan. */
    MATCH_FULL(
        "int, region int DEFAULT 7",
        "CREATE TABLE p (k int, r int, PRIMARY KEY (k, r)); INSERT INTO p VALUES (1, 7);",
        "({ref}, region) REFERENCES p MATCH FULL",
        "1",
        null),
    TEMPORAL(
        "int4range, room int DEFAULT 7",
        """
        CREATE EXTENSION IF NOT EXISTS btree_gist SCHEMA ext;
        CREATE TABLE p (room int, k int4range, PRIMARY KEY (room, k WITHOUT OVERLAPS));
        INSERT INTO p VALUES (7, '[1,10)');
        """,
        "(room, PERIOD {ref}) REFERENCES p (room, PERIOD k)",
        "[2,5)",
        "[8,20)") {
      @Override
      public boolean existsIn(int version) {
        return version >= 18;
      }
    },
    /** Rows refer to earlier and to later ones. The column has the key's type. */
    ITSELF("", "", "({ref}) REFERENCES {t} ({id})", "", "");

    final String type;
    final String constraint;
    final String found;
    final String orphan;
    private final String before;

    Reference(String type, String before, String found, String orphan) {
      this(type, before, "({ref}) REFERENCES p", found, orphan);
    }

    Reference(String type, String before, String target, String found, String orphan) {
      this.type = type;
      this.before = before;
      this.constraint = target.isEmpty() ? "" : "ALTER TABLE {t} ADD FOREIGN KEY " + target + ";";
      this.found = found;
      this.orphan = orphan;
    }

    private static String parent(String type, String values) {
      return "CREATE TABLE p (k " + type + " PRIMARY KEY); INSERT INTO p VALUES (" + values + ");";
    }

    @Override
    public String before() {
      return before;
    }

    @Override
    public Scenario.Flaw flaw() {
      return this == NO_PARENT ? Scenario.Flaw.MISSING_NOTE : Scenario.Flaw.ORPHAN;
    }
  }

  /** The type of the column {val}, with a good and a bad spelling. */
  @SuppressWarnings("ImmutableEnumChecker") // The functions hold no state.
  enum Value implements SchemaTrait {
    SMALLINT("smallint", "", "%d", "32768"),
    MONEY_LIKE("numeric(5,2)", "", "%d.005", "1000"),
    REAL("real", "", "%d.1234567891", "1e39"),
    SHORT_TEXT("varchar(5)", "", "é\\%d", "longer"),
    BITS("bit(3)", "", "101", "1010"),
    JSON("json", "", "{\"n\":  %d}", "{n}"),
    JSONB("jsonb", "", "{\"n\": %d.0, \"n\": [null]}", "\"\\u0000\""),
    ARRAY("varchar(3)[]", "", "{%d,NULL,\"a b\"}", "{longer}"),
    POINT("point", "", "(%d,0.1)", "(1)"),
    ENUM("mood", "CREATE TYPE mood AS ENUM ('ok');", "ok", "OK"),
    COMPOSITE("pair", "CREATE TYPE pair AS (a int, b text);", "(%d,)", "(x,)"),
    REQUIRED_DOMAIN("tally", "CREATE DOMAIN tally int NOT NULL CHECK (VALUE > 0);", "%d", "0"),
    LTREE("ext.ltree", "CREATE EXTENSION IF NOT EXISTS ltree SCHEMA ext;", "a.b%d", "a..b");

    final String type;
    final IntFunction<String> good;
    final String bad;
    private final String before;

    Value(String type, String before, String good, String bad) {
      this.type = type;
      this.before = before;
      this.good = good::formatted;
      this.bad = bad;
    }

    @Override
    public String before() {
      return before;
    }

    @Override
    public Scenario.Flaw flaw() {
      return Scenario.Flaw.BAD_VALUE;
    }
  }

  /** The names of the table and its four columns. */
  enum Names implements SchemaTrait {
    ORDINARY("t", "id", "ref", "val", "note"),
    KEYWORDS("table", "order", "select", "user", "end"),
    LIKE_ALIASES("parent", "child", "excluded", "t", "s"),
    LIKE_VARIABLES("stage", "found", "sqlstate", "line", "sqlerrm"),
    PUNCTUATED("It's \"my\" table?", "a:b ?", "100%s", "$$ {x} \\", "naïve; --"),
    LONGEST("t".repeat(63), "i".repeat(63), "r".repeat(63), "v".repeat(63), "n".repeat(63));

    final String table;
    final String id;
    final String ref;
    final String val;
    final String note;

    Names(String table, String id, String ref, String val, String note) {
      this.table = table;
      this.id = id;
      this.ref = ref;
      this.val = val;
      this.note = note;
    }

    @Override
    public Scenario.Flaw flaw() {
      return Scenario.Flaw.REPEATED_KEY;
    }
  }

  /** Who loads. */
  enum Access implements SchemaTrait {
    SUPERUSER(""),
    OWNER("ALTER TABLE {t} OWNER TO {role};"),
    GRANTEE(""),
    UNDER_A_POLICY(
        """
        ALTER TABLE {t} ENABLE ROW LEVEL SECURITY;
        CREATE POLICY own ON {t} USING (true) WITH CHECK ({note} <> 'refused');
        """),
    OWNER_UNDER_A_POLICY(
        OWNER.after + UNDER_A_POLICY.after + "ALTER TABLE {t} FORCE ROW LEVEL SECURITY;");

    private final String after;

    Access(String after) {
      this.after = after;
    }

    boolean hasPolicy() {
      return this == UNDER_A_POLICY || this == OWNER_UNDER_A_POLICY;
    }

    @Override
    public String after() {
      return after;
    }

    @Override
    public Scenario.Flaw flaw() {
      return hasPolicy() ? Scenario.Flaw.REFUSED_NOTE : Scenario.Flaw.REPEATED_KEY;
    }
  }

  /** What else there is, on the table or around it. Any number of these go together. */
  enum Extra implements SchemaTrait {
    CHECK("ALTER TABLE {t} ADD CHECK ({note} <> 'refused');", Scenario.Flaw.REFUSED_NOTE),
    SECOND_UNIQUE_KEY("ALTER TABLE {t} ADD UNIQUE ({note});", Scenario.Flaw.REPEATED_NOTE),
    PARTIAL_UNIQUE_INDEX(
        "CREATE UNIQUE INDEX ON {t} (upper({note})) WHERE {note} <> '';",
        Scenario.Flaw.REPEATED_NOTE),
    EXCLUSION("ALTER TABLE {t} ADD EXCLUDE ({note} WITH =);", Scenario.Flaw.REPEATED_NOTE),
    INDEX_WITH_PROPERTIES(
        """
        CREATE INDEX fine ON {t} (lower({note}) text_pattern_ops) WITH (fillfactor = 70);
        COMMENT ON INDEX fine IS 'it''s \\ kept'; ALTER INDEX fine ALTER COLUMN 1 SET STATISTICS 7;
        ALTER TABLE {t} CLUSTER ON fine;
        """),
    INDEX_THAT_NEEDS_THE_SEARCH_PATH(
        """
        CREATE FUNCTION head(text) RETURNS text IMMUTABLE LANGUAGE sql RETURN $1;
        CREATE FUNCTION sort_key(text) RETURNS text IMMUTABLE LANGUAGE sql RETURN $1;
        CREATE INDEX ON {t} (sort_key({note}));
        CREATE OR REPLACE FUNCTION sort_key(text) RETURNS text IMMUTABLE LANGUAGE plpgsql
          AS 'BEGIN RETURN head($1); END';
        """),
    /** A parallel index build writes temporary files however few the rows. */
    NO_TEMPORARY_FILES(
        """
        CREATE INDEX ON {t} ({note}); ALTER TABLE {t} SET (parallel_workers = 2);
        ALTER DATABASE {db} SET temp_file_limit = 0;
        """),
    DEFERRED_REFERENCE_TO_IT(
        """
        ALTER TABLE {t} ADD UNIQUE ({note}, {id}); CREATE TABLE below AS SELECT {id} FROM {t} LIMIT 0;
        ALTER TABLE below ADD FOREIGN KEY ({id}) REFERENCES {t} ({id}) DEFERRABLE INITIALLY DEFERRED;
        """),
    SERIAL_COLUMN(
        "ALTER TABLE {t} ADD seq bigint GENERATED ALWAYS AS IDENTITY;",
        "SELECT {note} FROM {t} WHERE {note} NOT LIKE 'old%' ORDER BY seq"),
    GENERATED_AND_DROPPED_COLUMNS(
        """
        ALTER TABLE {t} ADD gone int, ADD size int GENERATED ALWAYS AS (length({note})) STORED;
        ALTER TABLE {t} DROP gone;
        """,
        "SELECT {note}, size FROM {t} ORDER BY 1"),
    DEFAULT_THAT_FIRES_A_TRIGGER(
        """
        CREATE TABLE tickets (stamped bool DEFAULT false);
        CREATE FUNCTION stamp() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN NEW.stamped := true; RETURN NEW; END';
        CREATE TRIGGER stamp BEFORE INSERT ON tickets FOR EACH ROW EXECUTE FUNCTION stamp();
        CREATE FUNCTION ticket() RETURNS bool LANGUAGE sql AS 'INSERT INTO public.tickets DEFAULT VALUES RETURNING stamped';
        ALTER TABLE {t} ADD stamped bool; ALTER TABLE {t} ALTER stamped SET DEFAULT ticket();
        """,
        "SELECT {note}, stamped FROM {t} ORDER BY 1; SELECT DISTINCT stamped FROM tickets"),
    AUDIT_TRIGGER(
        "CREATE TABLE audit (seq serial, what text, note text);"
            + trigger(
                "audit",
                "AFTER INSERT OR UPDATE",
                "INSERT INTO public.audit (what, note) VALUES (TG_OP, NEW.{note}); RETURN NULL"),
        // MERGE, unlike ON CONFLICT, promises no order between its inserts and its updates.
        "SELECT what, note FROM audit ORDER BY what, seq"),
    TRIGGER_WITH_A_TRANSITION_TABLE(
        """
        CREATE TABLE arrivals (note text);
        CREATE FUNCTION arrive() RETURNS trigger LANGUAGE plpgsql
          AS $body$BEGIN INSERT INTO public.arrivals SELECT fresh.{note} FROM fresh; RETURN NULL; END$body$;
        CREATE TRIGGER arrive AFTER INSERT ON {t} REFERENCING NEW TABLE AS fresh EXECUTE FUNCTION arrive();
        """,
        "SELECT note FROM arrivals ORDER BY 1"),
    TRIGGER_THAT_DROPS_ROWS(
        trigger(
            "sift",
            "BEFORE INSERT",
            "RETURN CASE WHEN textlike(NEW.{note}, '%3') THEN NULL ELSE NEW END")),
    TRIGGER_THAT_CHANGES_ROWS(
        trigger("shout", "BEFORE INSERT", "NEW.{note} := textcat(NEW.{note}, '!'); RETURN NEW")),
    TRIGGER_WITH_ITS_OWN_ERROR_CODE(
        trigger(
            "refuse",
            "BEFORE INSERT",
            "IF texteq(NEW.{note}, 'refused') THEN RAISE SQLSTATE 'AB123'; END IF; RETURN NEW"),
        Scenario.Flaw.REFUSED_NOTE),
    UNLOGGED("ALTER TABLE {t} SET UNLOGGED;"),
    /** The second partition has its columns in another order. */
    PARTITIONS("", "SELECT tableoid::regclass::text, {note} FROM {t} ORDER BY 2, 1"),
    /** Anyone who may create objects can add a closer match than pg_catalog's. */
    OVERLOADS_ON_THE_SEARCH_PATH(
        trap("public", "format", "text, regclass", "text")
            + trap("public", "format", "text, name", "text")
            + trap("public", "format", "text, name, name", "text")
            + trap("public", "format", "text, regclass, name", "text")
            + trap("public", "unnest", "smallint[]", "SETOF smallint")
            + trap("public", "unnest", "int[]", "SETOF int")
            + trap("public", "unnest", "text[]", "SETOF text")
            + trap("public", "quote_ident", "name", "text")
            + trap("public", "cardinality", "smallint[]", "int")
            + equality("public", "varchar", "varchar")
            + equality("public", "oid", "regclass")
            + equality("public", "oid", "int")),
    SCHEMA_AHEAD_OF_THE_CATALOG(
        "CREATE TABLE ahead.p (k int); CREATE TABLE ahead.pg_index (); CREATE TABLE ahead.pg_class ();"
            + trap("ahead", "current_setting", "text", "text")
            + equality("ahead", "int", "int")
            + equality("ahead", "text", "text")
            + "ALTER DATABASE {db} SET search_path = ahead, pg_catalog, public;");

    /** A query for side effects that the table's four columns do not show. */
    final String probe;

    private final String after;
    private final Scenario.Flaw flaw;

    Extra(String after) {
      this(after, "");
    }

    Extra(String after, String probe) {
      this(after, probe, Scenario.Flaw.REPEATED_KEY);
    }

    Extra(String after, Scenario.Flaw flaw) {
      this(after, "", flaw);
    }

    Extra(String after, String probe, Scenario.Flaw flaw) {
      this.after = after;
      this.probe = probe;
      this.flaw = flaw;
    }

    @Override
    public String after() {
      return after;
    }

    @Override
    public Scenario.Flaw flaw() {
      return flaw;
    }
  }

  private static String trigger(String name, String when, String body) {
    return """
    CREATE FUNCTION %1$s() RETURNS trigger LANGUAGE plpgsql AS $body$BEGIN %3$s; END$body$;
    CREATE TRIGGER %1$s %2$s ON {t} FOR EACH ROW EXECUTE FUNCTION %1$s();
    """
        .formatted(name, when, body);
  }

  private static String trap(String schema, String name, String arguments, String result) {
    return "CREATE FUNCTION %1$s.%2$s(%3$s) RETURNS %4$s LANGUAGE plpgsql AS $$BEGIN RAISE 'called %1$s.%2$s(%3$s)'; END$$;"
        .formatted(schema, name, arguments, result);
  }

  private static String equality(String schema, String left, String right) {
    return trap(schema, "equal", left + ", " + right, "bool")
        + "CREATE OPERATOR %1$s.= (function = %1$s.equal, leftarg = %2$s, rightarg = %3$s);"
            .formatted(schema, left, right);
  }
}
