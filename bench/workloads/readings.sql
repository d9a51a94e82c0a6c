-- Eight plain columns, of types that ADBC loads. No index.

-- [table]
CREATE TABLE readings (
  id bigint NOT NULL, time timestamptz NOT NULL, device_id bigint, cpu float8, rx bigint,
  city text, code text, ok boolean);

-- [records]
CREATE TEMP VIEW records AS
SELECT i AS id,
  timestamptz '2024-01-01 00:00+00' + i * interval '1.037 s' AS time,
  (random() * 4000)::int AS device_id,
  CASE WHEN random() > 0.05 THEN round((random() * 100)::numeric, 3) END AS cpu,
  (random() * 1e11)::bigint AS rx,
  'city ' || (random() * 200)::int AS city,
  'c' || to_hex((random() * 1e12)::bigint) AS code,
  random() > 0.1 AS ok
FROM generate_series(1, :rows) i;
