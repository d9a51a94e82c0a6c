package dev.sluice.internal.source;

import dev.sluice.internal.encode.WireFormat;
import dev.sluice.internal.mapping.ColumnMatcher;
import dev.sluice.internal.mapping.SentField;
import dev.sluice.internal.mapping.Transform;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Records whose fields are matched to a table's columns. */
public interface BoundRecords {
  /**
   * The columns that one input is known to give values for.
   *
   * @param sparse whether later records may give others
   */
  record Provided(String input, Set<String> columns, boolean sparse) {}

  Transform transform();

  ColumnMatcher matcher();

  /** Binds anew, with these computed columns' own fields as text. */
  void readAsText(Set<String> fields);

  /** Returns the values that are sent for each record of the first input. */
  List<SentField> slots();

  /** Returns the inputs that can be known before the load starts. */
  List<Provided> known();

  /** Returns the columns that every known input gives values for. */
  default Set<String> certain() {
    List<Provided> known = known();
    return known.get(0).columns().stream()
        .filter(column -> known.stream().allMatch(one -> one.columns().contains(column)))
        .collect(Collectors.toSet());
  }

  /** Returns the columns that any record may give a value for. */
  Set<String> possible();

  /** Says whether every record gives values for the same columns. */
  boolean isUniform();

  RecordEncoder encoder(WireFormat wire, int batchBytes);
}
