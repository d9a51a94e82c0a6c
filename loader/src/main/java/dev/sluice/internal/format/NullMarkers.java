package dev.sluice.internal.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.List;
import java.util.Set;

/** The spellings that stand for NULL. As in COPY, naming any replaces the format's own. */
public final class NullMarkers {
  private static final Set<String> COMMON =
      Set.of(
          "NULL", "null", "Null", "(null)", "<null>", "[NULL]", "NA", "N/A", "n/a", "#N/A", "<NA>",
          "NaN", "nan", "None");

  private final byte[][] markers;

  NullMarkers(List<String> named, String own) {
    markers =
        (named.isEmpty() ? List.of(own) : named)
            .stream().map(marker -> marker.getBytes(UTF_8)).toArray(byte[][]::new);
  }

  /** Says whether some program writes this word for NULL. */
  public static boolean isCommon(String word) {
    return COMMON.contains(word);
  }

  boolean isOnlyEmpty() {
    return markers.length == 1 && markers[0].length == 0;
  }

  boolean match(byte[] bytes, int from, int to) {
    for (byte[] marker : markers) {
      if (marker.length == to - from && Arrays.equals(bytes, from, to, marker, 0, marker.length)) {
        return true;
      }
    }
    return false;
  }

  /** Returns the kind of an unquoted field. */
  int kindOf(byte[] bytes, int from, int to) {
    return match(bytes, from, to) ? Fields.NULL : from == to ? Fields.NULL_UNLESS_TEXT : 0;
  }
}
