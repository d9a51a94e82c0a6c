package dev.sluice.internal.text;

import dev.sluice.internal.format.FolderSplitter;
import dev.sluice.internal.mapping.SentField;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What an input's folders add to each of its records.
 *
 * @param edges where a rejected record can hold the values, or null if it has no place for them
 * @param spare whether the first records have every one of these fields themselves
 */
record Folders(List<Sent> sent, @Nullable Edges edges, boolean spare) {
  static final Folders NONE = new Folders(List.of(), Edges.NONE, true);

  record Field(String name, @Nullable String value) {}

  record Sent(Field field, SentField slot) {}

  /** The fields to write before and after a record's own. */
  record Edges(List<Field> before, List<Field> after) {
    static final Edges NONE = new Edges(List.of(), List.of());
  }

  List<SentField> slots() {
    return sent.stream().map(Sent::slot).toList();
  }

  List<FolderSplitter.Value> values() {
    return sent.stream()
        .map(one -> new FolderSplitter.Value(one.slot().field(), one.field().value()))
        .distinct()
        .toList();
  }

  boolean fills(int field) {
    return sent.stream().anyMatch(one -> one.slot().field() == field);
  }
}
