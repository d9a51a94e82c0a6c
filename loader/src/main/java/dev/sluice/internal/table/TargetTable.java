package dev.sluice.internal.table;

import static java.util.stream.Collectors.joining;

import dev.sluice.internal.base.Failure;
import dev.sluice.internal.base.Message;
import dev.sluice.internal.catalog.Catalog;
import dev.sluice.internal.catalog.Constraint;
import dev.sluice.internal.catalog.TableContext;
import dev.sluice.internal.catalog.TableInfo;
import dev.sluice.internal.catalog.TableInfo.Trait;
import dev.sluice.internal.catalog.TableName;
import dev.sluice.internal.catalog.TimeSettings;
import dev.sluice.internal.db.Backoff;
import dev.sluice.internal.db.Session;
import dev.sluice.internal.db.Sql;
import dev.sluice.internal.mapping.ColumnMatcher;
import dev.sluice.internal.mapping.TableSettings;
import dev.sluice.internal.mapping.Transform;
import dev.sluice.options.Mode;
import dev.sluice.report.Counts;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The table of one transaction, locked and described.
 *
 * @param name its name once the load is committed
 * @param settings the user's, with what --create adds to them
 * @param ddl the statement that made it, or null
 */
public record TargetTable(
    TableName name,
    TableContext context,
    TableInfo info,
    TableSettings settings,
    @Nullable String ddl) {
  /** Takes the lock that COPY takes. */
  public static TargetTable open(Session session, TableContext context, TableSettings settings) {
    TableInfo info =
        settings.companions.info(() ->
            Catalog.lockAndRead(
                session, context, Message.of("Use --create to make it from the input.")));
    return of(context, info, settings);
  }

  /** Takes a table that is already locked and described. */
  public static TargetTable of(TableContext context, TableInfo info, TableSettings settings) {
    return new TargetTable(context.name(), context, info, settings, null).checked();
  }

  /** Two loads that each held the weaker lock could never both replace. */
  public static TargetTable openToReplace(
      Session session,
      TableContext context,
      TableSettings settings,
      Backoff patience,
      Consumer<String> notices) {
    if (context.has(TableContext.Fact.TABLE_LOCKABLE)) {
      Locks.requireExclusive(session, List.of(context.name().sql()), patience, notices);
    }
    return open(session, context, settings);
  }

  /**
   * With {@code hidden}, the table is committed under another name, for other connections to see.
   */
  public static TargetTable create(
      Session session, TableContext context, TableSettings given, NewTable design, boolean hidden) {
    TableSettings settings = given.clone();
    settings.map = design.map();
    TableName name = hidden ? Scratch.newName(context.name().schema()) : context.name();
    session.execute(design.ddl(name, settings.key));
    if (hidden) {
      Scratch.publish(session, name, session.preamble());
    }
    TableContext created = context.withName(name);
    return new TargetTable(
            context.name(),
            created,
            Catalog.read(session, created),
            settings,
            design.ddl(context.name(), settings.key))
        .checked();
  }

  /** Adds columns. That takes the table from every other session until the transaction ends. */
  public TargetTable widened(
      Session session, NewTable more, Backoff patience, Consumer<String> notices) {
    String alter =
        more.types().entrySet().stream()
            .map(column -> "\n  ADD COLUMN " + Sql.name(column.getKey()) + " " + column.getValue())
            .collect(joining(",", "ALTER TABLE " + name.sql(), ""));
    if (!info.is(Trait.OWNED) || !isOrdinary()) {
      throw new Failure(
          "The input has fields for new columns (%s), which only the owner of an ordinary table can add."
              .formatted(String.join(", ", more.types().keySet())),
          Message.of("Have them added, or use --extra-fields ignore."));
    }
    Locks.requireExclusive(session, List.of(name.sql()), patience, notices);
    session.execute(alter);
    TableSettings mapped = settings.clone();
    mapped.map = more.map();
    return new TargetTable(name, context, Catalog.read(session, context), mapped, alter);
  }

  public TargetTable with(TableSettings other) {
    return new TargetTable(name, context, info, other, ddl);
  }

  private TargetTable checked() {
    if (settings.mode.usesKey() && !canStage()) {
      throw new Failure(
          Message.of(
              "This --mode needs an ordinary table without rules, and the right to create temporary tables."),
          "");
    } else if (settings.mode == Mode.REPLACE && !isOrdinary()) {
      throw new Failure(name + " is not an ordinary table, so it cannot be replaced.", "");
    } else if (settings.mode == Mode.SYNC && info.is(Trait.ROW_SECURITY)) {
      throw new Failure(
          name
              + " cannot be made equal to the input, because row security may hide rows from this role.",
          Message.of("Use a role that bypasses it, or --mode upsert."));
    }
    return this;
  }

  private boolean isOrdinary() {
    return info.is(Trait.PLAIN) || info.is(Trait.PARTITIONED);
  }

  public boolean canStage() {
    return context.has(TableContext.Fact.MAY_USE_TEMP) && isOrdinary() && !info.is(Trait.RULES);
  }

  public boolean replaces() {
    return settings.mode == Mode.REPLACE;
  }

  public boolean isHidden() {
    return !info.name().equals(name);
  }

  /** Gives a hidden table its name. No other transaction may hold a lock on it. */
  public void reveal(Session session) {
    session.execute(
        "ALTER TABLE %s RENAME TO %s; COMMENT ON TABLE %s IS NULL"
            .formatted(info.sql(), Sql.name(name.table()), name.sql()));
  }

  /** Returns the index by which rows are matched, or null if the mode matches none. */
  public @Nullable Constraint key() {
    if (!settings.mode.usesKey()) {
      return null;
    }
    var matcher = new ColumnMatcher(info, settings, false);
    List<String> wanted =
        settings.key.stream().map(part -> matcher.named(part, Message.of("--key")).name()).toList();
    return info.constraints().stream()
        .filter(Constraint::isPlainKey)
        .filter(index ->
            wanted.isEmpty()
                ? index.kind() == Constraint.Kind.PRIMARY_KEY
                : Set.copyOf(wanted).equals(Set.copyOf(index.columns())))
        .findFirst()
        .orElseThrow(() ->
            wanted.isEmpty()
                ? new Failure(
                    name + " has no primary key to match rows by.",
                    Message.of("Name a unique key with --key."))
                : new Failure(
                    name + " has no unique index on exactly (" + String.join(", ", wanted) + ").",
                    Message.of("Create one, or name another --key.")));
  }

  /** Refuses an input that gives these columns, if it lacks the key. */
  public static void requireKey(@Nullable Constraint key, String input, Set<String> columns) {
    if (key != null && !columns.containsAll(key.columns())) {
      throw new Failure(
          input
              + " lacks the key ("
              + String.join(", ", key.columns())
              + ") by which rows are matched.",
          Message.of("Name another with --key."));
    }
  }

  /** Stops a load that would store something by a guess at the time zone. */
  public void requireZone(
      Session session, TimeSettings time, Set<String> provided, Transform transform) {
    List<String> filters = Stream.ofNullable(transform.filter()).toList();
    time.requireKnownFor(
        session, info, provided, transform.assignments(), filters, settings.mode.updates());
  }

  /** Empties the table if the load replaces it. */
  public void beforeRows(Session session) {
    if (replaces()) {
      Replacement.empty(session, List.of(info));
    }
  }

  /** Refuses to leave the table with no rows. */
  public void requireRows(Counts counts) {
    if (settings.mode.removesRows()) {
      Replacement.requireRows(name, counts);
    }
  }

  /** Says whether the committed rows call for new statistics. */
  public boolean needsAnalyze(Counts counts) {
    return Statistics.needsAnalyze(info, counts, replaces());
  }

  public void analyze(Session session) {
    Statistics.analyze(session, info.renamed(name));
  }
}
