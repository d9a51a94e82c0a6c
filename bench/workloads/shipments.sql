-- An application table with three indexes and a foreign key.

-- [table]
CREATE TABLE depots (id int PRIMARY KEY);
INSERT INTO depots SELECT generate_series(0, 20000);
VACUUM ANALYZE depots;
CREATE TABLE shipments (
  id bigint NOT NULL, tracking text NOT NULL, depot int NOT NULL, sent timestamptz NOT NULL,
  kilograms numeric(7,2), recipient text);

-- [indexes]
ALTER TABLE shipments ADD PRIMARY KEY (id), ADD UNIQUE (tracking);
CREATE INDEX ON shipments (depot, sent);
ALTER TABLE shipments ADD FOREIGN KEY (depot) REFERENCES depots;

-- [records]
CREATE TEMP VIEW records AS
SELECT i AS id,
  upper(left(md5(i::text), 18)) AS tracking,
  (random() * 20000)::int AS depot,
  timestamptz '2024-01-01 00:00+00' + (random() * 3e7)::int * interval '1 s' AS sent,
  (random() * 4000)::int * 0.01 AS kilograms,
  'recipient ' || (random() * 1e6)::int AS recipient
FROM generate_series(1, :rows) i;
