package dev.sluice.internal.value;

import dev.sluice.internal.base.Bytes;

/** bit and bit varying, as ones and zeros. */
final class BitsEncoder extends Encoder {
  private final int least;
  private final int most;

  /** {@code length} is negative if any will do. */
  BitsEncoder(int length, boolean varying) {
    least = varying ? 0 : length;
    most = length < 0 ? Integer.MAX_VALUE : length;
  }

  @Override
  public boolean encode(byte[] bytes, int from, int to, Bytes out) {
    out.putInt(Integer.BYTES + Math.ceilDiv(to - from, Byte.SIZE));
    out.putInt(to - from);
    int seen = 0;
    for (int start = from; start < to; start += Byte.SIZE) {
      int eight = 0;
      for (int at = start; at < start + Byte.SIZE; at++) {
        int bit = at < to ? bytes[at] ^ '0' : 0;
        seen |= bit;
        eight = eight << 1 | bit;
      }
      out.put(eight);
    }
    return (seen & ~1) == 0 && to - from >= least && to - from <= most;
  }
}
