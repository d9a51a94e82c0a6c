package dev.sluice.options;

/** How an input's records and fields are written. */
public enum Format {
  /** Delimited fields with optional quotes; also TSV. */
  CSV,
  /** PostgreSQL's text format, with backslash escapes and {@code \N} for NULL. */
  TEXT,
  /** JSON Lines, or one top-level JSON array of objects. */
  JSONL,
  /** Each line, whole, is one value. */
  LINES
}
