package dev.sluice.internal.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.sluice.internal.base.Failure;
import dev.sluice.internal.base.Words;
import dev.sluice.internal.catalog.Rows;
import dev.sluice.internal.catalog.TableInfo;
import dev.sluice.internal.catalog.TableName;
import dev.sluice.internal.db.Backend;
import dev.sluice.internal.db.Backoff;
import dev.sluice.internal.db.Session;
import dev.sluice.internal.db.Sql;
import dev.sluice.internal.format.Document;
import dev.sluice.internal.format.Span;
import dev.sluice.report.Counts;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One load's entries in the ledger. The format is described with the DDL. */
public final class Ledger {
  private static final int FORMAT = 1;
  private static final int SPAN_FIELDS = 6;
  private static final String LOGGED = "sluice_state.ledger";
  private static final String UNLOGGED = "sluice_state.unlogged_ledger";
  private static final Duration DYING_SESSIONS = Duration.ofSeconds(3);
  private static final String READ =
      """
      SELECT * FROM (TABLE sluice_state.ledger UNION ALL TABLE sluice_state.unlogged_ledger) AS entries
      WHERE load = ? OR (target = ? AND inputs && ?::text[]) ORDER BY entry
      """;

  private final String load;
  private final long lockKey;
  private final String target;
  private final List<String> inputs;
  private final String run;
  private final boolean resumable;

  /**
   * A load is known by its table and either its id or its files. A stream with no id is known only
   * to this run.
   */
  public Ledger(TableName table, @Nullable String loadId, List<Document> documents, String run) {
    this.target = table.sql();
    this.run = run;
    List<String> identities =
        documents.stream().map(Document::identity).filter(Objects::nonNull).toList();
    boolean named = identities.size() == documents.size();
    inputs = loadId == null && named ? identities : List.of();
    resumable = loadId != null || named;
    String key =
        target + "\n" + (loadId != null ? "id " + loadId : named ? String.join("\n", inputs) : run);
    UUID digest = UUID.nameUUIDFromBytes(key.getBytes(UTF_8));
    load = digest.toString();
    lockKey = digest.getLeastSignificantBits();
  }

  /** Returns what tells this load apart from any other. */
  public String key() {
    return load;
  }

  public boolean isResumable() {
    return resumable;
  }

  /** Creates the ledger, unless another load has just done so. */
  public static void create(Session session) {
    try (InputStream ddl =
        requireNonNull(Ledger.class.getResourceAsStream("/dev/sluice/ledger.sql"))) {
      session.execute(
          "SELECT pg_advisory_xact_lock(hashtext('sluice_state.ledger'), 0); "
              + new String(ddl.readAllBytes(), UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns SQL with which each of the load's transactions shows that the load is running. */
  public String presence() {
    return "SELECT pg_advisory_xact_lock_shared(" + lockKey + ")";
  }

  /**
   * Makes sure that no other session is at work on this load. A killed run's may linger briefly.
   */
  public void claim(Session session, Runnable checkpoint) {
    var backoff = new Backoff(DYING_SESSIONS, checkpoint);
    String alone =
        "SAVEPOINT sluice; SELECT pg_try_advisory_xact_lock(%1$s); ROLLBACK TO sluice; RELEASE sluice"
            .formatted(Long.toString(lockKey));
    session.setPreamble(presence());
    String present =
        "DO " + Sql.literal("BEGIN PERFORM pg_advisory_xact_lock_shared(" + lockKey + "); END");
    while (!session.query(present + "; " + alone, row -> row.getBoolean(1)).get(0)) {
      if (!backoff.pause()) {
        throw runningElsewhere(session);
      }
    }
  }

  private Failure runningElsewhere(Session session) {
    String where =
        session.text(
            "SELECT ', in ' || string_agg(DISTINCT %s, ' and ') FROM pg_locks l JOIN pg_stat_activity b USING (pid)"
                    .formatted(Backend.DESCRIPTION)
                + " WHERE locktype = 'advisory' AND pid <> pg_backend_pid() AND classid::bigint << 32 | objid::bigint = "
                + lockKey);
    return new Failure(
        "The same load is already running elsewhere" + where + ".",
        "Let it finish, or stop it and run this again. To load the input a second time, give it its own --load-id.");
  }

  public History read(Session session) {
    record Row(Entry entry, String run, List<Long> storage) {}
    List<Row> rows =
        session.select(
            READ,
            results ->
                results.next(
                    row -> new Row(entry(row), row.getString("run"), Rows.longs(row, "storage"))),
            load,
            target,
            inputs.toArray(String[]::new));
    if (rows.isEmpty()) {
      return History.NONE;
    }
    Counts earlier = Counts.NONE;
    Counts ours = Counts.NONE;
    for (Row row : rows) {
      if (row.run().equals(run)) {
        ours = ours.plus(row.entry().counts());
      } else {
        earlier = earlier.plus(row.entry().counts());
      }
    }
    Row last = rows.get(rows.size() - 1);
    return new History(
        rows.stream().flatMap(row -> row.entry().spans().stream()).toList(),
        earlier,
        ours,
        last.entry(),
        last.storage());
  }

  private Entry entry(ResultSet row) throws SQLException {
    if (row.getInt("format") != FORMAT) {
      throw new Failure(
          "The ledger holds this load in format " + row.getInt("format") + ", from a newer Sluice.",
          "Finish it with that version.");
    } else if (!row.getString("load").equals(load)) {
      throw new Failure(
          "Some of these files belong to an unfinished load, of "
              + Words.shortened(String.join(" ", Rows.strings(row, "inputs")), 500)
              + ".",
          "Finish it by loading exactly those files. Or delete the rows that it loaded, and use --restart.");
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
        new Counts(c.get(0), c.get(1), c.get(2), c.get(3), c.get(4), c.get(5), c.get(6)),
        Rows.strings(row, "rejects"));
  }

  private static List<Long> storageOf(TableInfo table) {
    return Stream.concat(Stream.of(table.oid()), table.storage().stream()).toList();
  }

  /** An unlogged table's entries must vanish in the same crash as its rows. */
  private static String tableFor(TableInfo table) {
    return table.is(TableInfo.Trait.UNLOGGED) ? UNLOGGED : LOGGED;
  }

  /**
   * Adds an entry, or returns false if this run has already committed it. The insert waits for a
   * commit that is still in flight, which a SELECT would miss.
   */
  public boolean record(Session session, TableInfo table, Entry entry) {
    String ledger = tableFor(table);
    Counts c = entry.counts();
    boolean follows = entry.kind() == Entry.Kind.BATCH && entry.number() > 0;
    boolean first = entry.kind() != Entry.Kind.BATCH || entry.number() == 0;
    String insert =
        "INSERT INTO %1$s (load, entry, format, kind, run, target, inputs, storage, spans, counts, rejects) SELECT ?, ?, %2$s, ?, ?, ?, ?, ?, ?, ?, ? %3$s ON CONFLICT DO NOTHING RETURNING 1"
            .formatted(
                ledger,
                Integer.toString(FORMAT),
                follows ? "WHERE " + holds(ledger, entry.number() - 1, "") : "");
    List<Object> values =
        List.of(
            load,
            entry.number(),
            entry.kind().name().toLowerCase(Locale.ROOT),
            run,
            target,
            (first ? inputs : List.<String>of()).toArray(String[]::new),
            storageOf(table).stream().mapToLong(Long::longValue).toArray(),
            entry.spans().stream()
                .flatMapToLong(
                    s ->
                        LongStream.of(
                            s.document(),
                            s.offset(),
                            s.length(),
                            s.lines(),
                            s.rows(),
                            s.checksum()))
                .toArray(),
            new long[] {
              c.loaded(),
              c.rejected(),
              c.filtered(),
              c.blank(),
              c.skipped(),
              c.updated(),
              c.unchanged()
            },
            entry.rejects().toArray(String[]::new));
    if (!session.prepared(insert, values, row -> true).isEmpty()) {
      if (!resumable && entry.number() > 1) {
        // Nobody can resume an unnamed stream, and it may never end.
        session.execute(
            "DELETE FROM %s WHERE load = '%s' AND entry = %s"
                .formatted(ledger, load, Long.toString(entry.number() - 2)));
      }
      return true;
    } else if (session.holds(holds(ledger, entry.number(), " AND run = " + Sql.literal(run)))) {
      return false;
    } else if (table.is(TableInfo.Trait.UNLOGGED)
        && !session.holds(holds(ledger, entry.number(), ""))) {
      throw new Failure(
          "The server crashed, which emptied the unlogged table " + table.name() + ".",
          "Run the load again: it will start from the beginning.");
    }
    throw runningElsewhere(session);
  }

  /**
   * Says whether this run committed the entry, once any commit in flight has ended. The caller
   * rolls back.
   */
  public boolean isCommitted(Session session, TableInfo table, long number) {
    return !record(
        session, table, new Entry(number, Entry.Kind.BATCH, List.of(), Counts.NONE, List.of()));
  }

  /** Returns SQL by which the user vouches that the table still holds the committed rows. */
  public String trustStatement(@Nullable TableInfo table) {
    return "UPDATE %s SET storage = '{}' WHERE load = '%s'"
        .formatted(table == null ? LOGGED : tableFor(table), load);
  }

  private String holds(String ledger, long number, String more) {
    return "EXISTS (SELECT FROM %s WHERE load = '%s' AND entry = %s%s)"
        .formatted(ledger, load, Long.toString(number), more);
  }

  /**
   * Deletes the load's entries, and with {@code related}, those of other loads of any of its files.
   * This goes with the session's next statement, or its commit.
   */
  public void forget(Session session, boolean related) {
    String files = inputs.stream().map(Sql::literal).collect(joining(", ", "ARRAY[", "]::text[]"));
    String delete =
        Stream.of(LOGGED, UNLOGGED)
            .map(
                ledger ->
                    "DELETE FROM %s WHERE load = '%s'".formatted(ledger, load)
                        + (related
                            ? " OR load IN (SELECT load FROM %s WHERE target = %s AND inputs && %s)"
                                .formatted(ledger, Sql.literal(target), files)
                            : ""))
            .collect(joining("; "));
    session.executeWithNext(delete);
  }
}
