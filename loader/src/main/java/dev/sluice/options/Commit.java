package dev.sluice.options;

/** When rows are committed. */
public enum Commit {
  /** Once the whole input is accepted. */
  END,
  /** After each batch, in input order. The same load resumes where it stopped. */
  BATCH
}
