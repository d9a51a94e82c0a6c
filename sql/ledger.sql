-- The ledger: which parts of which input a load has committed. Each entry is written in the same
-- transaction as its rows. Sluice runs this file itself when it first needs the ledger and the role
-- may create a schema. Running it again adds what an older ledger lacks. To share the ledger with
-- another role, give it the two grants at the end: "sluice ledger --grant ROLE" prints them.

-- Not "sluice": that would become the default schema of a role by that name.
CREATE SCHEMA IF NOT EXISTS sluice_state;

CREATE TABLE IF NOT EXISTS sluice_state.ledger (
  load    text     NOT NULL, -- digest of the table's name and either the load id or the inputs
  entry   bigint   NOT NULL, -- counts up from 0, with gaps where entries were joined
  format  integer  NOT NULL, -- version of this layout: 1 or 2
  kind    text     NOT NULL, -- batch, share (one worker's part of a whole load) or finished
  run     text     NOT NULL, -- the run that wrote the entry
  target  text     NOT NULL, -- the table
  -- The files' real paths, in a run's first and last entries. With a load id, format 1 has none,
  -- and format 2 has a # before each.
  inputs  text[]   NOT NULL,
  storage bigint[] NOT NULL, -- the table's oid, then the file nodes of it and its partitions
  -- Six numbers for each stretch: the input's index; offset from the first data record and length, in
  -- bytes of UTF-8; lines; records that are not blank; CRC-32C of the header and those bytes.
  spans   bigint[] NOT NULL,
  counts  bigint[] NOT NULL, -- loaded, rejected, filtered, blank, skipped, updated, unchanged, deleted (2)
  rejects text[]   NOT NULL, -- "length CRC-32C path" of each reject file, then of its reasons
  written timestamptz NOT NULL DEFAULT now(),
  PRIMARY KEY (load, entry)
);

-- A crash empties an unlogged table, so its entries must vanish with it.
CREATE UNLOGGED TABLE IF NOT EXISTS sluice_state.unlogged_ledger (LIKE sluice_state.ledger INCLUDING ALL);

-- The files that --new-files has loaded, each written in the transaction of its rows.
CREATE TABLE IF NOT EXISTS sluice_state.files (
  target    text   NOT NULL, -- the table, as in "public"."events"
  file      text   NOT NULL, -- the real path or address
  size      bigint NOT NULL,
  sha256    text   NOT NULL, -- of the bytes as stored
  records   bigint NOT NULL, -- those that are not blank; 0 for a copy that was passed over
  rejected  bigint NOT NULL,
  loaded_at timestamptz NOT NULL DEFAULT now(),
  stamp     text   NOT NULL, -- the time or entity tag by which it is known without being read
  relation  oid    NOT NULL, -- the table's, by which the history follows a rename
  -- This table's own. If it is another, the rows were restored from a dump, and only target holds.
  registry  oid    NOT NULL DEFAULT 'sluice_state.files'::pg_catalog.regclass,
  load      text   NOT NULL, -- as in the ledger
  PRIMARY KEY (registry, relation, file, sha256)
);

CREATE UNLOGGED TABLE IF NOT EXISTS sluice_state.unlogged_files
  (PRIMARY KEY (registry, relation, file, sha256)) INHERITS (sluice_state.files);

-- Deleting a row from this view forgets its file.
CREATE OR REPLACE VIEW sluice_state.loaded_files AS
  SELECT pg_catalog.array_to_string(pg_catalog.parse_ident(target), '.') AS table_name,
    file, size, sha256, records, rejected, loaded_at
  FROM sluice_state.files;

-- Whoever makes the ledger, the database's owner must still be able to dump and to load.
GRANT USAGE ON SCHEMA sluice_state TO pg_database_owner;
GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA sluice_state TO pg_database_owner;
