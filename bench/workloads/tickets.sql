-- A random uuid key, two more indexes and a foreign key.

-- [table]
CREATE TABLE reporters (id int PRIMARY KEY);
INSERT INTO reporters SELECT generate_series(0, 50000);
VACUUM ANALYZE reporters;
CREATE TABLE tickets (
  id uuid PRIMARY KEY, reporter int NOT NULL REFERENCES reporters, opened timestamptz NOT NULL,
  priority smallint, subject text);
CREATE INDEX ON tickets (reporter);
CREATE INDEX ON tickets (opened);

-- [records]
CREATE TEMP VIEW records AS
SELECT md5(i::text)::uuid AS id,
  (random() * 50000)::int AS reporter,
  timestamptz '2024-01-01 00:00+00' + (i * 10 + (random() * 600)::int) * interval '1 s' AS opened,
  (random() * 4)::int AS priority,
  'about ' || to_hex((random() * 1e15)::bigint) AS subject
FROM generate_series(1, :rows) i;

-- [later.csv]
COPY (
  SELECT md5(id::text)::uuid AS id, reporter, opened + interval '1 year' AS opened, priority, subject
  FROM records
) TO STDOUT (FORMAT csv, HEADER);
