package dev.sluice.internal.value;

import dev.sluice.internal.base.Bytes;
import dev.sluice.internal.base.Swar;
import java.util.List;

/** One-dimensional arrays, written without spaces around their elements. */
final class ArrayEncoder extends Encoder {
  private static final long QUOTES = Swar.repeat('"');
  private static final long BACKSLASHES = Swar.repeat('\\');

  private final int elementOid;
  private final char delimiter;
  private final Encoder elements;
  private final Bytes unescaped = new Bytes();

  ArrayEncoder(PgType element, Encoder elements) {
    elementOid = element.oids().declared();
    delimiter = element.delimiter();
    this.elements = elements;
  }

  @Override
  public boolean encode(byte[] bytes, int from, int to, Bytes out) {
    if (to - from < 2 || bytes[from] != '{' || bytes[to - 1] != '}') {
      return false;
    }
    int header = out.claim(Integer.BYTES);
    out.putArrayHeader(elementOid, 0);
    int close = to - 1;
    int count = 0;
    int at = from;
    while (at < close && to - from > 2) {
      at =
          bytes[at + 1] == '"'
              ? quoted(bytes, at + 2, close, out)
              : bare(bytes, at + 1, close, out);
      if (at < 0 || (at < close && bytes[at] != delimiter)) {
        return false;
      }
      count++;
    }
    endField(header, out);
    out.setInt(header + 16, count);
    return true;
  }

  @Override
  boolean encodeList(List<?> values, Bytes out) {
    int header = out.claim(Integer.BYTES);
    out.putArrayHeader(elementOid, values.size());
    for (Object value : values) {
      if (value == null) {
        out.putNullField();
      } else if (!elements.encodeObject(value, out)) {
        return false;
      }
    }
    endField(header, out);
    return true;
  }

  /** Returns the index after the element, or -1. */
  private int bare(byte[] bytes, int from, int to, Bytes out) {
    int end = from;
    for (; end < to && bytes[end] != delimiter; end++) {
      int code = bytes[end] & 0xFF;
      if (code <= ' ' || code == '"' || code == '\\' || code == '{' || code == '}') {
        return -1;
      }
    }
    if (Digits.spells(bytes, from, end, "null")) {
      out.putNullField();
      return end;
    }
    return end > from && elements.encode(bytes, from, end, out) ? end : -1;
  }

  private int quoted(byte[] bytes, int from, int to, Bytes out) {
    int end = Swar.find(bytes, from, to, QUOTES, BACKSLASHES);
    if (end < to && bytes[end] == '"') {
      return elements.encode(bytes, from, end, out) ? end + 1 : -1;
    }
    unescaped.reset(1 << 20);
    int pending = from;
    while (end < to && bytes[end] == '\\') {
      unescaped.put(bytes, pending, end);
      pending = end + 1;
      end = Swar.find(bytes, end + 2, to, QUOTES, BACKSLASHES);
    }
    if (end >= to) {
      return -1;
    }
    unescaped.put(bytes, pending, end);
    return elements.encode(unescaped.array(), 0, unescaped.size(), out) ? end + 1 : -1;
  }
}
