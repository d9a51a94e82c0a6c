package dev.sluice.internal.columnar;

import dev.sluice.internal.catalog.TimeSettings;
import dev.sluice.internal.format.Document;
import dev.sluice.internal.input.Input;
import dev.sluice.internal.input.ReadSettings;
import dev.sluice.internal.mapping.TableSettings;
import dev.sluice.internal.plan.RunSettings;
import dev.sluice.internal.source.BatchReader;
import dev.sluice.internal.source.BoundRecords;
import dev.sluice.internal.source.InputFacts;
import dev.sluice.internal.source.RecordContent;
import dev.sluice.internal.source.Records;
import dev.sluice.internal.source.RejectFormat;
import dev.sluice.internal.source.Span;
import dev.sluice.internal.table.NewTable;
import dev.sluice.internal.table.TargetTable;
import dev.sluice.internal.text.TextRecords;
import dev.sluice.report.Batching;
import dev.sluice.report.Reject;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Files and streams, which are text unless the first begins as Parquet does. A stream is not looked
 * at until the load would wait for it anyway, and till then both have the same to say of it.
 */
public final class FileRecords implements Records, RejectFormat {
  private final TextRecords text;
  private final ReadSettings read;
  private final RunSettings run;
  private final ClassLoader modules = Thread.currentThread().getContextClassLoader();
  private Runnable checkpoint = () -> {};
  private Consumer<String> notices = _ -> {};
  private volatile RecordContent records;
  private boolean chosen;

  public static Records of(Supplier<List<Input>> inputs, ReadSettings read, RunSettings run) {
    return new FileRecords(new TextRecords(inputs, read, run), read, run);
  }

  private FileRecords(TextRecords text, ReadSettings read, RunSettings run) {
    this.text = text;
    this.read = read;
    this.run = run;
    records = text;
  }

  @Override
  public void open(Runnable check, Consumer<String> listener) {
    checkpoint = check;
    notices = listener;
    text.open(check, listener);
    if (!text.documents().getFirst().isStream()) {
      choose();
    }
  }

  private RecordContent choose() {
    List<Document> documents = text.documents();
    if (!chosen && read.format == null && documents.getFirst().isParquet()) {
      var columnar = new ColumnarRecords(documents, read, run, modules);
      columnar.open(checkpoint, notices);
      records = columnar;
    }
    chosen = true;
    return records;
  }

  @Override
  public void awaitStart() {
    choose().awaitStart();
  }

  @Override
  public InputFacts facts() {
    return records.facts();
  }

  @Override
  public List<String> names() {
    return text.names();
  }

  @Override
  public List<String> identities() {
    return text.identities();
  }

  @Override
  public @Nullable String timeZone() {
    return read.timeZone;
  }

  @Override
  public @Nullable String dateOrder() {
    return read.dateOrder;
  }

  @Override
  public @Nullable List<String> nullMarkers(int input) {
    return records.nullMarkers(input);
  }

  @Override
  public NewTable design(TableSettings settings, boolean hasVectors, Pass pass) {
    return choose().design(settings, hasVectors, pass);
  }

  @Override
  public BoundRecords bind(TargetTable target, TimeSettings time) {
    return choose().bind(target, time);
  }

  @Override
  public BatchReader reader(
      Batching batching,
      @Nullable Duration flushInterval,
      List<Span> committed,
      @Nullable BoundRecords bound) {
    return records.reader(batching, flushInterval, committed, bound);
  }

  @Override
  public Span join(Span first, Span second) {
    return records.join(first, second);
  }

  @Override
  public void close() {
    text.close();
  }

  /** A load asks for this before it opens its inputs. */
  @Override
  public RejectFormat rejectFormat() {
    return this;
  }

  @Override
  public Path defaultName() {
    return records.rejectFormat().defaultName();
  }

  @Override
  public String header(int input) {
    return records.rejectFormat().header(input);
  }

  @Override
  public byte[] record(int input, byte[] original) {
    return records.rejectFormat().record(input, original);
  }

  @Override
  public String folders(int input) {
    return records.rejectFormat().folders(input);
  }

  @Override
  public byte[] encode(int input, byte[] bytes) {
    return records.rejectFormat().encode(input, bytes);
  }

  @Override
  public Reject locate(Reject reject) {
    return records.rejectFormat().locate(reject);
  }
}
