package dev.sluice.internal.spelling;

import dev.sluice.internal.base.Bytes;
import dev.sluice.internal.base.Message;
import dev.sluice.internal.base.Swar;
import java.util.Arrays;

/** Decimal commas, thousands separators, and the ways to write a minus. */
public final class NumberSpelling implements Spelling {
  public static final int POINT = 1;
  public static final int COMMA = 2;

  private final Bytes discarded = new Bytes();

  @Override
  public int readings(byte[] bytes, int from, int to) {
    discarded.truncate(0);
    return (rewrite(bytes, from, to, POINT, discarded) ? POINT : 0)
        | (rewrite(bytes, from, to, COMMA, discarded) ? COMMA : 0);
  }

  @Override
  public boolean isIndifferent(byte[] bytes, int from, int to) {
    return Swar.find(bytes, from, to, Swar.repeat('.'), Swar.repeat(',')) == to;
  }

  @Override
  public boolean rewrite(byte[] bytes, int from, int to, int convention, Bytes out) {
    // Most values have no sign, spaces or separators, and need only their mark replaced.
    int mark = Swar.skipDigits(bytes, from, to);
    boolean marked = mark < to && bytes[mark] == (convention == POINT ? '.' : ',');
    if (mark == from || (marked ? Swar.skipDigits(bytes, mark + 1, to) : mark) < to) {
      return rewriteAny(bytes, from, to, convention, out);
    }
    out.put(bytes, from, to);
    if (marked) {
      out.array()[out.size() - (to - mark)] = '.';
    }
    return true;
  }

  private static boolean rewriteAny(byte[] bytes, int from, int to, int convention, Bytes out) {
    int at = from;
    int end = to;
    while (at < end && bytes[at] == ' ') {
      at++;
    }
    while (end > at && bytes[end - 1] == ' ') {
      end--;
    }
    if (at == end) {
      return false;
    }
    int unsigned = at;
    if (bytes[at] == '-' || bytes[at] == '+') {
      unsigned++;
    } else if (is(bytes, at, end, 0xE2, 0x88, 0x92)) {
      unsigned += 3;
    } else if (bytes[at] == '(' && bytes[end - 1] == ')') {
      unsigned++;
      end--;
    }
    if (unsigned == at && bytes[end - 1] == '-') {
      end--;
      out.put('-');
    } else if (unsigned > at && bytes[at] != '+') {
      out.put('-');
    }
    return rewriteUnsigned(bytes, unsigned, end, convention == POINT ? '.' : ',', out);
  }

  private static boolean rewriteUnsigned(byte[] bytes, int from, int to, char mark, Bytes out) {
    int at = Swar.skipDigits(bytes, from, to);
    out.put(bytes, from, at);
    if (at < to && bytes[at] != mark && separatorLength(bytes, at, to) > 0) {
      at = at > from && at - from <= 3 && bytes[from] != '0' ? putGroups(bytes, at, to, out) : -1;
      if (at < 0) {
        return false;
      }
    }
    int digits = at - from;
    if (at < to && bytes[at] == mark) {
      int end = Swar.skipDigits(bytes, at + 1, to);
      out.put('.');
      out.put(bytes, at + 1, end);
      digits += end - at - 1;
      at = end;
    }
    if (at + 1 < to && (bytes[at] | 0x20) == 'e') {
      int exponent = bytes[at + 1] == '-' || bytes[at + 1] == '+' ? at + 2 : at + 1;
      out.put(bytes, at, to);
      return digits > 0 && exponent < to && Swar.skipDigits(bytes, exponent, to) == to;
    }
    return digits > 0 && at == to;
  }

  /** Groups have three digits; in the Indian style, two before the last. */
  private static int putGroups(byte[] bytes, int from, int to, Bytes out) {
    int length = separatorLength(bytes, from, to);
    int at = from;
    int digits = 0;
    while (at + length <= to && Arrays.equals(bytes, at, at + length, bytes, from, from + length)) {
      int end = Swar.skipDigits(bytes, at + length, to);
      digits = end - at - length;
      if (digits != 3 && (digits != 2 || bytes[from] != ',')) {
        return -1;
      }
      out.put(bytes, at + length, end);
      at = end;
    }
    return digits == 3 ? at : -1;
  }

  /** Either mark, an apostrophe, or a plain, no-break, thin or narrow space. */
  private static int separatorLength(byte[] bytes, int at, int to) {
    if (".,' ".indexOf(bytes[at]) >= 0) {
      return 1;
    } else if (to - at >= 2 && bytes[at] == (byte) 0xC2 && bytes[at + 1] == (byte) 0xA0) {
      return 2;
    }
    boolean wide =
        is(bytes, at, to, 0xE2, 0x80, 0xAF)
            || is(bytes, at, to, 0xE2, 0x80, 0x89)
            || is(bytes, at, to, 0xE2, 0x80, 0x99);
    return wide ? 3 : 0;
  }

  private static boolean is(byte[] bytes, int at, int to, int first, int second, int third) {
    return to - at >= 3
        && bytes[at] == (byte) first
        && bytes[at + 1] == (byte) second
        && bytes[at + 2] == (byte) third;
  }

  @Override
  public int all() {
    return POINT | COMMA;
  }

  @Override
  public String describe(int convention) {
    return convention == POINT ? "a decimal point" : "a decimal comma";
  }

  @Override
  public Message flag(int convention) {
    return Message.of("--decimal %s", convention == POINT ? "." : ",");
  }
}
