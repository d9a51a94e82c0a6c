package dev.sluice.internal.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.internal.base.Bytes;
import java.util.Arrays;
import java.util.List;

/** An enum, whose binary form is its label. */
final class EnumEncoder extends Encoder {
  private final byte[][] sorted;

  EnumEncoder(List<String> labels) {
    sorted =
        labels.stream()
            .map(label -> label.getBytes(UTF_8))
            .sorted(Arrays::compare)
            .toArray(byte[][]::new);
  }

  @Override
  public boolean encode(byte[] bytes, int from, int to, Bytes out) {
    int low = 0;
    int high = sorted.length - 1;
    while (low <= high) {
      int middle = (low + high) >>> 1;
      int order = Arrays.compare(sorted[middle], 0, sorted[middle].length, bytes, from, to);
      if (order == 0) {
        out.putPaddedField(bytes, from, to);
        return true;
      } else if (order < 0) {
        low = middle + 1;
      } else {
        high = middle - 1;
      }
    }
    return false;
  }
}
