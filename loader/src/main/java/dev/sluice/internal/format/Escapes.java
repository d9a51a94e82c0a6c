package dev.sluice.internal.format;

import dev.sluice.internal.base.Swar;

/** Tells escaped bytes from those that have their meaning. */
final class Escapes {
  private static final long BACKSLASHES = Swar.repeat('\\');

  private Escapes() {}

  /** Says whether an odd run of escapes, not reaching before {@code from}, precedes the byte. */
  static boolean isEscaped(byte[] bytes, int from, int at, byte escape) {
    int run = at;
    while (run > from && bytes[run - 1] == escape) {
      run--;
    }
    return (at - run) % 2 == 1;
  }

  /** Returns the first index of the repeated byte that no backslash escapes, or {@code to}. */
  static int findUnescaped(byte[] bytes, int from, int to, long wanted) {
    int at = Swar.find(bytes, from, to, wanted, BACKSLASHES);
    while (at < to && bytes[at] == '\\') {
      at = Swar.find(bytes, at + 2, to, wanted, BACKSLASHES);
    }
    return at;
  }
}
