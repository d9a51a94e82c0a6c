package dev.sluice.internal.load;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.sluice.internal.base.Failure;
import dev.sluice.internal.base.Message;
import dev.sluice.internal.base.Words;
import dev.sluice.internal.catalog.Column;
import dev.sluice.internal.catalog.TableContext;
import dev.sluice.internal.catalog.TimeSettings;
import dev.sluice.internal.mapping.ColumnMatcher;
import dev.sluice.internal.mapping.Companions;
import dev.sluice.internal.mapping.Names;
import dev.sluice.internal.mapping.SentField;
import dev.sluice.internal.mapping.TableSettings;
import dev.sluice.internal.plan.Compatibility;
import dev.sluice.internal.source.BoundRecords;
import dev.sluice.internal.table.NewTable;
import dev.sluice.internal.table.TargetTable;
import dev.sluice.options.ExtraFields;
import dev.sluice.options.MissingFields;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Deals with an input that has more fields than the table has columns, or fewer. */
record Drift(Job job, TargetTable target) {
  /**
   * Returns the columns that the input needs and the table lacks, with the map that leads to them.
   *
   * @param designer reads the whole input for a table that would hold it
   */
  NewTable newColumns(TimeSettings time, Function<TableSettings, NewTable> designer) {
    TableSettings lenient = target.settings().clone();
    lenient.extraFields = ExtraFields.IGNORE;
    BoundRecords bound = job.records.bind(target.with(lenient), time);
    boolean seesAll =
        bound.known().size() == job.records.names().size()
            && bound.known().stream().noneMatch(BoundRecords.Provided::sparse);
    List<String> extra = bound.matcher().passedOver();
    if (seesAll && extra.isEmpty()) {
      return new NewTable(Map.of(), Map.of());
    }
    TableSettings rest = target.settings().clone();
    rest.create = false;
    rest.ignore =
        Stream.concat(
                rest.ignore.stream(),
                target.info().columns().stream()
                    .map(Column::name)
                    .filter(name -> !rest.map.containsKey(name)))
            .toList();
    NewTable design = designer.apply(rest);
    Set<String> named =
        extra.stream()
            .map(field -> design.map().getOrDefault(field, Names.clean(field)))
            .collect(toSet());
    Map<String, String> types = new LinkedHashMap<>(design.types());
    // A field with no name is called by its number.
    types
        .keySet()
        .removeIf(column ->
            !named.contains(column)
                && (seesAll
                    || column.matches("column\\d+")
                    || bound.matcher().of(column) != null
                    || bound.transform().nameOf(column) != null));
    types.keySet().removeIf(column -> target.info().column(column).isPresent());
    Map<String, String> map = new HashMap<>(design.map());
    map.values().removeIf(column -> !types.containsKey(column));
    map.putAll(target.settings().map);
    return new NewTable(types, map);
  }

  /** Names the fields that are left out, and the columns that get NULL for lack of one. */
  void review(BoundRecords bound) {
    TableSettings settings = target.settings();
    boolean fails = settings.missingFields == MissingFields.FAIL;
    List<BoundRecords.Provided> inputs = bound.known();
    List<String> extra = bound.matcher().passedOver();
    if (!extra.isEmpty()) {
      job.notice(
          "Leaving out what matches no column: "
              + Words.shortened(extra.stream().map(Words::quoted).collect(joining(", ")), 1000)
              + ".");
    }
    reviewNamedFields(bound, inputs);
    Set<Set<String>> seen = new HashSet<>();
    for (BoundRecords.Provided input : inputs) {
      // A JSON key may first show up in any record, and --columns names just those that are meant.
      boolean told =
          fails
              || (!input.sparse()
                  && settings.columns.isEmpty()
                  && target.context().has(TableContext.Fact.TABLE_EXISTS));
      String missing = told && seen.add(input.columns()) ? missingFrom(input) : "";
      if (!missing.isEmpty() && fails) {
        throw new Failure(
            input.input() + " has no field for " + missing + ".",
            Message.of("Use --missing-fields default to leave NULL there."));
      } else if (!missing.isEmpty()) {
        job.notice(
            input.input() + " has no field for " + missing + ", so new rows get NULL there.");
      }
    }
  }

  /** A field that a setting names may be in only some of a feed's files, so that is no fault. */
  private void reviewNamedFields(BoundRecords bound, List<BoundRecords.Provided> inputs) {
    TableSettings settings = job.table;
    for (String name : settings.types.keySet()) {
      List<String> read =
          bound.slots().stream()
              .filter(slot -> slot.column() == null)
              .map(SentField::name)
              .toList();
      Compatibility.refuse(
          !settings.create
              && settings.extraFields != ExtraFields.ADD
              && ColumnMatcher.find(read, name) == null,
          Message.of(
              "--type %s would have no effect. It is for a column that --create makes or --set computes, or for a field that has no column.",
              name));
    }
    if (inputs.size() < job.records.names().size()
        || inputs.stream().anyMatch(BoundRecords.Provided::sparse)
        || !settings.companions.equals(Companions.NONE)) {
      return;
    }
    for (String field : settings.map.keySet()) {
      if (!bound.matcher().hasMet(field)) {
        job.notice(Message.of("The input has no field %s for --map.", Words.quoted(field)));
      }
    }
  }

  private String missingFrom(BoundRecords.Provided input) {
    return target.info().loadable().stream()
        .filter(column -> column.defaultSql() == null && !input.columns().contains(column.name()))
        .map(Column::name)
        .filter(name -> ColumnMatcher.find(target.settings().ignore, name) == null)
        .collect(joining(", "));
  }
}
