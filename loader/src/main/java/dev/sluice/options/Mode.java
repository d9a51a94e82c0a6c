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
  SKIP_EXISTING,
  /** As {@link #UPSERT}, and a row whose key is not in the input is deleted. */
  SYNC;

  /** Says whether rows are matched by key. */
  public boolean usesKey() {
    return updates() || this == SKIP_EXISTING;
  }

  /** Says whether a row that is matched takes the input's values. */
  public boolean updates() {
    return this == UPSERT || this == SYNC;
  }

  /** Says whether the table ends with no rows but the input's, which must therefore be whole. */
  public boolean removesRows() {
    return this == REPLACE || this == SYNC;
  }
}
