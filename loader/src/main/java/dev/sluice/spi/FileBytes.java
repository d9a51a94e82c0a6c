package dev.sluice.spi;

import java.io.IOException;
import java.util.List;

/** The bytes of a file that is read in pieces, wherever it is kept. */
public interface FileBytes {
  /** The bytes from {@code start} up to {@code end}. */
  record Range(long start, long end) {}

  /** Returns the file's size. */
  long size();

  /** Returns a few bytes, such as a footer. Each call may cost a round trip. */
  byte[] read(long offset, int length) throws IOException;

  /** Begins to fetch these ranges, in as few requests as is worthwhile, and returns at once. */
  Part fetch(List<Range> ranges) throws IOException;

  /** Ranges that are cheap to read in any order. One thread at a time. */
  interface Part extends AutoCloseable {
    /** Reads bytes that lie within one of the ranges, by their offset in the file. */
    void read(long offset, byte[] into, int at, int length) throws IOException;

    @Override
    void close();
  }
}
