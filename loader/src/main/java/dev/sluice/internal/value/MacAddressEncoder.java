package dev.sluice.internal.value;

import dev.sluice.internal.base.Bytes;

/** macaddr and macaddr8, with a colon or a dash between each two bytes, or with nothing. */
final class MacAddressEncoder extends Encoder {
  private static final int SHORT = 6;

  private final int width;

  MacAddressEncoder(int width) {
    this.width = width;
  }

  @Override
  public boolean encode(byte[] bytes, int from, int to, Bytes out) {
    byte separator = bytes[from + 2];
    int gap = separator == ':' || separator == '-' ? 1 : 0;
    int count = (to - from + gap) / (2 + gap);
    if ((count != width && count != SHORT) || count * (2 + gap) - gap != to - from) {
      return false;
    }
    // The server widens six bytes to eight itself.
    out.putInt(count);
    for (int at = from; at < to; at += 2 + gap) {
      if (!Digits.putHex(bytes, at, at + 2, out)
          || (gap > 0 && at > from && bytes[at - 1] != separator)) {
        return false;
      }
    }
    return true;
  }
}
