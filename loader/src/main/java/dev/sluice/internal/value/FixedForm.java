package dev.sluice.internal.value;

import dev.sluice.internal.base.Bytes;

/**
 * A binary form that is a long, moved and cut to size, for as long as that lies in a range.
 *
 * @param width its bytes
 */
public record FixedForm(int width, long offset, long least, long most) {
  static FixedForm ofBits(int width) {
    return new FixedForm(width, 0, Long.MIN_VALUE, Long.MAX_VALUE);
  }

  /** Returns false, and writes nothing, for a value that is out of the range. */
  public boolean put(long value, Bytes out) {
    if (value < least || value > most) {
      return false;
    }
    out.putField(value + offset, width);
    return true;
  }
}
