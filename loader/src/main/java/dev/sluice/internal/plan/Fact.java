package dev.sluice.internal.plan;

/** Something that is true of a load, and bears on its plan. */
public enum Fact {
  // What the user asked for.
  REPLACES,
  /** It replaces or syncs, and so needs every record, also those that an earlier run committed. */
  REMOVES_ROWS,
  MATCHES_BY_KEY,
  COMMITS_EACH_BATCH,
  HAS_LOAD_ID,
  RECORDS_FILES,
  SETS_ROWS_ASIDE,
  ASKS_FOR_INSERT,
  ASKS_TO_DEFER,
  TRANSFORMS,
  RUNS_SQL_BEFORE,
  THROTTLED,
  /** Both the workers and the batches are set, so even a small input gets them. */
  FLOW_IS_SET,
  /** The table is a scratch copy, on which settings are measured. */
  REHEARSAL,
  REHEARSES_ONE_CONNECTION,
  /** The transaction will be rolled back, and nothing outside it may change. */
  DRY_RUN,
  /** A dry run that sends no row, and only shows the first. */
  GLANCE,
  /** The rows are staged and counted, and the table is not written to. */
  FORECAST,

  // The input.
  LARGE,
  REREADABLE,
  /** A later run would know it as the same load. */
  RESUMABLE,
  /** The ledger has entries of this load. */
  BEGUN,

  // The connection and the database.
  /** It is one of several tables that are loaded in one transaction. */
  ONE_OF_A_SET,
  CALLERS_CONNECTION,
  CALLERS_TRANSACTION,
  POOLED,
  LEDGER_DENIED,
  LEDGER_PUBLISHED,
  /** A publication or an event trigger would see a new table before it is complete. */
  NEW_TABLES_WATCHED,
  JOINT_COMMIT_DENIED,

  // The table.
  CREATED,
  /** It is new, and has another name until it is complete. */
  HIDDEN,
  CAN_STAGE,
  STORED_ELSEWHERE,
  UNTRACKABLE,
  TRIGGERS,
  WHOLE_LOAD_TRIGGERS,
  RULES,
  REFERS_TO_ITSELF,
  /** A serial or identity column gets its values from the server. */
  NUMBERS_ROWS,
  REFUSES_COPY,
  /** It has a unique, exclusion or foreign key. */
  KEYED,
  /** One more writer would take too much of the server's lock table. */
  TOO_MANY_LOCKS,

  // The shortcuts that were found.
  /** COPY gives what the INSERT with --where and --set would. */
  TRANSFORMS_BY_COPY,
  SPLITS_BY_KEY,
  /** The client draws the ids that the input omits, and sends them with the rows. */
  DRAWS_IDS,
  DEFERS,
  DEFERS_EXCLUSIVELY
}
