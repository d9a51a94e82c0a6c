-- A serial key that the file omits, so the rows must be numbered in file order.

-- [table]
CREATE TABLE visits (
  id bigserial PRIMARY KEY, visited timestamptz, visitor int, path text, seconds real);

-- [records]
CREATE TEMP VIEW records AS
SELECT timestamptz '2024-01-01 00:00+00' + i * interval '0.25 s' AS visited,
  (random() * 1e6)::int AS visitor,
  '/articles/' || left(md5(random()::text), 16) AS path,
  round((random() * 300)::numeric, 2) AS seconds
FROM generate_series(1, :rows) i;
