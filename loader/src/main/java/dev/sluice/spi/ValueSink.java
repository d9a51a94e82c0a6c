package dev.sluice.spi;

import dev.sluice.rows.RowBuilder;

/** A {@link RowBuilder} with the calls that a file format needs besides. */
public interface ValueSink extends RowBuilder {
  /** Text is read in place if its array has this many bytes after it, and is otherwise copied. */
  int SPARE_BYTES = 32;

  /** Values that repeat. They never change. */
  interface Dictionary {
    /** Returns the number of entries. */
    int size();

    /** Adds the entry as one value. */
    void write(int entry, ValueSink values);
  }

  /** JSON that is already written, as a member of a list or a map. */
  record JsonText(String text) {}

  /** Adds part of an array as UTF-8 text. */
  void addUtf8(byte[] text, int from, int to);

  /** Adds a dictionary's entry, which a worker encodes only the first time that it meets it. */
  default void addEntry(Dictionary dictionary, int entry) {
    dictionary.write(entry, this);
  }

  /**
   * Adds a value that no column can hold, which makes this a bad row.
   *
   * @param problem a sentence that says why, without a capital
   * @param standIn what the reject file shows for it
   */
  void addInvalid(String problem, Object standIn);
}
