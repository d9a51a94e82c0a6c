package dev.sluice.internal.ledger;

import dev.sluice.internal.base.Failure;
import dev.sluice.internal.base.Message;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;

/**
 * Finds the files of a load with an id among its present inputs, which may be more or in another
 * order.
 *
 * @param files their identities; none if the load has no id, or an input has no identity
 */
record InputPlaces(List<String> files) {
  /** Keeps these names from matching those by which a load without an id is known. */
  private static final String MARK = "#";

  List<String> marked() {
    return files.stream().map(file -> MARK + file).toList();
  }

  /**
   * Returns the present index for each index among the inputs that an entry names. If no name is
   * left, the files have moved, and are taken in their order: the checksums show whether that
   * holds.
   */
  IntUnaryOperator of(List<String> marked) {
    Map<String, Integer> places = new HashMap<>();
    marked().forEach(name -> places.put(name, places.size()));
    if (marked.stream().noneMatch(places::containsKey)) {
      return IntUnaryOperator.identity();
    }
    return index -> {
      Integer place = places.get(marked.get(index));
      if (place == null) {
        throw new Failure(
            Message.of(
                "%s was loaded with this --load-id, and is no longer among the inputs.",
                marked.get(index).substring(MARK.length())),
            Message.of(
                "Put it back. A folder that gains and loses files is a job for --new-files, which would load every file that it finds at first: move the loaded ones away before you change to it."));
      }
      return place;
    };
  }
}
