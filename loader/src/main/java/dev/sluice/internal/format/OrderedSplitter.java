package dev.sluice.internal.format;

/** A splitter that finds fields in their order, and so can pass each on as it is found. */
public interface OrderedSplitter extends Splitter {
  /** As {@link #split}, into any sink. */
  boolean splitInto(byte[] bytes, int from, int to, FieldSink sink);

  @Override
  default boolean split(byte[] bytes, int from, int to, Fields fields) {
    return splitInto(bytes, from, to, fields);
  }
}
