-- A table with twelve monthly partitions, and rows in no order of time.

-- [table]
CREATE TABLE events (id bigint, happened timestamp, account int, kind text, value float8)
  PARTITION BY RANGE (happened);
SELECT format('CREATE TABLE %I PARTITION OF events FOR VALUES FROM (%L) TO (%L)',
  'events_' || to_char(m, 'MM'), m, m + interval '1 month')
FROM generate_series(timestamp '2024-01-01', '2024-12-01', '1 month') m \gexec

-- [records]
CREATE TEMP VIEW records AS
SELECT i AS id,
  timestamp '2024-01-01' + (random() * 365 * 86400)::int * interval '1 s' AS happened,
  (random() * 1e6)::int AS account,
  (ARRAY['view', 'click', 'search', 'purchase'])[1 + (random() * 3)::int] AS kind,
  round((random() * 1e3)::numeric, 4) AS value
FROM generate_series(1, :rows) i;
