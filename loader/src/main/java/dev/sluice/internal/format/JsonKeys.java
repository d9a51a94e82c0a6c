package dev.sluice.internal.format;

import dev.sluice.internal.base.RecordError;

/** Says which field each key of a JSON object fills, and in what form. */
public interface JsonKeys {
  int IGNORED = -1;

  /** A key on the way to a path, and with no field of its own. Each key inside it counts as one. */
  int OPENED = -2;

  /** The text that a field wants. */
  enum Form {
    /** A string's content, and any other value as it is written. */
    PLAIN,
    /** The same, but MongoDB's ids are bytes. */
    BYTES,
    /** Every value as it is written. */
    JSON,
    /** An array as a PostgreSQL array of plain elements. */
    ARRAY,
    /** The same, but MongoDB's ids are bytes. */
    BYTES_ARRAY,
    /** An array as a PostgreSQL array of JSON elements. */
    JSON_ARRAY;

    boolean isArray() {
      return this == ARRAY || this == BYTES_ARRAY || this == JSON_ARRAY;
    }
  }

  /** Returns how many fields there are so far. */
  int width();

  /**
   * Returns the field of a key or path, or {@link #IGNORED} or {@link #OPENED}.
   *
   * @throws RecordError if the key is not allowed
   */
  int fieldOf(String key);

  Form form(int field);

  JsonPaths paths();
}
