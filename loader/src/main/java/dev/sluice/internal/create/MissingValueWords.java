package dev.sluice.internal.create;

import dev.sluice.internal.value.Digits;
import java.util.List;

/** What programs and people write where they have no value. */
final class MissingValueWords {
  private static final List<String> WORDS =
      List.of(
          "na",
          "n/a",
          "#n/a",
          "<na>",
          "n.a.",
          "nan",
          "nat",
          "null",
          "(null)",
          "<null>",
          "none",
          "nil",
          "missing",
          "\\n",
          "-",
          "--",
          "?",
          ".",
          "..",
          "0000-00-00",
          "0000-00-00 00:00:00");

  private MissingValueWords() {}

  static boolean contains(byte[] bytes, int from, int to) {
    for (String word : WORDS) {
      if (Digits.spells(bytes, from, to, word)) {
        return true;
      }
    }
    return false;
  }
}
