package dev.sluice.internal.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.internal.base.Swar;
import java.util.Arrays;

/** Finds a delimiter of any length. Of two that overlap, as in {@code :::}, the first counts. */
final class Delimiter {
  private final byte[] padded;
  private final int length;
  private final long firsts;

  Delimiter(String text) {
    byte[] bytes = text.getBytes(UTF_8);
    length = bytes.length;
    padded = Arrays.copyOf(bytes, length + Swar.SLACK);
    firsts = Swar.repeat(padded[0]);
  }

  int length() {
    return length;
  }

  byte first() {
    return padded[0];
  }

  /** Returns its first byte, repeated. */
  long firsts() {
    return firsts;
  }

  boolean holds(byte value) {
    return Swar.find(padded, 0, length, Swar.repeat(value)) < length;
  }

  boolean isAt(byte[] bytes, int at, int to) {
    return at + length <= to && Swar.startsWith(bytes, at, padded, length);
  }

  /** Returns where the next one begins, or {@code to}. */
  int find(byte[] bytes, int from, int to) {
    int at = Swar.find(bytes, from, to, firsts);
    while (at < to && !isAt(bytes, at, to)) {
      at = Swar.find(bytes, at + 1, to, firsts);
    }
    return at;
  }
}
