package dev.sluice.internal.format;

/** Yields the whole record as its one field. */
public final class WholeSplitter implements Splitter {
  private final boolean skipsBlanks;

  public WholeSplitter(boolean skipsBlanks) {
    this.skipsBlanks = skipsBlanks;
  }

  @Override
  public boolean split(byte[] bytes, int from, int to, Fields fields) {
    fields.reset(bytes);
    fields.add(from, to, 0);
    return !skipsBlanks || JsonValueScanner.skipSpace(bytes, from, to) < to;
  }
}
