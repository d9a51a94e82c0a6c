package dev.sluice.internal.value;

import dev.sluice.internal.base.Bytes;
import dev.sluice.internal.base.Swar;

/** hstore, as the server writes it: {@code "a"=>"1", "b"=>NULL}. The server sorts the keys. */
final class HstoreEncoder extends Encoder {
  private static final long QUOTES = Swar.repeat('"');
  private static final long BACKSLASHES = Swar.repeat('\\');
  private static final String NULL = "null";

  @Override
  public boolean encode(byte[] bytes, int from, int to, Bytes out) {
    int header = out.claim(2 * Integer.BYTES);
    int count = 0;
    for (int at = from; at < to; count++) {
      if (count > 0 && bytes[at++] != ',') {
        return false;
      }
      at = putQuoted(bytes, bytes[at] == ' ' ? at + 1 : at, to, out);
      if (at < 0 || bytes[at] != '=' || bytes[at + 1] != '>') {
        return false;
      }
      at += 2;
      if (Digits.spells(bytes, at, Math.min(at + NULL.length(), to), NULL)) {
        out.putNullField();
        at += NULL.length();
      } else {
        at = putQuoted(bytes, at, to, out);
      }
      if (at < 0) {
        return false;
      }
    }
    endField(header, out);
    out.setInt(header + Integer.BYTES, count);
    return true;
  }

  /** Returns the index after the closing quote, or -1. */
  private static int putQuoted(byte[] bytes, int from, int to, Bytes out) {
    if (from >= to || bytes[from] != '"') {
      return -1;
    }
    int header = out.claim(Integer.BYTES);
    int pending = from + 1;
    int end = Swar.find(bytes, pending, to, QUOTES, BACKSLASHES);
    while (end < to && bytes[end] == '\\') {
      out.put(bytes, pending, end);
      pending = end + 1;
      end = Swar.find(bytes, end + 2, to, QUOTES, BACKSLASHES);
    }
    out.put(bytes, pending, end);
    endField(header, out);
    return end < to ? end + 1 : -1;
  }
}
