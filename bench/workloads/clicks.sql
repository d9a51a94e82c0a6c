-- Twelve monthly partitions with a key and an index, and rows in no order of time.

-- [table]
CREATE TABLE clicks (
  id bigint NOT NULL, clicked timestamptz NOT NULL, account int, page text, seconds real)
  PARTITION BY RANGE (clicked);
SELECT format('CREATE TABLE %I PARTITION OF clicks FOR VALUES FROM (%L) TO (%L)',
  'clicks_' || to_char(m, 'MM'), m || '+00', m + interval '1 month' || '+00')
FROM generate_series(timestamp '2025-01-01', '2025-12-01', '1 month') m \gexec

-- [indexes]
ALTER TABLE clicks ADD PRIMARY KEY (id, clicked);
CREATE INDEX ON clicks (account);

-- [records]
CREATE TEMP VIEW records AS
SELECT i AS id,
  timestamptz '2025-01-01 00:00+00' + floor(random() * 365 * 86400) * interval '1 s' AS clicked,
  (random() * 5e5)::int AS account,
  '/p/' || (random() * 9000)::int AS page,
  (random() * 30000)::int / 100::float8 AS seconds
FROM generate_series(1, :rows) i;
