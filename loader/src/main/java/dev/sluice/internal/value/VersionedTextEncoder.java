package dev.sluice.internal.value;

import dev.sluice.internal.base.Bytes;

/** jsonb and ltree, which the server parses from text even in binary. */
final class VersionedTextEncoder extends Encoder {
  private static final int FORMAT_VERSION = 1;

  @Override
  public boolean encode(byte[] bytes, int from, int to, Bytes out) {
    out.putInt(to - from + 1);
    out.put(FORMAT_VERSION);
    out.put(bytes, from, to);
    return true;
  }
}
