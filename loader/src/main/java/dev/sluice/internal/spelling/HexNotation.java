package dev.sluice.internal.spelling;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.sluice.internal.base.Bytes;
import dev.sluice.internal.base.RecordError;
import dev.sluice.internal.base.Words;
import java.util.HexFormat;

/** Bytes as SQL Server and MySQL write them: {@code 0xCAFE} or {@code X'CAFE'}. */
record HexNotation(String column) implements Notation {
  private static final int LONGEST_SHOWN = 100;

  @Override
  public boolean mayApply(byte[] bytes, int from, int to) {
    return to - from >= 2 && (isPrefixed(bytes, from) || isQuoted(bytes, from, to));
  }

  private static boolean isPrefixed(byte[] bytes, int from) {
    return bytes[from] == '0' && (bytes[from + 1] | 0x20) == 'x';
  }

  private static boolean isQuoted(byte[] bytes, int from, int to) {
    return (bytes[from] | 0x20) == 'x'
        && bytes[from + 1] == '\''
        && to - from > 2
        && bytes[to - 1] == '\'';
  }

  @Override
  public boolean rewrite(byte[] bytes, int from, int to, Bytes out) {
    int end = isPrefixed(bytes, from) ? to : to - 1;
    for (int at = from + 2; at < end; at++) {
      if (!HexFormat.isHexDigit(bytes[at])) {
        return false;
      }
    }
    if ((end - from) % 2 == 1) {
      String shown = new String(bytes, from, Math.min(to - from, LONGEST_SHOWN), ISO_8859_1);
      throw new RecordError(
          RecordError.BAD_VALUE,
          column,
          Words.quoted(shown) + " has an odd number of hex digits. Was it cut off?",
          "");
    }
    out.put('\\');
    out.put('x');
    out.put(bytes, from + 2, end);
    return true;
  }
}
