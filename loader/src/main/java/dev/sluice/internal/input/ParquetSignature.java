package dev.sluice.internal.input;

import dev.sluice.internal.base.Swar;
import java.io.IOException;
import java.io.InputStream;

/** Tells Parquet from text, even from text whose first field is called PAR1. */
public final class ParquetSignature {
  private static final String START = "PAR";
  private static final int MAGIC_BYTES = 4;
  private static final int BYTES = 8;

  private ParquetSignature() {}

  /** Waits for no more of a slow stream than it takes to tell. */
  public static boolean matches(Window head) {
    while (head.available() < BYTES
        && !head.ended()
        && !head.isBroken()
        && mayMatch(head.bytes(), head.start(), head.available())) {
      head.fill(BYTES);
    }
    return matches(head.bytes(), head.start(), head.available());
  }

  /** Says whether the input is Parquet as it is stored. */
  static boolean matches(Input input) throws IOException {
    try (InputStream in = input.open(0, BYTES)) {
      byte[] start = new byte[BYTES + Swar.SLACK];
      return matches(start, 0, in.readNBytes(start, 0, BYTES));
    }
  }

  private static boolean mayMatch(byte[] bytes, int from, int length) {
    for (int at = 0; at < Math.min(length, START.length()); at++) {
      if (bytes[from + at] != START.charAt(at)) {
        return false;
      }
    }
    return Swar.find(bytes, from, from + length, Swar.LF) == from + length
        || length < MAGIC_BYTES + 1
        || bytes[from + 3] == 'E';
  }

  /** After the magic comes a Thrift header or a length, and either has a control character. */
  private static boolean matches(byte[] bytes, int from, int length) {
    if (length <= MAGIC_BYTES
        || !mayMatch(bytes, from, START.length())
        || (bytes[from + 3] != '1' && bytes[from + 3] != 'E')) {
      return false;
    }
    for (int at = from + MAGIC_BYTES; at < from + Math.min(length, BYTES); at++) {
      if (bytes[at] >= 0 && bytes[at] < ' ' && !Character.isWhitespace(bytes[at])) {
        return true;
      }
    }
    return false;
  }
}
