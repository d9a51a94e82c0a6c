package dev.sluice.internal.write;

import dev.sluice.internal.base.Bytes;
import dev.sluice.internal.value.PgType;
import org.jspecify.annotations.Nullable;

/** Tells the values that a type's modifier is sure not to round, pad or cut. */
@FunctionalInterface
public interface ModifierCheck {
  boolean keeps(Bytes bytes, int at, int length, boolean binary);

  /**
   * Returns the check for a type with a modifier, or null if there is none.
   *
   * @param onlyCompared whether padding, with zeros or spaces, cannot show
   */
  static @Nullable ModifierCheck of(PgType type, boolean onlyCompared) {
    // A length, or a numeric's precision and scale, is stored with four added.
    int limit = type.modifier() - Integer.BYTES;
    return switch (type.receiver()) {
      case "varcharrecv" ->
          (bytes, at, length, _) -> length <= limit || bytes.array()[at + length - 1] != ' ';
      case "bpcharrecv" ->
          (bytes, at, length, _) -> onlyCompared || (length == limit && isAscii(bytes, at, length));
      case "numeric_recv" -> ofScale(((limit & 0x7ff) ^ 0x400) - 0x400, onlyCompared);
      case "timestamp_recv", "timestamptz_recv", "time_recv" -> ofPrecision(type.modifier());
      default -> null;
    };
  }

  private static ModifierCheck ofScale(int scale, boolean onlyCompared) {
    return (bytes, at, length, binary) -> {
      int sent = binary ? bytes.intAt(at + Integer.BYTES) & 0xffff : decimals(bytes, at, length);
      return sent >= 0 && (onlyCompared ? sent <= scale : sent == scale);
    };
  }

  private static ModifierCheck ofPrecision(int digits) {
    long unit = Math.powExact(10L, 6 - digits);
    return (bytes, at, length, binary) -> {
      if (!binary) {
        int sent = decimals(bytes, at, length);
        return sent >= 0 && sent <= digits;
      }
      long micros =
          (long) bytes.intAt(at) << 32 | Integer.toUnsignedLong(bytes.intAt(at + Integer.BYTES));
      return micros % unit == 0;
    };
  }

  /** Counts the digits after the point. Returns -1 for a word or an exponent. */
  private static int decimals(Bytes bytes, int at, int length) {
    int count = 0;
    boolean inFraction = false;
    for (int next = at; next < at + length; next++) {
      byte one = bytes.array()[next];
      if (one >= '0' && one <= '9') {
        count += inFraction ? 1 : 0;
      } else if (".+-: TZ".indexOf(one) >= 0) {
        inFraction = one == '.';
      } else {
        return -1;
      }
    }
    return count;
  }

  private static boolean isAscii(Bytes bytes, int at, int length) {
    for (int next = at; next < at + length; next++) {
      if (bytes.array()[next] < 0) {
        return false;
      }
    }
    return true;
  }
}
