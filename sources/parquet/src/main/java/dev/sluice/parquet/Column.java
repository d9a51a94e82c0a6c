package dev.sluice.parquet;

import org.apache.parquet.format.Type;

/**
 * A leaf of the schema, which has a chunk of pages in each row group.
 *
 * @param length the bytes in each value, or 0 if they vary
 * @param presentLevel the definition level of a value that is not null
 * @param depth the number of lists that it lies in
 */
record Column(
    int index,
    String path,
    Type physical,
    int length,
    ValueType type,
    int presentLevel,
    int depth) {
  boolean isRepeated() {
    return depth > 0;
  }

  /** Says whether its values are bytes, where the others each fit in a long. */
  boolean isBinary() {
    return physical == Type.BYTE_ARRAY
        || physical == Type.FIXED_LEN_BYTE_ARRAY
        || physical == Type.INT96;
  }
}
