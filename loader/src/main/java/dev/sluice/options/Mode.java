package dev.sluice.options;

/** What happens to the rows that the table already holds. */
public enum Mode {
  /** They stay, and the input is added. */
  APPEND,
  /** The input takes their place, in one transaction. */
  REPLACE,
  /** A row whose key is in the input is updated. The last row in the input wins. */
  UPSERT,
  /** A row whose key is in the input stays as it is. The first row in the input wins. */
  SKIP_EXISTING;

  /** Says whether rows are matched by key. */
  public boolean usesKey() {
    return this == UPSERT || this == SKIP_EXISTING;
  }
}
