package dev.sluice.internal.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.sluice.internal.base.Failure;
import dev.sluice.internal.base.Message;
import dev.sluice.internal.base.Words;
import dev.sluice.internal.catalog.Rows;
import dev.sluice.internal.catalog.TableInfo;
import dev.sluice.internal.catalog.TableName;
import dev.sluice.internal.db.Builtins;
import dev.sluice.internal.db.Results;
import dev.sluice.internal.db.Session;
import dev.sluice.internal.db.Sql;
import dev.sluice.internal.db.SystemPath;
import dev.sluice.internal.report.Reports;
import dev.sluice.internal.source.Span;
import dev.sluice.report.Counts;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.IntUnaryOperator;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One load's entries in the ledger. The format is described with the DDL. */
public final class Ledger {
  private static final int FORMAT = 2;
  private static final int SPAN_FIELDS = 6;
  private static final String LOGGED = "sluice_state.ledger";
  private static final String UNLOGGED = "sluice_state.unlogged_ledger";
  private static final String READ =
      """
      SELECT * FROM (TABLE sluice_state.ledger UNION ALL TABLE sluice_state.unlogged_ledger) AS entries
      WHERE load = ? OR (target = ? AND inputs && ?::text[]) ORDER BY entry;
      """;

  private final String load;
  private final LoadLock lock;
  private final String target;
  private final List<String> inputs;
  private final InputPlaces places;
  private final String run;
  private final boolean resumable;

  /**
   * A load is known by its table and either its id or its files. One with neither is known only to
   * this run.
   *
   * @param files the identities of the inputs, or none if any input lacks one
   */
  public Ledger(TableName table, @Nullable String loadId, List<String> files, String run) {
    this.target = table.sql();
    this.run = run;
    inputs = loadId == null ? files : List.of();
    places = new InputPlaces(loadId == null ? List.of() : files);
    resumable = loadId != null || !files.isEmpty();
    String key =
        target
            + "\n"
            + (loadId != null ? "id " + loadId : resumable ? String.join("\n", inputs) : run);
    UUID digest = UUID.nameUUIDFromBytes(key.getBytes(UTF_8));
    load = digest.toString();
    lock = new LoadLock(digest.getLeastSignificantBits());
  }

  /**
   * Returns the reason that the ledger cannot tell whether the table still has its rows, or null.
   */
  public static @Nullable String whyUntrackable(TableInfo table) {
    if (table.is(TableInfo.Trait.TEMPORARY)) {
      return "the table is temporary";
    } else if (table.is(TableInfo.Trait.VIEW) || table.is(TableInfo.Trait.FOREIGN)) {
      return "it cannot tell when the rows behind a view or foreign table are lost";
    }
    return table.is(TableInfo.Trait.LOGGED) && table.is(TableInfo.Trait.UNLOGGED)
        ? "only some partitions are unlogged"
        : null;
  }

  /** Returns what tells this load apart from any other. */
  public String key() {
    return load;
  }

  public LoadLock lock() {
    return lock;
  }

  public boolean isResumable() {
    return resumable;
  }

  /** Reads the entries, and changes nothing. */
  public History read(Session session) {
    return SystemPath.select(
        session, READ, this::history, load, target, inputs.toArray(String[]::new));
  }

  /** Reads the entries, and lets the database's owner use a ledger that they could not. */
  public History readAndMend(Session session, Consumer<String> notices) {
    Map.Entry<History, Boolean> found =
        SystemPath.select(
            session,
            READ + LedgerSchema.IS_HIDDEN_FROM_OWNER,
            results -> Map.entry(history(results), results.next(row -> row.getBoolean(1)).get(0)),
            load,
            target,
            inputs.toArray(String[]::new));
    if (found.getValue() && !session.isNested()) {
      LedgerSchema.grantToOwner(session, notices);
    }
    return found.getKey();
  }

  private History history(Results results) throws SQLException {
    record Stored(Entry entry, List<Long> storage, String run, List<String> inputs) {}
    List<Stored> rows =
        results.next(row ->
            new Stored(
                entry(row),
                Rows.longs(row, "storage"),
                row.getString("run"),
                Rows.strings(row, "inputs")));
    if (rows.isEmpty()) {
      return History.NONE;
    }
    Map<String, IntUnaryOperator> placeByRun = new HashMap<>();
    rows.stream()
        .filter(row -> !row.inputs().isEmpty())
        .forEach(row -> placeByRun.computeIfAbsent(row.run(), _ -> places.of(row.inputs())));
    Stored last = rows.get(rows.size() - 1);
    return new History(
        rows.stream()
            .flatMap(row ->
                row.entry().spans().stream()
                    .map(span ->
                        span.movedBy(
                            placeByRun.getOrDefault(row.run(), IntUnaryOperator.identity()))))
            .toList(),
        rows.stream().map(row -> row.entry().counts()).reduce(Counts.NONE, Counts::plus),
        last.entry(),
        last.storage());
  }

  private Entry entry(ResultSet row) throws SQLException {
    if (row.getInt("format") > FORMAT) {
      throw new Failure(
          "The ledger holds this load in format " + row.getInt("format") + ", from a newer Sluice.",
          "Finish it with that version.");
    } else if (!row.getString("load").equals(load)) {
      throw new Failure(
          "Some of these files belong to an unfinished load, of "
              + Words.shortened(String.join(" ", Rows.strings(row, "inputs")), 500)
              + ".",
          Message.of(
              "Finish it by loading exactly those files. Or delete the rows that it loaded, and use --restart."));
    }
    List<Long> s = Rows.longs(row, "spans");
    List<Span> spans = new ArrayList<>();
    for (int at = 0; at < s.size(); at += SPAN_FIELDS) {
      spans.add(
          new Span(
              s.get(at).intValue(),
              s.get(at + 1),
              s.get(at + 2),
              s.get(at + 3),
              s.get(at + 4),
              s.get(at + 5)));
    }
    List<Long> c = Rows.longs(row, "counts");
    return new Entry(
        row.getLong("entry"),
        Entry.Kind.valueOf(row.getString("kind").toUpperCase(Locale.ROOT)),
        spans,
        new Reports.Counts(
            c.get(0),
            c.get(1),
            c.get(2),
            c.get(3),
            c.get(4),
            c.get(5),
            c.get(6),
            c.size() > 7 ? c.get(7) : 0),
        Rows.strings(row, "rejects"));
  }

  /** An unlogged table's entries must vanish in the same crash as its rows. */
  private static String tableFor(TableInfo table) {
    return table.is(TableInfo.Trait.UNLOGGED) ? UNLOGGED : LOGGED;
  }

  /**
   * Adds an entry, or returns false if its number is taken. The insert waits for a commit that is
   * still in flight, which a SELECT would miss.
   */
  public boolean add(Session session, TableInfo table, Entry entry, boolean namesInputs) {
    return insert(session, table, entry, namesInputs ? names() : List.of(), "true");
  }

  private List<String> names() {
    return inputs.isEmpty() ? places.marked() : inputs;
  }

  /** Adds an entry only if it comes right after the newest. */
  public boolean append(Session session, TableInfo table, Entry entry, boolean namesInputs) {
    return insert(
        session,
        table,
        entry,
        namesInputs ? names() : List.of(),
        isNewest(table, entry.number() - 1));
  }

  /** Puts an entry in the place of the newest, only if it comes right after it. */
  public boolean supersede(Session session, TableInfo table, Entry entry) {
    String update =
        Builtins.sql(
            "UPDATE %s SET entry = ?, kind = ?, run = ?, storage = ?, spans = ?, counts = ?, rejects = ?, written = DEFAULT WHERE load {=} '%s' AND entry {=} %s AND %s RETURNING 1",
            tableFor(table),
            load,
            Long.toString(entry.number() - 1),
            isNewest(table, entry.number() - 1));
    return !session.prepared(update, values(table, entry), row -> true).isEmpty();
  }

  private String isNewest(TableInfo table, long number) {
    return Builtins.sql(
        "(SELECT pg_catalog.max(entry) FROM %s WHERE load {=} '%s') {=} %s",
        tableFor(table), load, Long.toString(number));
  }

  private boolean insert(
      Session session, TableInfo table, Entry entry, List<String> named, String condition) {
    String insert =
        "INSERT INTO %s (entry, kind, run, storage, spans, counts, rejects, load, format, target, inputs) SELECT ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ? WHERE %s ON CONFLICT DO NOTHING RETURNING 1"
            .formatted(tableFor(table), condition);
    List<Object> values = new ArrayList<>(values(table, entry));
    values.addAll(List.of(load, FORMAT, target, named.toArray(String[]::new)));
    return !session.prepared(insert, values, row -> true).isEmpty();
  }

  private List<Object> values(TableInfo table, Entry entry) {
    Counts c = entry.counts();
    return List.of(
        entry.number(),
        entry.kind().name().toLowerCase(Locale.ROOT),
        run,
        Stream.concat(Stream.of(table.oid()), table.storage().stream())
            .mapToLong(Long::longValue)
            .toArray(),
        entry.spans().stream()
            .flatMapToLong(s ->
                LongStream.of(
                    s.document(), s.offset(), s.length(), s.lines(), s.rows(), s.checksum()))
            .toArray(),
        new long[] {
          c.loaded(),
          c.rejected(),
          c.filtered(),
          c.blank(),
          c.skipped(),
          c.updated(),
          c.unchanged(),
          c.deleted()
        },
        entry.rejects().toArray(String[]::new));
  }

  /** Says whether this run has committed the entry. */
  public boolean isOurs(Session session, TableInfo table, long number) {
    return SystemPath.holds(
        session,
        "EXISTS (SELECT FROM %s WHERE load = '%s' AND entry = %s AND run = %s)"
            .formatted(tableFor(table), load, Long.toString(number), Sql.literal(run)));
  }

  /** Returns SQL by which the user vouches that the table still holds the committed rows. */
  public String trustStatement(@Nullable TableInfo table) {
    return "UPDATE %s SET storage = '{}' WHERE load = '%s'"
        .formatted(table == null ? LOGGED : tableFor(table), load);
  }

  /**
   * Deletes the load's entries, and with {@code related}, those of other loads of any of its files.
   * This goes with the session's next statement, or its commit.
   */
  public void forget(Session session, boolean related) {
    String files =
        inputs.stream().map(Sql::literal).collect(joining(", ", "ARRAY[", "]::pg_catalog.text[]"));
    for (String ledger : List.of(LOGGED, UNLOGGED)) {
      String others =
          Builtins.sql(
              " OR load {=} ANY (SELECT load FROM %s WHERE target {=} %s AND inputs {&&} %s)",
              ledger, Sql.literal(target), files);
      session.executeWithNext(
          Builtins.sql(
              "DELETE FROM %s WHERE load {=} '%s'%s", ledger, load, related ? others : ""));
    }
  }

  /**
   * Deletes the entries of the load with this key, with the session's next statement or its commit.
   */
  public static void forget(Session session, String key) {
    for (String ledger : List.of(LOGGED, UNLOGGED)) {
      session.executeWithNext(
          Builtins.sql("DELETE FROM %s WHERE load {=} %s", ledger, Sql.literal(key)));
    }
  }

  /** Deletes the load's entries below a number, with the session's next statement or its commit. */
  public void forgetBefore(Session session, long number) {
    for (String ledger : List.of(LOGGED, UNLOGGED)) {
      session.executeWithNext(
          Builtins.sql(
              "DELETE FROM %s WHERE load {=} '%s' AND entry {<} %s", ledger, load, number));
    }
  }
}
