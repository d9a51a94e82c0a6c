package dev.sluice.internal.input;

import dev.sluice.internal.base.Swar;

/** Line breaks: LF, CRLF or a lone CR. */
public final class Lines {
  private Lines() {}

  /** Returns the index after the break at {@code at}, or -1 if an LF may yet follow its CR. */
  public static int after(byte[] bytes, int at, int limit, boolean ended) {
    if (bytes[at] == '\n') {
      return at + 1;
    } else if (at + 1 == limit) {
      return ended ? limit : -1;
    }
    return bytes[at + 1] == '\n' ? at + 2 : at + 1;
  }

  public static int count(byte[] bytes, int from, int to) {
    int lines = 0;
    int at = Swar.find(bytes, from, to, Swar.LF, Swar.CR);
    while (at < to) {
      lines++;
      at = Swar.find(bytes, after(bytes, at, to, true), to, Swar.LF, Swar.CR);
    }
    return lines;
  }

  public static boolean isBreak(byte value) {
    return value == '\n' || value == '\r';
  }
}
