package dev.sluice.internal.format;

/** Which records count as blank. */
enum Blanks {
  NONE,
  EMPTY,
  /** Also records of delimiters and spaces. */
  VALUELESS;

  boolean include(byte[] bytes, int from, int to, Delimiter delimiter) {
    if (this != VALUELESS) {
      return this == EMPTY && from == to;
    }
    for (int at = from; at < to; ) {
      if (bytes[at] == delimiter.first() && delimiter.isAt(bytes, at, to)) {
        at += delimiter.length();
      } else if (bytes[at] == ' ' || bytes[at] == '\t') {
        at++;
      } else {
        return false;
      }
    }
    return true;
  }
}
