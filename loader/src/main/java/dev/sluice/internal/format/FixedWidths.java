package dev.sluice.internal.format;

import java.util.List;

/**
 * Where the fields of a line without delimiters lie.
 *
 * @param characters the width of each field
 * @param full whether lines keep their trailing spaces, so that a line's length shows whether its
 *     writer counted characters or bytes
 * @param gapped whether each field but the last must end in a space
 */
public record FixedWidths(List<Integer> characters, boolean full, boolean gapped) {
  int total() {
    return characters.stream().mapToInt(Integer::intValue).sum();
  }
}
