-- The ledger: which parts of which input a load has committed. Each entry is written in the same
-- transaction as its rows. Sluice runs this file itself when it first needs the ledger and the role
-- may create a schema. To share the ledger with another role:
--
--   GRANT USAGE ON SCHEMA sluice_state TO loader;
--   GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA sluice_state TO loader;

-- Not "sluice": that would become the default schema of a role by that name.
CREATE SCHEMA IF NOT EXISTS sluice_state;

CREATE TABLE IF NOT EXISTS sluice_state.ledger (
  load    text     NOT NULL, -- digest of the table's name and either the load id or the inputs
  entry   bigint   NOT NULL, -- counts up from 0, with gaps where entries were joined
  format  integer  NOT NULL, -- version of this layout: 1
  kind    text     NOT NULL, -- batch, share (one worker's part of a whole load) or finished
  run     text     NOT NULL, -- the run that wrote the entry
  target  text     NOT NULL, -- the table
  inputs  text[]   NOT NULL, -- the files' real paths; empty with a load id, and in later batches
  storage bigint[] NOT NULL, -- the table's oid, then the file nodes of it and its partitions
  -- Six numbers for each stretch: the input's index; offset from the first data record and length, in
  -- bytes of UTF-8; lines; records that are not blank; CRC-32C of the header and those bytes.
  spans   bigint[] NOT NULL,
  counts  bigint[] NOT NULL, -- loaded, rejected, filtered, blank, skipped, updated, unchanged
  rejects text[]   NOT NULL, -- "length CRC-32C path" of each reject file, then of its reasons
  written timestamptz NOT NULL DEFAULT now(),
  PRIMARY KEY (load, entry)
);

-- A crash empties an unlogged table, so its entries must vanish with it.
CREATE UNLOGGED TABLE IF NOT EXISTS sluice_state.unlogged_ledger (LIKE sluice_state.ledger INCLUDING ALL);

-- Whoever makes the ledger, the database's owner must still be able to dump and to load.
GRANT USAGE ON SCHEMA sluice_state TO pg_database_owner;
GRANT SELECT, INSERT, UPDATE, DELETE ON sluice_state.ledger, sluice_state.unlogged_ledger TO pg_database_owner;
