package dev.sluice.internal.remote;

/** When a reader wants its records, which decides how an answer of unknown length is read. */
public enum Pace {
  /** In the end. The answer is kept, so that it can be read again. */
  WHOLE,
  /** As they come. The answer may never end, and is read once. */
  STREAMING,
  /** The same, from a feed that may be silent for any time. */
  LIVE
}
