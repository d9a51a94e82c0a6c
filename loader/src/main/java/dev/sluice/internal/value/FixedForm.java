package dev.sluice.internal.value;

/**
 * A binary form that is a long, moved and cut to size, for as long as that lies in a range.
 *
 * @param width its bytes
 */
public record FixedForm(int width, long offset, long least, long most) {
  static FixedForm ofBits(int width) {
    return new FixedForm(width, 0, Long.MIN_VALUE, Long.MAX_VALUE);
  }
}
