package dev.sluice.report;

/** Why a load failed. Later versions may add kinds. */
public enum FailureKind {
  /** A record cannot be loaded. {@link LoadException#reject} says which. */
  BAD_ROW,
  /** An input or a reject file could not be read or written, or an input has changed. */
  IO,
  /** The input, the table and the settings do not fit, or the ledger forbids the load. */
  REFUSED,
  /** It was cancelled or interrupted. */
  CANCELLED,
  /** Another session held a lock for too long, or closed a deadlock. */
  LOCK_TIMEOUT,
  /** A connection could not be made, or was lost. */
  CONNECTION,
  /** The server refused a statement. {@link LoadException#sqlState} says why. */
  SERVER,
  /** Java ran out of memory. */
  OUT_OF_MEMORY,
  /** The caller's own code threw the cause, or Sluice has a fault. */
  UNEXPECTED
}
