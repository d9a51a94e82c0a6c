package dev.sluice.internal.value;

import dev.sluice.internal.base.Bytes;
import dev.sluice.internal.base.Swar;

/**
 * Writes one value as a length-prefixed binary field. An encoder abstains, it never judges: it
 * returns false for anything but a plain spelling that the server is sure to read the same way, and
 * the caller then discards what it wrote. Each worker has its own encoders.
 */
public interface Encoder {
  /** Sends the text as it is, for the server to parse. */
  Encoder VERBATIM =
      (bytes, from, to, out) -> {
        out.putField(bytes, from, to);
        return true;
      };

  /** Encodes UTF-8 text. The array has {@link Swar#SLACK} spare bytes. */
  boolean encode(byte[] bytes, int from, int to, Bytes out);

  default boolean encodeLong(long value, Bytes out) {
    return false;
  }

  default boolean encodeDouble(double value, Bytes out) {
    return false;
  }

  default boolean encodeFloat(float value, Bytes out) {
    return false;
  }

  default boolean encodeBoolean(boolean value, Bytes out) {
    return false;
  }

  /** Encodes {@code unscaled / 10^scale}. */
  default boolean encodeDecimal(long unscaled, int scale, Bytes out) {
    return false;
  }

  default boolean encodeDate(long epochDay, Bytes out) {
    return false;
  }

  /** Encodes microseconds since 1970: an instant if {@code zoned}, else a wall-clock time. */
  default boolean encodeTimestamp(long epochMicros, boolean zoned, Bytes out) {
    return false;
  }

  default boolean encodeBinary(byte[] value, Bytes out) {
    return false;
  }
}
