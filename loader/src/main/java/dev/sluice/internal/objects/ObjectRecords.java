package dev.sluice.internal.objects;

import dev.sluice.internal.base.Message;
import dev.sluice.internal.catalog.TimeSettings;
import dev.sluice.internal.mapping.TableSettings;
import dev.sluice.internal.plan.Compatibility;
import dev.sluice.internal.plan.RunSettings;
import dev.sluice.internal.report.Reports;
import dev.sluice.internal.source.BatchReader;
import dev.sluice.internal.source.BoundRecords;
import dev.sluice.internal.source.InputFacts;
import dev.sluice.internal.source.Records;
import dev.sluice.internal.source.RejectFormat;
import dev.sluice.internal.source.Span;
import dev.sluice.internal.table.NewTable;
import dev.sluice.internal.table.TargetTable;
import dev.sluice.report.Batching;
import dev.sluice.report.Reject;
import dev.sluice.rows.RecordSource;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Typed records, from a source that the caller gives. */
public final class ObjectRecords implements Records {
  /** Objects are held as they are, and there is no telling their size. */
  private static final int USUAL_BATCH = 10_000;

  private static final long USUAL_VALUE_BYTES = 128;
  private static final int HEAP_SHARE = 4;

  private final RecordSource source;
  private final RecordSettings read;
  private final RunSettings run;
  private final ObjectRejects rejects;
  private Runnable checkpoint = () -> {};
  private Consumer<String> notices = notice -> {};

  /** The settings of a source that bear on typed records. */
  public record RecordSettings(long limit, @Nullable String timeZone, @Nullable String dateOrder) {}

  public ObjectRecords(RecordSource source, RecordSettings read, RunSettings run) {
    this.source = source;
    this.read = read;
    this.run = run;
    rejects = new ObjectRejects(source, run.onReject != null);
  }

  @Override
  public void open(Runnable check, Consumer<String> listener) {
    Compatibility.refuse(
        run.batchBytes > 0 || run.bytesPerSecond > 0,
        Message.of(
            "Java records have no size in bytes, so they take neither --batch-bytes nor a --max-rate in bytes."));
    checkpoint = check;
    notices = listener;
  }

  @Override
  public InputFacts facts() {
    long records = Math.min(source.size().orElse(Integer.MAX_VALUE), read.limit());
    return new InputFacts(
        source.isRereadable(),
        records >= run.largeBytes / InputFacts.USUAL_RECORD_BYTES,
        source.size().isPresent() ? records * InputFacts.USUAL_RECORD_BYTES : -1);
  }

  @Override
  public List<String> names() {
    return List.of(source.name());
  }

  @Override
  public List<String> identities() {
    return source.identity().stream().toList();
  }

  @Override
  public @Nullable String timeZone() {
    return read.timeZone();
  }

  @Override
  public @Nullable String dateOrder() {
    return read.dateOrder();
  }

  @Override
  public RejectFormat rejectFormat() {
    return rejects;
  }

  @Override
  public Reject complete(Reject reject) {
    return rejects.complete(reject);
  }

  @Override
  public NewTable design(TableSettings settings, boolean hasVectors, Pass pass) {
    return RecordTable.design(source.fields(), settings, hasVectors);
  }

  @Override
  public BoundRecords bind(TargetTable target, TimeSettings time) {
    return new BoundTyped(
        List.of(TypedInput.ofObjects(source.name(), source.fields())),
        target,
        false,
        (batch, record, fault) -> rejects.of((ObjectBatch) batch, record, fault),
        notices);
  }

  @Override
  public Batching batching(Batching usual) {
    // A pipeline holds three more batches than the load's own queue and workers.
    long held = usual.queueLimit() + usual.workers() + 3L;
    long affordable =
        Runtime.getRuntime().maxMemory()
            / HEAP_SHARE
            / held
            / (USUAL_VALUE_BYTES * Math.max(source.fields().size(), 1));
    int size =
        run.batchSize > 0
            ? run.batchSize
            : (int) Math.max(Math.min(Math.min(usual.batchSize(), USUAL_BATCH), affordable), 1);
    return new Reports.Batching(size, usual.batchBytes(), usual.queueLimit(), usual.workers());
  }

  @Override
  public BatchReader reader(
      Batching batching,
      @Nullable Duration flushInterval,
      List<Span> committed,
      @Nullable BoundRecords bound) {
    return new ObjectReader(
        source, batching.batchSize(), flushInterval, read.limit(), committed, checkpoint);
  }

  @Override
  public Span join(Span first, Span second) {
    return first.followedBy(second, first.checksum() + second.checksum());
  }

  @Override
  public void close() {}
}
