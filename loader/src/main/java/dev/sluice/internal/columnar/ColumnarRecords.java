package dev.sluice.internal.columnar;

import static java.util.Objects.requireNonNull;

import dev.sluice.internal.base.Failure;
import dev.sluice.internal.base.RecordError;
import dev.sluice.internal.base.Words;
import dev.sluice.internal.catalog.TimeSettings;
import dev.sluice.internal.format.Document;
import dev.sluice.internal.input.InputKind;
import dev.sluice.internal.input.ReadSettings;
import dev.sluice.internal.mapping.TableSettings;
import dev.sluice.internal.objects.BoundTyped;
import dev.sluice.internal.objects.TypedBatch;
import dev.sluice.internal.objects.TypedInput;
import dev.sluice.internal.plan.Compatibility;
import dev.sluice.internal.plan.RunSettings;
import dev.sluice.internal.report.Reports;
import dev.sluice.internal.source.BatchReader;
import dev.sluice.internal.source.BoundRecords;
import dev.sluice.internal.source.InputFacts;
import dev.sluice.internal.source.RecordContent;
import dev.sluice.internal.source.RejectFormat;
import dev.sluice.internal.source.Span;
import dev.sluice.internal.table.NewTable;
import dev.sluice.internal.table.TargetTable;
import dev.sluice.options.Setting;
import dev.sluice.report.Batching;
import dev.sluice.report.Reject;
import dev.sluice.spi.ColumnarFormat;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Parquet files. Whoever made the documents closes them. */
final class ColumnarRecords implements RecordContent, RejectFormat {
  private final List<Document> documents;
  private final ReadSettings read;
  private final RunSettings run;
  private final ClassLoader modules;
  private final List<ColumnarInput> inputs = new ArrayList<>();
  private Runnable checkpoint = () -> {};
  private Consumer<String> notices = _ -> {};

  ColumnarRecords(
      List<Document> documents, ReadSettings read, RunSettings run, ClassLoader modules) {
    this.documents = documents;
    this.read = read;
    this.run = run;
    this.modules = modules;
  }

  void open(Runnable check, Consumer<String> listener) {
    checkpoint = check;
    notices = listener;
    String name = documents.getFirst().name();
    InputKind.PARQUET.refusal(name, read).ifPresent(refusal -> Compatibility.refuse(true, refusal));
    Compatibility.refuse(
        run.flushInterval != null, InputKind.PARQUET.refusal(name, Setting.FLUSH_INTERVAL));
    ColumnarFormat format = findFormat();
    Map<TypedInput.Schema, TypedInput.Schema> schemas = new HashMap<>();
    for (Document document : documents) {
      check.run();
      inputs.add(ColumnarInput.of(document, format, one -> schemas.computeIfAbsent(one, _ -> one)));
    }
  }

  private ColumnarFormat findFormat() {
    for (ColumnarFormat format : ServiceLoader.load(ColumnarFormat.class, modules)) {
      if (format.name().equals("Parquet")) {
        return format;
      }
    }
    throw new Failure(
        documents.getFirst().name() + " is a Parquet file.",
        "Add dev.sluice:sluice-parquet to the class path.");
  }

  @Override
  public InputFacts facts() {
    long rows = inputs.stream().mapToLong(ColumnarInput::rows).sum();
    long whole = inputs.stream().mapToLong(ColumnarInput::bytes).sum();
    long bytes = rows <= read.limit ? whole : (long) ((double) whole / rows * read.limit);
    return new InputFacts(true, bytes >= run.largeBytes, bytes);
  }

  @Override
  public NewTable design(TableSettings settings, boolean hasVectors, Pass pass) {
    return UnitedSchema.design(inputs, settings, notices);
  }

  @Override
  public BoundRecords bind(TargetTable target, TimeSettings time) {
    List<TypedInput> typed = inputs.stream().map(ColumnarInput::typed).toList();
    return new BoundTyped(typed, target, read.strict, this::reject, notices);
  }

  private Reject reject(TypedBatch batch, int record, RecordError fault) {
    return locate(fault.at(documents.get(batch.input()).name(), batch.first() + record + 1));
  }

  @Override
  public BatchReader reader(
      Batching batching,
      @Nullable Duration flushInterval,
      List<Span> committed,
      @Nullable BoundRecords bound) {
    return new ColumnarReader(
        inputs, (BoundTyped) requireNonNull(bound), batching, read.limit, committed, checkpoint);
  }

  @Override
  public Span join(Span first, Span second) {
    return first.followedBy(second, first.checksum() + second.checksum());
  }

  @Override
  public RejectFormat rejectFormat() {
    return this;
  }

  /** The file is in the current folder, and named after the first input. */
  @Override
  public Path defaultName() {
    String file = documents.getFirst().name().replaceFirst("(?s).*[/\\\\]", "");
    String stem = file.replaceFirst("(?i)(?<=.)(\\.(snappy|gz|zstd?|bz2|xz|zip|parq(uet)?))+$", "");
    return Path.of(stem + ".rejects.jsonl");
  }

  @Override
  public String header(int input) {
    return "";
  }

  @Override
  public byte[] encode(int input, byte[] text) {
    return text;
  }

  @Override
  public Reject locate(Reject reject) {
    return Reports.Reject.at("row " + Words.count(reject.line()), reject);
  }
}
