package dev.sluice.options;

/** What happens when the input has no field for a column that has no default. */
public enum MissingFields {
  /** New rows get NULL there, and a notice names the column. */
  DEFAULT,
  /** It stops the load. */
  FAIL
}
