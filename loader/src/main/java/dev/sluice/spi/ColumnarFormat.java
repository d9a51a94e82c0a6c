package dev.sluice.spi;

import java.io.IOException;

/** Reads a format whose files carry their own schema, and are read in pieces. */
public interface ColumnarFormat {
  /** Returns the format's name, such as {@code Parquet}, by which the loader asks for it. */
  String name();

  /**
   * Reads a file's schema. Here and later, an exception's message goes on from "Cannot read NAME:".
   */
  ColumnarFile open(FileBytes bytes) throws IOException;
}
