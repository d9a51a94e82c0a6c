package dev.sluice.internal.value;

import dev.sluice.internal.base.Bytes;

/** bytea in the hex format. */
final class ByteaEncoder extends Encoder {
  @Override
  public boolean encode(byte[] bytes, int from, int to, Bytes out) {
    if (to - from < 2 || bytes[from] != '\\' || bytes[from + 1] != 'x') {
      return false;
    }
    out.putInt((to - from - 2) / 2);
    return Digits.putHex(bytes, from + 2, to, out);
  }

  @Override
  public boolean encodeBinary(byte[] value, Bytes out) {
    out.putField(value, 0, value.length);
    return true;
  }
}
