package dev.sluice.internal.value;

import dev.sluice.internal.base.Bytes;
import dev.sluice.internal.base.Swar;

/**
 * Writes one value as a length-prefixed binary field. An encoder abstains, it never judges: it
 * returns false for anything but a plain spelling that the server is sure to read the same way, and
 * the caller then discards what it wrote. Each worker has its own encoders.
 *
 * <p>It is a class because the hot loop calls it for each field, and an interface call costs more.
 */
public abstract class Encoder {

  /** Encodes UTF-8 text. The array has {@link Swar#SLACK} spare bytes. */
  public abstract boolean encode(byte[] bytes, int from, int to, Bytes out);

  public boolean encodeLong(long value, Bytes out) {
    return false;
  }

  public boolean encodeDouble(double value, Bytes out) {
    return false;
  }

  public boolean encodeFloat(float value, Bytes out) {
    return false;
  }

  public boolean encodeBoolean(boolean value, Bytes out) {
    return false;
  }

  /** Encodes {@code unscaled / 10^scale}. */
  public boolean encodeDecimal(long unscaled, int scale, Bytes out) {
    return false;
  }

  public boolean encodeDate(long epochDay, Bytes out) {
    return false;
  }

  /** Encodes microseconds since 1970: an instant if {@code zoned}, else a wall-clock time. */
  public boolean encodeTimestamp(long epochMicros, boolean zoned, Bytes out) {
    return false;
  }

  public boolean encodeBinary(byte[] value, Bytes out) {
    return false;
  }
}
