package dev.sluice.internal.base;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;

class Utf8Test {
  /** The bytes on both sides of each of UTF-8's limits. */
  private static final byte[] EDGES =
      HexFormat.of().parseHex("00017f808f909fa0bfc0c1c2dfe0e1ecedeeeff0f1f3f4f5ff");

  @Test
  void takesForTextWhatTheJdkDecodesAndHasNoNul() {
    List<String> wrong = new ArrayList<>();
    byte[] bytes = new byte[4 + Swar.SLACK];
    for (int length = 1; length <= 4; length++) {
      for (int number = 0; number < Math.powExact(EDGES.length, length); number++) {
        for (int at = 0, rest = number; at < length; at++, rest /= EDGES.length) {
          bytes[at] = EDGES[rest % EDGES.length];
        }
        String decoded = new String(bytes, 0, length, UTF_8);
        boolean text =
            decoded.indexOf(0) < 0
                && Arrays.equals(decoded.getBytes(UTF_8), Arrays.copyOf(bytes, length));
        if (Utf8.isText(bytes, 0, length) != text) {
          wrong.add(HexFormat.of().formatHex(bytes, 0, length));
        }
      }
    }
    assertThat(wrong).isEmpty();
  }
}
