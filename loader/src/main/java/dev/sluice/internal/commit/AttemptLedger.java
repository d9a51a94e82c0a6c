package dev.sluice.internal.commit;

import static java.util.stream.Collectors.groupingBy;

import dev.sluice.internal.catalog.TableInfo;
import dev.sluice.internal.db.Session;
import dev.sluice.internal.ledger.Entry;
import dev.sluice.internal.ledger.History;
import dev.sluice.internal.ledger.Ledger;
import dev.sluice.internal.ledger.LoadLock;
import dev.sluice.internal.ledger.SpanSet;
import dev.sluice.internal.reject.RejectSpool;
import dev.sluice.internal.source.Span;
import dev.sluice.report.Counts;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One attempt's dealings with the ledger: what was committed before, and what it adds. */
public final class AttemptLedger {
  /**
   * A lane that holds this many spans writes them down, so that memory does not grow with the
   * batches.
   */
  private static final int MOST_SPANS = 1024;

  private final Ledger ledger;
  private final History history;
  private final CommitLog log;
  private final BinaryOperator<Span> join;
  private final SpanSet covered;
  private final AtomicLong nextNumber;
  private Counts total;

  AttemptLedger(Ledger ledger, History history, CommitLog log, BinaryOperator<Span> join) {
    this.ledger = ledger;
    this.history = history;
    this.log = log;
    this.join = join;
    covered = newSpans();

    nextNumber = new AtomicLong(history.nextNumber());
    total = history.counts();
  }

  public History history() {
    return history;
  }

  public boolean isResumable() {
    return ledger.isResumable();
  }

  public LoadLock lock() {
    return ledger.lock();
  }

  Ledger ledger() {
    return ledger;
  }

  public SpanSet newSpans() {
    return new SpanSet(join);
  }

  /** Says whether the load had finished before, and this attempt has added nothing. */
  public boolean isRepeat() {
    return history.isFinished()
        && total.read() == history.counts().read()
        && log.counts().loaded() == 0;
  }

  /** Notes that this part of the input is in the table if the attempt commits. */
  public void cover(Span span) {
    covered.add(span);
  }

  public boolean isDue(SpanSet spans) {
    return spans.size() >= MOST_SPANS;
  }

  /** Writes down some of a transaction's spans. Its last entry has its counts. */
  public void spill(Session session, TableInfo table, SpanSet spans) {
    add(
        session,
        table,
        new Entry(
            nextNumber.getAndIncrement(), Entry.Kind.SHARE, spans.drain(), Counts.NONE, List.of()),
        false);
  }

  long record(
      Session session,
      TableInfo table,
      Entry.Kind kind,
      List<Span> spans,
      Counts counts,
      List<String> marks) {
    var entry = new Entry(nextNumber.getAndIncrement(), kind, spans, counts, marks);
    add(session, table, entry, true);
    return entry.number();
  }

  private void add(Session session, TableInfo table, Entry entry, boolean namesInputs) {
    if (!ledger.add(session, table, entry, namesInputs)) {
      throw lock().runningElsewhere(session);
    }
  }

  /** Returns the entry of a batch, which takes in the previous one if their spans meet. */
  Entry following(Entry previous, List<Span> spans, Counts counts, List<String> marks) {
    SpanSet joined = newSpans();
    Stream.concat(previous.spans().stream(), spans.stream()).forEach(joined::add);
    return joined.size() == previous.spans().size()
        ? new Entry(
            previous.number() + 1,
            Entry.Kind.BATCH,
            joined.drain(),
            previous.counts().plus(counts),
            marks)
        : new Entry(previous.number() + 1, Entry.Kind.BATCH, spans, counts, marks);
  }

  void committed(Counts counts, long lastNumber) {
    total = total.plus(counts);
    nextNumber.accumulateAndGet(lastNumber + 1, Math::max);
  }

  /**
   * Records a load that is committed without the ledger, so that the same command does not load it
   * again.
   */
  public void recordLate(Session session, TableInfo table, RejectDelivery rejects) {
    record(session, table, Entry.Kind.SHARE, allSpans(), total, rejects.write(none -> {}));
    session.commit();
    log.setResumes(true);
  }

  /**
   * Deletes the load's entries. With {@code remember}, one takes their place that says it is
   * finished.
   */
  public void finish(Session session, TableInfo table, boolean remember) {
    long number = nextNumber.get();
    if (!remember) {
      ledger.forget(session, false);
      return;
    }
    History found = ledger.read(session);
    // Entries that are gone, as an unlogged table's after a crash, took their rows with them.
    boolean lost = number > 0 && found.isEmpty();
    if (!lost
        && found.nextNumber() <= number
        && ledger.add(
            session,
            table,
            new Entry(number, Entry.Kind.FINISHED, allSpans(), total, List.of()),
            true)) {
      // Otherwise another run has gone on from here, and needs the entries.
      ledger.forgetBefore(session, number);
    }
  }

  /** Counts each input's records, also those that an earlier run committed. */
  public Selection.Tally tally(RejectSpool rejects) {
    Map<Integer, Long> records =
        allSpans().stream().collect(groupingBy(Span::document, Collectors.summingLong(Span::rows)));
    Map<Integer, Long> rejected = new HashMap<>();
    rejects.forEach(record -> rejected.merge(record.document(), 1L, Long::sum));
    return new Selection.Tally(
        ledger.key(),
        !history.isEmpty(),
        input -> records.getOrDefault(input, 0L),
        input -> rejected.getOrDefault(input, 0L));
  }

  /** Spans can be joined only once their input has been read. */
  private List<Span> allSpans() {
    SpanSet all = newSpans();
    Stream.concat(history.spans().stream(), covered.toList().stream()).forEach(all::add);
    return all.drain();
  }
}
