package dev.sluice.internal.text;

import static java.util.Objects.requireNonNull;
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
import dev.sluice.internal.format.JsonSplitter;
import dev.sluice.internal.format.OpenKeys;
import dev.sluice.internal.format.RecordCursor;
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
import dev.sluice.options.Format;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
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
    List<@Nullable Column> positional = new ArrayList<>();
    if (settings.columns.isEmpty()) {
      table.columns().stream().filter(column -> !column.generated()).forEach(positional::add);
    } else {
      settings.columns.forEach(name -> positional.add(matcher.of(name)));
    }
    var expectation =
        new TableExpectation(
            matcher, transform, positional, settings.columns, document.settings().nulls);
    Block sample =
        document.sniff(expectation, previous == null ? null : previous.document().dialect());
    document.dialect().preamble().notes().forEach(context.conventions().notices());
    Layout layout;
    try {
      layout =
          document.dialect().format() == Format.JSONL
              ? json(document, sample)
              : previous != null && hasSameFields(document.dialect(), previous.document().dialect())
                  ? delimited(document, previous.slots(), previous.unnamed(), previous.provided())
                  : delimited(document, positional);
    } catch (RecordError e) {
      long line =
          Math.max(1, sample.origin().line() - (document.dialect().header() == null ? 0 : 1));
      throw new Failure(e.at(document.name(), line), e.wayOut());
    }
    layout.conventions().begin(sample);
    return layout;
  }

  private static boolean hasSameFields(Dialect one, Dialect other) {
    return one.format() == other.format()
        && one.width() == other.width()
        && Objects.equals(one.header(), other.header());
  }

  private Layout delimited(Document document, List<@Nullable Column> positional) {
    Dialect dialect = document.dialect();
    List<String> names = settings.columns.isEmpty() ? dialect.header() : settings.columns;
    if (names == null) {
      names =
          positional.stream()
              .map(column -> requireNonNull(column).name())
              .limit(settings.create ? Math.max(dialect.width(), 1) : Fields.MOST)
              .toList();
    }
    if (dialect.format() == Format.LINES && names.size() != 1) {
      throw RecordError.malformed(
          "whole lines go into one column.", Message.of("Name it with --columns"));
    }
    List<String> named = names;
    FieldBinder.Bound bound =
        fields.bind(
            names,
            Math.max(dialect.width(), 1),
            field -> unmatched(named.get(field), field, named));
    return delimited(document, bound.slots(), bound.unnamed(), fields.providedBy(bound.slots()));
  }

  private Layout delimited(
      Document document, List<SentField> slots, List<Integer> unnamed, Set<String> provided) {
    Supplier<Splitter> splitters =
        () -> document.dialect().splitter(document.settings(), new OpenKeys());
    return layout(document, slots, unnamed, splitters, provided, false);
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

  private Layout json(Document document, Block sample) {
    List<String> keys = sampledKeys(sample);
    List<Column> columns =
        settings.columns.isEmpty()
            ? table.loadable()
            : settings.columns.stream()
                .map(n -> matcher.named(n, Message.of("--columns")))
                .toList();
    Column whole = wholeRecordColumn(columns, keys);
    if (whole != null) {
      context
          .conventions()
          .notices()
          .accept(document.name() + ": reading each record whole into " + whole.name() + ".");
      List<SentField> only = List.of(fields.forColumn(whole, 0));
      return layout(
          document, only, List.of(), () -> new WholeSplitter(true), fields.providedBy(only), false);
    }
    List<SentField> slots = new ArrayList<>();
    columns.forEach(column -> slots.add(fields.forColumn(column, slots.size())));
    for (String key : keys) {
      String inSql = transform.nameOf(key);
      if (inSql != null && slots.stream().noneMatch(slot -> slot.name().equals(inSql))) {
        slots.add(fields.forSql(inSql, slots.size()));
      }
    }
    var sampled = new KeyTable(slots, matcher, transform);
    Set<String> provided = new HashSet<>(transform.assignments().keySet());
    keys.stream()
        .map(sampled::fieldOf)
        .filter(field -> field >= 0)
        .forEach(field -> provided.add(slots.get(field).name()));
    List<String> nulls = document.settings().nulls;
    Supplier<Splitter> splitters =
        () -> new JsonSplitter(new KeyTable(slots, matcher, transform), nulls);
    return layout(document, slots, List.of(), splitters, provided, true);
  }

  private static List<String> sampledKeys(Block sample) {
    var keys = new OpenKeys();
    var records = new RecordCursor(new JsonSplitter(keys, List.of()), 0);
    for (records.open(sample); records.nextWellFormed(); ) {
      // Splitting a record adds its keys.
    }
    return keys.names();
  }

  /** Records go whole into the one column on offer, if no key is meant for it. */
  private @Nullable Column wholeRecordColumn(List<Column> columns, List<String> keys) {
    List<Column> candidates =
        columns.size() == 1
            ? columns
            : columns.stream().filter(c -> c.defaultSql() == null).toList();
    if (candidates.size() != 1 || !settings.map.isEmpty() || !settings.ignore.isEmpty()) {
      return null;
    }
    Column column = candidates.get(0);
    boolean listed = !settings.columns.isEmpty();
    boolean fits = column.type().isJson() || (listed && column.type().category() == 'S');
    boolean claimed =
        keys.stream().map(matcher::of).anyMatch(listed ? column::equals : Objects::nonNull);
    return fits && !claimed && (listed || !keys.isEmpty()) ? column : null;
  }

  private Layout layout(
      Document document,
      List<SentField> slots,
      List<Integer> unnamed,
      Supplier<Splitter> splitters,
      Set<String> provided,
      boolean sparse) {
    ReadSettings read = document.settings();
    Map<Integer, Conventions.Watched> watched = new LinkedHashMap<>();
    for (SentField slot : slots) {
      PgType type = slot.type();
      boolean number =
          type.isNumber() && (context.moneyHasPoint() || !type.receiver().equals("cash_recv"));
      boolean flagged = number ? read.decimal != null : read.dateOrder != null;
      if ((number || requireNonNullElse(type.element(), type).hasDate())
          && (flagged || !read.strict)) {
        Kind kind = !number ? Kind.DATES : type.isInteger() ? Kind.INTEGERS : Kind.FRACTIONS;
        watched.put(slot.field(), new Conventions.Watched(slot.field(), slot.name(), kind));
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
    return new Layout(document, slots, unnamed, splitters, conventions, watched, provided, sparse);
  }
}
