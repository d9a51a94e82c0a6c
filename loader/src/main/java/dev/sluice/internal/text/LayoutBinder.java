package dev.sluice.internal.text;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.internal.base.Failure;
import dev.sluice.internal.base.Message;
import dev.sluice.internal.base.RecordError;
import dev.sluice.internal.catalog.Column;
import dev.sluice.internal.catalog.TableInfo;
import dev.sluice.internal.format.Block;
import dev.sluice.internal.format.Dialect;
import dev.sluice.internal.format.Document;
import dev.sluice.internal.format.Fields;
import dev.sluice.internal.format.FolderSplitter;
import dev.sluice.internal.format.JsonPaths;
import dev.sluice.internal.format.NulStripper;
import dev.sluice.internal.format.OpenKeys;
import dev.sluice.internal.format.Splitter;
import dev.sluice.internal.format.WholeSplitter;
import dev.sluice.internal.input.ReadSettings;
import dev.sluice.internal.mapping.ColumnMatcher;
import dev.sluice.internal.mapping.FieldBinder;
import dev.sluice.internal.mapping.SentField;
import dev.sluice.internal.mapping.TableSettings;
import dev.sluice.internal.mapping.Transform;
import dev.sluice.internal.spelling.Conventions;
import dev.sluice.internal.spelling.Conventions.Kind;
import dev.sluice.internal.value.PgType;
import dev.sluice.options.ExtraFields;
import dev.sluice.options.Format;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out which of one input's fields or keys go to which columns. */
final class LayoutBinder {
  private final TableInfo table;
  private final TableSettings settings;
  private final Layouts.Context context;
  private final ColumnMatcher matcher;
  private final Transform transform;
  private final FieldBinder fields;
  private final Layouts all;

  LayoutBinder(TableInfo table, TableSettings settings, Layouts.Context context, Layouts all) {
    this.table = table;
    this.settings = settings;
    this.context = context;
    this.matcher = all.matcher();
    this.transform = all.transform();
    this.fields =
        new FieldBinder(table, settings, matcher, transform, context.conventions().notices());
    this.all = all;
  }

  /** Inputs that come together tend to be alike, so the previous one's layout is tried first. */
  Layout bind(Document document, @Nullable Layout previous) {
    var folders = new FolderBinder(fields, document, all.folderFields());
    FieldOrder whole = FieldOrder.of(table, settings, matcher);
    List<FieldOrder> orders =
        Stream.of(whole, whole.without(transform::takesPlace))
            .distinct()
            .flatMap(order -> folders.orders(order).stream())
            .toList();
    var expectation =
        new TableExpectation(
            matcher, transform, orders, settings.columns, document.settings().nulls);
    Block sample =
        document.sniff(expectation, previous == null ? null : previous.document().dialect());
    document.dialect().preamble().notes().forEach(context.conventions().notices());
    Layout layout;
    try {
      layout =
          document.dialect().format() == Format.JSONL
              ? json(document, sample, folders)
              : delimited(document, orders, folders, previous);
    } catch (RecordError e) {
      long line =
          Math.max(1, sample.origin().line() - (document.dialect().header() == null ? 0 : 1));
      throw new Failure(e.at(document.name(), line), e.wayOut());
    }
    if (!layout.folders().spare()) {
      folders.announce(layout.folders().sent());
    }
    layout.conventions().begin(sample);
    return layout;
  }

  private static boolean isAlike(Document document, Document previous) {
    Dialect one = document.dialect();
    Dialect other = previous.dialect();
    return one.format() == other.format()
        && one.width() == other.width()
        && Objects.equals(one.header(), other.header())
        && document.folderFields().keySet().equals(previous.folderFields().keySet());
  }

  private Layout delimited(
      Document document, List<FieldOrder> orders, FolderBinder folders, @Nullable Layout previous) {
    Dialect dialect = document.dialect();
    int width = Math.max(dialect.width(), 1);
    FieldOrder order = FieldOrder.fitting(orders, width);
    List<String> header = settings.columns.isEmpty() ? dialect.header() : null;
    List<String> names =
        header != null
            ? header
            : order.names().stream()
                .limit(settings.create && settings.columns.isEmpty() ? width : Fields.MOST)
                .toList();
    if (dialect.format() == Format.LINES && names.size() != 1) {
      throw RecordError.malformed(
          "whole lines go into one column.", Message.of("Name it with --columns"));
    }
    FieldBinder.Bound own =
        previous != null && isAlike(document, previous.document())
            ? new FieldBinder.Bound(
                previous.slots().stream().filter(slot -> slot.field() < width).toList(),
                previous.unnamed())
            : fields.bind(names, width, field -> unmatched(names.get(field), field, names));
    List<Folders.Sent> sent = folders.after(names, own.slots(), width);
    Folders.Edges edges =
        header != null
            ? folders.byName(sent)
            : folders.byPlace(sent, orders.getFirst(), order, width);
    boolean hasRoom =
        (dialect.format() != Format.LINES && !dialect.isSheet())
            || Folders.Edges.NONE.equals(edges);
    var added = new Folders(sent, hasRoom ? edges : null, sent.isEmpty());
    List<SentField> slots = Stream.concat(own.slots().stream(), added.slots().stream()).toList();
    return layout(
        document,
        // One COPY goes on from input to input for as long as this is the same list.
        previous != null && slots.equals(previous.slots()) ? previous.slots() : slots,
        own.unnamed(),
        appending(() -> splitter(document, own), width, added),
        fields.providedBy(slots),
        false,
        added);
  }

  private Splitter splitter(Document document, FieldBinder.Bound own) {
    return document.dialect().isSheet()
        ? new SheetRows(document, own, matcher.isIgnored(""), context.moneyHasPoint())
        : document.dialect().splitter(document.settings(), new OpenKeys());
  }

  private static Supplier<Splitter> appending(Supplier<Splitter> own, int width, Folders added) {
    return added.sent().isEmpty()
        ? own
        : () -> FolderSplitter.appending(own.get(), width, added.values());
  }

  private RecordError unmatched(String name, int field, List<String> names) {
    RecordError fault = matcher.unmatched("field", name);
    if (field > 0 || names.stream().anyMatch(other -> matcher.of(other) != null)) {
      return fault;
    }
    return RecordError.malformed(
        fault.getMessage() + " Nor does any other field of this line.",
        Message.of(
            "If the line is a header, use --map, or --header with --columns. If it is data, use"
                + " --no-header, with --columns unless it has every column. If it is a title, use --skip-lines"));
  }

  private Layout json(Document document, Block sample, FolderBinder folders) {
    var paths = new JsonPaths(settings.map.keySet());
    var first = new JsonSample(document, sample, paths, matcher, transform);
    List<String> keys = first.keys();
    matcher.meet(keys);
    List<Column> columns =
        (settings.columns.isEmpty()
                ? table.loadable().stream()
                : settings.columns.stream().map(n -> matcher.named(n, Message.of("--columns"))))
            .filter(column -> !transform.takesPlace(column))
            .toList();
    Column whole = wholeRecordColumn(columns, keys, folders);
    if (whole != null) {
      context
          .conventions()
          .notices()
          .accept(document.name() + ": reading each record whole into " + whole.name() + ".");
      SentField only = fields.forColumn(whole, 0);
      List<Folders.Sent> sent = folders.after(List.of(), List.of(only), 1);
      Folders added = sent.isEmpty() ? Folders.NONE : new Folders(sent, null, false);
      List<SentField> slots = Stream.concat(Stream.of(only), added.slots().stream()).toList();
      Supplier<Splitter> splitters =
          appending(
              () ->
                  NulStripper.around(
                      new WholeSplitter(true), document.dialect(), document.settings()),
              1,
              added);
      return layout(document, slots, List.of(), splitters, fields.providedBy(slots), false, added);
    }
    first.requireRightLevel(settings.extraFields != ExtraFields.FAIL);
    List<SentField> slots = new ArrayList<>();
    columns.forEach(column -> slots.add(fields.forColumn(column, slots.size())));
    for (String key : keys) {
      String inSql = transform.nameOf(key);
      if (inSql != null && slots.stream().noneMatch(slot -> slot.name().equals(inSql))) {
        slots.add(fields.forSql(inSql, slots.size()));
      }
    }
    List<Folders.Sent> sent = folders.among(slots);
    var sampled = new KeyTable(slots, matcher, transform, paths);
    sampled.requireColumns(keys);
    Set<String> provided = new HashSet<>(transform.computed());
    keys.stream()
        .map(sampled::fieldOf)
        .filter(field -> field >= 0)
        .forEach(field -> provided.add(slots.get(field).name()));
    Supplier<Splitter> own =
        () ->
            document
                .dialect()
                .splitter(document.settings(), new KeyTable(slots, matcher, transform, paths));
    if (sent.isEmpty()) {
      return layout(document, slots, List.of(), own, provided, true, Folders.NONE);
    }
    boolean spare = sent.stream().allMatch(one -> hasKeyFor(one.slot(), keys, sampled));
    // The next load would refuse a key for a column that is not listed.
    boolean listed =
        sent.stream()
            .map(one -> table.column(one.slot().name()))
            .allMatch(column -> column.map(columns::contains).orElse(true));
    var added = new Folders(sent, listed ? folders.byName(sent) : null, spare);
    provided.addAll(fields.providedBy(added.slots()));
    Supplier<Splitter> splitters = () -> FolderSplitter.filling(own.get(), added.values());
    return layout(document, slots, List.of(), splitters, provided, true, added);
  }

  private static boolean hasKeyFor(SentField slot, List<String> keys, KeyTable sampled) {
    return keys.stream().anyMatch(key -> sampled.fieldOf(key) == slot.field());
  }

  /** Records go whole into the one column on offer, if no key is meant for it. */
  private @Nullable Column wholeRecordColumn(
      List<Column> columns, List<String> keys, FolderBinder folders) {
    List<Column> open =
        columns.size() == 1 ? columns : columns.stream().filter(c -> !folders.fills(c)).toList();
    List<Column> candidates =
        open.size() == 1 ? open : open.stream().filter(c -> c.defaultSql() == null).toList();
    boolean namesKeys =
        !Stream.concat(settings.map.keySet().stream(), settings.ignore.stream())
            .allMatch(name -> folders.has(name) && ColumnMatcher.findField(keys, name) == null);
    if (candidates.size() != 1 || namesKeys) {
      return null;
    }
    Column column = candidates.get(0);
    boolean listed = !settings.columns.isEmpty();
    boolean fits = column.type().isJson() || (listed && column.type().category() == 'S');
    List<Column> meant =
        columns.stream().filter(c -> c.equals(column) || folders.fills(c)).toList();
    boolean claimed =
        keys.stream().map(matcher::of).anyMatch(c -> c != null && (!listed || meant.contains(c)));
    return fits && !claimed && (listed || !keys.isEmpty()) ? column : null;
  }

  private Layout layout(
      Document document,
      List<SentField> slots,
      List<Integer> unnamed,
      Supplier<Splitter> splitters,
      Set<String> provided,
      boolean sparse,
      Folders folders) {
    ReadSettings read = document.settings();
    Map<Integer, Conventions.Watched> watched = new LinkedHashMap<>();
    for (SentField slot : slots) {
      PgType type = slot.type();
      boolean number =
          type.isNumber() && (context.moneyHasPoint() || !type.receiver().equals("cash_recv"));
      boolean flagged =
          number ? read.decimal != null : read.dateOrder != null || read.dateFormat != null;
      if ((number || requireNonNullElse(type.element(), type).hasDate())
          && (flagged || !read.strict)) {
        Kind kind = !number ? Kind.DATES : type.isInteger() ? Kind.INTEGERS : Kind.FRACTIONS;
        watched.put(
            slot.field(),
            new Conventions.Watched(
                slot.field(), slot.name(), kind, !folders.spare() && folders.fills(slot.field())));
      }
    }
    var conventions =
        new Conventions(
            document,
            splitters,
            List.copyOf(watched.values()),
            context.conventions(),
            context.readAhead(),
            column -> all.provedFor(column, document));
    return new Layout(
        document, slots, unnamed, splitters, conventions, watched, provided, sparse, folders);
  }
}
