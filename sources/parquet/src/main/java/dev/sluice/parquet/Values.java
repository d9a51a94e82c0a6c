package dev.sluice.parquet;

import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/** A page's values, without its nulls, which are read in order. */
interface Values {
  /** A page of nulls may have not even its encoding's header. */
  Values NONE =
      (_, _, _) -> {
        throw new Damage("a page ends before its values do");
      };

  /** Puts the next values in the vector's entries from {@code at} on, which are reserved. */
  void read(Vector into, int at, int count);

  /** The usual encodings are read here in bulk, and the others by parquet-java. */
  static Values of(
      Column column, PageBody page, byte[] content, int from, @Nullable Vector dictionary) {
    int to = page.length();
    if (page.usesDictionary()) {
      if (dictionary == null) {
        throw new Damage("its dictionary is missing");
      }
      var indexes = new RunLengths(content, from + 1, to, content[from]);
      return (into, at, count) -> into.lookUp(dictionary, indexes, at, count);
    } else if (page.encoding() == Encoding.PLAIN) {
      return new PlainValues(column, content, from, to);
    } else if (page.encoding() == Encoding.RLE && column.physical() == Type.BOOLEAN) {
      var truths = new RunLengths(content, from + Integer.BYTES, to, 1);
      return (into, at, count) -> into.widen(truths, at, count);
    }
    return LibraryValues.of(column, page.encoding(), page.entries(), content, from, to);
  }
}
