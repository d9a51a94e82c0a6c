-- An access log: an inet and an interval among eight columns, no index.

-- [table]
CREATE TABLE requests (
  id bigint NOT NULL, received timestamptz NOT NULL, client inet, took interval, method text,
  status smallint, bytes int, cached boolean);

-- [records]
CREATE TEMP VIEW records AS
SELECT i AS id,
  timestamptz '2025-03-01 00:00+00' + i * interval '0.213 s' AS received,
  CASE WHEN random() < 0.9 THEN inet '11.0.0.0' + (random() * 3e9)::bigint
    ELSE inet '2001:db8::' + (random() * 1e17)::bigint END AS client,
  (random() * 4000)::int * interval '1 ms' AS took,
  (ARRAY['GET', 'GET', 'POST', 'PUT'])[1 + (random() * 3)::int] AS method,
  (ARRAY[304, 200, 200, 404])[1 + (random() * 3)::int] AS status,
  (random() * 2e5)::int AS bytes,
  random() < 0.3 AS cached
FROM generate_series(1, :rows) i;
