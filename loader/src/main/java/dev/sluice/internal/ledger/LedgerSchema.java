package dev.sluice.internal.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.sluice.internal.base.Failure;
import dev.sluice.internal.base.Message;
import dev.sluice.internal.catalog.TableContext;
import dev.sluice.internal.db.Session;
import dev.sluice.internal.db.SystemPath;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.function.Consumer;

/** The ledger's tables, and who may use them. */
public final class LedgerSchema {
  /** The database's owner must be able to read every table, or their pg_dump fails. */
  static final String IS_HIDDEN_FROM_OWNER =
      """
      SELECT pg_catalog.pg_has_role(c.relowner, 'USAGE') AND NOT pg_catalog.pg_is_in_recovery()
        AND NOT (pg_catalog.has_schema_privilege(d.datdba, c.relnamespace, 'USAGE')
                 AND pg_catalog.has_table_privilege(d.datdba, c.oid, 'SELECT'))
      FROM pg_catalog.pg_class c, pg_catalog.pg_database d
      WHERE c.oid = 'sluice_state.ledger'::pg_catalog.regclass::pg_catalog.oid AND d.datname = pg_catalog.current_database()
      """;

  private static final String SCRIPT_WITH_GRANTS =
      "the SQL that \"sluice ledger --grant ROLE\" prints";

  private LedgerSchema() {}

  /** Makes sure that the ledger can be written, and says whether that took creating it. */
  public static boolean require(Session session, TableContext context, Consumer<String> notices) {
    if (context.has(TableContext.Fact.LEDGER_USABLE)) {
      return false;
    } else if (context.has(TableContext.Fact.LEDGER_EXISTS)
        || !context.has(TableContext.Fact.MAY_CREATE_SCHEMA)) {
      throw new Failure(
          Message.of(
              "--commit batch, --load-id and --new-files need the ledger, sluice_state.ledger, which this role may not use or create."),
          "Have the database's owner run " + SCRIPT_WITH_GRANTS + ".");
    } else if (context.has(TableContext.Fact.PUBLISHES_ALL_TABLES)) {
      throw new Failure(
          "A publication of all tables would pick up the ledger, and stop subscribers that lack it.",
          "Run the SQL that \"sluice ledger\" prints on the subscribers, and then here.");
    }
    runAlone(session, script());
    session.commitUnlessNested();
    notices.accept(
        "Created the schema sluice_state, whose ledger lets a load that is cut short be finished.");
    return true;
  }

  /** Says whether the ledger has a history of files, and throws if the role may not use it. */
  public static boolean hasFiles(Session session) {
    List<Boolean> usable =
        SystemPath.query(
            session,
            """
            SELECT has_schema_privilege(relnamespace, 'USAGE') AND has_table_privilege(c.oid, 'SELECT') AND has_table_privilege(c.oid, 'INSERT')
              AND has_table_privilege(c.oid, 'UPDATE') AND has_table_privilege(c.oid, 'DELETE')
            FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
            WHERE nspname = 'sluice_state' AND relname IN ('files', 'unlogged_files')
            """,
            row -> row.getBoolean(1));
    if (usable.contains(false)) {
      throw new Failure(
          Message.of("--new-files needs the tables of sluice_state, which this role may not use."),
          "Have their owner run " + SCRIPT_WITH_GRANTS + ".");
    }
    return !usable.isEmpty();
  }

  /** Adds the history of files to a ledger that was made without one. */
  public static void addFiles(Session session, TableContext context, Consumer<String> notices) {
    // Even with IF NOT EXISTS, making a schema takes a right that adding tables does not.
    String tables =
        script().lines().filter(line -> !line.startsWith("CREATE SCHEMA")).collect(joining("\n"));
    boolean published = context.has(TableContext.Fact.PUBLISHES_ALL_TABLES);
    if (published
        || session.attempt(error -> error.is("42501"), () -> runAlone(session, tables)) != null) {
      throw new Failure(
          Message.of(
              "--new-files needs the table sluice_state.files, which this older ledger lacks."),
          "Have its owner run "
              + SCRIPT_WITH_GRANTS
              + (published ? ", on the subscribers first." : "."));
    }
    session.commitUnlessNested();
    notices.accept("Added the history of loaded files to the schema sluice_state.");
  }

  /** Runs the grants of the script on a ledger that was made without them. */
  static void grantToOwner(Session session, Consumer<String> notices) {
    String grants = script().lines().filter(line -> line.startsWith("GRANT")).collect(joining(" "));
    if (session.attempt(error -> !error.isConnectionLoss(), () -> runAlone(session, grants))
        == null) {
      session.commitUnlessNested();
      notices.accept(
          "Let the database's owner use the schema sluice_state, which their pg_dump must read.");
    }
  }

  private static void runAlone(Session session, String sql) {
    session.execute(
        "SELECT pg_catalog.pg_advisory_xact_lock(pg_catalog.hashtext('sluice_state.ledger'), 0); "
            + sql);
  }

  public static String script() {
    try (InputStream ddl =
        requireNonNull(Ledger.class.getResourceAsStream("/dev/sluice/ledger.sql"))) {
      return new String(ddl.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
