package dev.sluice.internal.value;

import dev.sluice.internal.base.Bytes;
import java.util.UUID;

/** uuid, with all of its dashes or none. */
final class UuidEncoder extends Encoder {
  @Override
  public boolean encode(byte[] bytes, int from, int to, Bytes out) {
    if (to - from == 32) {
      out.putInt(16);
      return Digits.putHex(bytes, from, to, out);
    } else if (to - from != 36) {
      return false;
    }
    out.putInt(16);
    int at = from;
    for (int dash = from + 8; dash <= from + 23; at = dash + 1, dash += 5) {
      if (bytes[dash] != '-' || !Digits.putHex(bytes, at, dash, out)) {
        return false;
      }
    }
    return Digits.putHex(bytes, at, to, out);
  }

  @Override
  boolean encodeUuid(UUID value, Bytes out) {
    out.putInt(16);
    out.putWords(value.getMostSignificantBits(), value.getLeastSignificantBits(), 16);
    return true;
  }
}
