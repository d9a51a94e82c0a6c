package dev.sluice.internal.value;

import dev.sluice.internal.base.Bytes;
import dev.sluice.internal.base.Swar;

/** point, as "(x,y)". */
final class PointEncoder extends Encoder {
  private static final long COMMAS = Swar.repeat(',');

  private final Encoder doubles = new FloatEncoder(false);
  private final Bytes number = new Bytes();

  @Override
  public boolean encode(byte[] bytes, int from, int to, Bytes out) {
    int comma = Swar.find(bytes, from, to, COMMAS);
    out.putInt(2 * Double.BYTES);
    return comma < to
        && bytes[from] == '('
        && bytes[to - 1] == ')'
        && put(bytes, from + 1, comma, out)
        && put(bytes, bytes[comma + 1] == ' ' ? comma + 2 : comma + 1, to - 1, out);
  }

  private boolean put(byte[] bytes, int from, int to, Bytes out) {
    number.truncate(0);
    if (!doubles.encode(bytes, from, to, number)) {
      return false;
    }
    out.putPadded(number.array(), Integer.BYTES, number.size());
    return true;
  }
}
