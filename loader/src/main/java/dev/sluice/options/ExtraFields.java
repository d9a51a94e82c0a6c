package dev.sluice.options;

/** What happens to a field that matches no column. */
public enum ExtraFields {
  /** It stops the load. */
  FAIL,
  /** It is left out. */
  IGNORE,
  /** It gets a new column, in the load's transaction, with a type that holds all its values. */
  ADD
}
