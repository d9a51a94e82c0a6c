package dev.sluice.internal.text;

import dev.sluice.internal.base.Failure;
import dev.sluice.internal.base.Message;
import dev.sluice.internal.catalog.TableContext;
import dev.sluice.internal.catalog.TimeSettings;
import dev.sluice.internal.create.Survey;
import dev.sluice.internal.format.BlockReader;
import dev.sluice.internal.format.Document;
import dev.sluice.internal.input.Input;
import dev.sluice.internal.input.InputKind;
import dev.sluice.internal.input.ReadSettings;
import dev.sluice.internal.mapping.TableSettings;
import dev.sluice.internal.plan.Compatibility;
import dev.sluice.internal.plan.RunSettings;
import dev.sluice.internal.reject.RejectNames;
import dev.sluice.internal.source.BatchReader;
import dev.sluice.internal.source.BoundRecords;
import dev.sluice.internal.source.InputFacts;
import dev.sluice.internal.source.Records;
import dev.sluice.internal.source.RejectFormat;
import dev.sluice.internal.source.Span;
import dev.sluice.internal.spelling.Conventions;
import dev.sluice.internal.spelling.ReadAhead;
import dev.sluice.internal.table.NewTable;
import dev.sluice.internal.table.TargetTable;
import dev.sluice.options.Commit;
import dev.sluice.options.Setting;
import dev.sluice.report.Batching;
import java.io.File;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Files and streams of delimited text or JSON. */
public final class TextRecords implements Records {
  private static final int USUAL_COMPRESSION = 4;

  private final Supplier<List<Input>> inputs;
  private final ReadSettings read;
  private final RunSettings run;
  private final List<Document> documents = new ArrayList<>();
  private Consumer<String> notices = notice -> {};
  private final TextRejects rejects = new TextRejects(documents);
  private @Nullable NewTable design;

  public TextRecords(Supplier<List<Input>> inputs, ReadSettings read, RunSettings run) {
    this.inputs = inputs;
    this.read = read;
    this.run = run;
  }

  @Override
  public void open(Runnable checkpoint, Consumer<String> listener) {
    notices = listener;
    Set<String> seen = new HashSet<>();
    for (Input input : inputs.get()) {
      if (input.identity() != null && !seen.add(input.identity())) {
        throw new Failure(input.name() + " is given twice, which would load its rows twice.", "");
      }
      documents.add(
          new Document(documents.size(), input, settingsFor(input), checkpoint::run, isLive()));
    }
  }

  /** A file of rejects has no footer, so the flags of its load would cut off its last records. */
  private ReadSettings settingsFor(Input input) {
    if (read.skipLast == null
        || read.skipLast == 0
        || input.identity() == null
        || !new File(input.name() + RejectNames.REASONS).exists()) {
      return read;
    }
    notices.accept(input.name() + " holds rejected records, so its last lines are loaded too.");
    ReadSettings whole = read.clone();
    whole.skipLast = 0;
    return whole;
  }

  /** Returns the inputs, once they are found. */
  public List<Document> documents() {
    return documents;
  }

  /** Whether records are wanted as they come. */
  private boolean isLive() {
    return run.flushInterval != null || run.commit == Commit.BATCH;
  }

  @Override
  public void awaitStart() {
    documents.get(0).awaitStart();
  }

  @Override
  public InputFacts facts() {
    long bytes =
        documents.stream()
            .mapToLong(d -> d.size() * (d.encoding().compressed() ? USUAL_COMPRESSION : 1))
            .sum();
    boolean sized = documents.stream().allMatch(document -> document.size() >= 0);
    boolean cutShort = read.limit < run.largeBytes / InputFacts.USUAL_RECORD_BYTES;
    return new InputFacts(
        documents.stream().allMatch(Document::isRereadable),
        !cutShort && (!sized || bytes >= run.largeBytes),
        sized ? bytes : -1);
  }

  @Override
  public List<String> names() {
    return documents.stream().map(Document::name).toList();
  }

  @Override
  public List<String> identities() {
    return documents.stream().map(Document::identity).filter(Objects::nonNull).toList();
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
    InputKind kind = kindOf(documents.get(input));
    if (!kind.takes(Setting.NULLS)) {
      return null;
    }
    return !read.nulls.isEmpty()
        ? read.nulls
        : switch (kind) {
          case CSV -> List.of("");
          case TEXT -> List.of("\\N");
          default -> List.of();
        };
  }

  @Override
  public RejectFormat rejectFormat() {
    return rejects;
  }

  @Override
  public NewTable design(TableSettings settings, boolean hasVectors, Pass pass) {
    if (design == null) {
      Compatibility.refuse(
          run.flushInterval != null && !facts().rereadable(),
          Message.of(
              "--create and --extra-fields add read the whole input first, so they cannot follow a stream with --flush-interval."));
      var survey = new Survey(documents, settings, this::note);
      pass.run(batch -> survey.observe(((TextBatch) batch).block()));
      design = survey.design();
    }
    return design;
  }

  @Override
  public BoundRecords bind(TargetTable target, TimeSettings time) {
    var context =
        new Layouts.Context(
            new Conventions.Context(time.dateOrder(), notices, run.wording),
            target.context().has(TableContext.Fact.MONEY_HAS_POINT),
            ReadAhead.of(run.commit == Commit.BATCH, run.flushInterval != null));
    var layouts = new Layouts(documents, target.info(), target.settings(), context);
    rejects.follow(layouts);
    refuseIdleSettings(layouts.known());
    return new BoundText(layouts, documents.size(), target.info());
  }

  /** A setting must bear on some input. What a later stream holds cannot be known. */
  private void refuseIdleSettings(List<Layout> known) {
    Set<InputKind> kinds = EnumSet.noneOf(InputKind.class);
    known.forEach(layout -> kinds.add(kindOf(layout.document())));
    Document first = documents.getFirst();
    if (run.flushInterval != null && kinds.equals(Set.of(InputKind.WORKBOOK))) {
      throw new Failure(InputKind.WORKBOOK.refusal(first.name(), Setting.FLUSH_INTERVAL), "");
    } else if (known.size() == documents.size()) {
      kindOf(first)
          .refusal(first.name(), read, kinds)
          .ifPresent(refusal -> {
            throw new Failure(
                refusal, Message.of("If it is delimited text, use --format %s.", "csv"));
          });
    }
  }

  private static InputKind kindOf(Document document) {
    return document.dialect().isSheet()
        ? InputKind.WORKBOOK
        : InputKind.of(document.dialect().format());
  }

  @Override
  public BatchReader reader(
      Batching batching,
      @Nullable Duration flushInterval,
      List<Span> committed,
      @Nullable BoundRecords bound) {
    var limits =
        new BlockReader.Limits(
            batching.batchSize(),
            batching.batchBytes(),
            flushInterval == null ? Long.MAX_VALUE : flushInterval.toNanos());
    var blocks = new BlockReader(limits, read.limit).knowingInputsByPlace(run.loadId != null);
    var ahead = Document.decompressAhead(documents, batching.workers());
    if (!(bound instanceof BoundText text)) {
      return new TextReader(documents, blocks, ahead, committed, _ -> null, this::note);
    }
    var earlier = new CommittedText(documents, text.layouts(), committed);
    earlier.requireSameFiles(run.loadId != null);
    IntFunction<@Nullable Layout> binding =
        index -> {
          earlier.requireSameFolders(index);
          return text.layouts().of(index);
        };
    return new TextReader(documents, blocks, ahead, committed, binding, this::note);
  }

  private void note(CharSequence text) {
    notices.accept(Message.from(text).in(run.wording));
  }

  @Override
  public Span join(Span first, Span second) {
    return first.followedBy(
        second, TextSpans.join(documents.get(first.document()).dialect(), first, second));
  }

  @Override
  public void close() {
    documents.forEach(Document::close);
  }
}
