package dev.sluice.internal.value;

import dev.sluice.internal.base.Bytes;
import dev.sluice.internal.base.Swar;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The system's ranges and multiranges, written without spaces. The server compares the bounds, and
 * puts the value in its canonical form, as it does with text.
 */
final class RangeEncoder extends Encoder {
  /** The receiver of the bounds, by the oid of a range or multirange. */
  private static final Map<Integer, String> BOUNDS =
      Map.ofEntries(
          Map.entry(3904, "int4recv"),
          Map.entry(4451, "int4recv"),
          Map.entry(3926, "int8recv"),
          Map.entry(4536, "int8recv"),
          Map.entry(3906, "numeric_recv"),
          Map.entry(4532, "numeric_recv"),
          Map.entry(3912, "date_recv"),
          Map.entry(4535, "date_recv"),
          Map.entry(3908, "timestamp_recv"),
          Map.entry(4533, "timestamp_recv"),
          Map.entry(3910, "timestamptz_recv"),
          Map.entry(4534, "timestamptz_recv"));

  private static final int EMPTY = 1;
  private static final int HOLDS_LOWER = 2;
  private static final int HOLDS_UPPER = 4;
  private static final int NO_LOWER = 8;
  private static final int NO_UPPER = 16;
  private static final long COMMAS = Swar.repeat(',');
  private static final long BRACKETS = Swar.repeat(']');
  private static final long PARENTHESES = Swar.repeat(')');

  private final Encoder bounds;
  private final boolean multiple;

  RangeEncoder(Encoder bounds, boolean multiple) {
    this.bounds = bounds;
    this.multiple = multiple;
  }

  static @Nullable String receiverOfBounds(PgType type) {
    return BOUNDS.get(type.oids().base());
  }

  @Override
  public boolean encode(byte[] bytes, int from, int to, Bytes out) {
    if (!multiple) {
      return putRange(bytes, from, to, out);
    } else if (to - from < 2 || bytes[from] != '{' || bytes[to - 1] != '}') {
      return false;
    }
    int header = out.claim(2 * Integer.BYTES);
    int close = to - 1;
    int count = 0;
    for (int at = from; at < close && to - from > 2; count++) {
      int start = at + 1;
      at = Swar.find(bytes, start, close, BRACKETS, PARENTHESES) + 1;
      if (at > close || (at < close && bytes[at] != ',') || !putRange(bytes, start, at, out)) {
        return false;
      }
    }
    endField(header, out);
    out.setInt(header + Integer.BYTES, count);
    return true;
  }

  private boolean putRange(byte[] bytes, int from, int to, Bytes out) {
    if (Digits.spells(bytes, from, to, "empty")) {
      out.putByteField(EMPTY);
      return true;
    }
    // No encoder of bounds takes a comma, a quote or a backslash, so none can hide here.
    int comma = Swar.find(bytes, from, to, COMMAS);
    if (comma == to
        || (bytes[from] != '[' && bytes[from] != '(')
        || (bytes[to - 1] != ']' && bytes[to - 1] != ')')) {
      return false;
    }
    boolean lower = comma > from + 1;
    boolean upper = comma < to - 2;
    int header = out.claim(Integer.BYTES);
    out.put(
        (!lower ? NO_LOWER : bytes[from] == '[' ? HOLDS_LOWER : 0)
            | (!upper ? NO_UPPER : bytes[to - 1] == ']' ? HOLDS_UPPER : 0));
    boolean sure =
        (!lower || putBound(bytes, from + 1, comma, out))
            && (!upper || putBound(bytes, comma + 1, to - 1, out));
    endField(header, out);
    return sure;
  }

  private boolean putBound(byte[] bytes, int from, int to, Bytes out) {
    int quotes = to - from > 2 && bytes[from] == '"' && bytes[to - 1] == '"' ? 1 : 0;
    return (bounds instanceof TemporalEncoder times && !Digits.isDigit(bytes[from + quotes]))
        ? times.encodeInfinity(bytes, from + quotes, to - quotes, out)
        : bounds.encode(bytes, from + quotes, to - quotes, out);
  }
}
