-- A type that Sluice has no binary encoder for, tsvector, beside others.

-- [table]
CREATE TABLE places (id bigint, seen timestamptz, location point, floors int4range, name tsvector);

-- [records]
CREATE TEMP VIEW records AS
SELECT i AS id,
  timestamptz '2024-01-01 00:00+00' + i * interval '3 s' AS seen,
  point(round((random() * 360 - 180)::numeric, 5), round((random() * 180 - 90)::numeric, 5)) AS location,
  int4range(0, 1 + (random() * 40)::int) AS floors,
  'place ' || left(md5(random()::text), 8) AS name
FROM generate_series(1, :rows) i;
