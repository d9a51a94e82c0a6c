-- A catalog with a key, which each night's snapshot changes a little.

-- [table]
CREATE TABLE products (
  id bigint PRIMARY KEY, sku text NOT NULL, name text, price numeric(10,2), stock int,
  updated timestamptz, active boolean);

-- [records]
CREATE TEMP VIEW records AS
SELECT i AS id,
  'SKU-' || to_hex(i * 7919::bigint) AS sku,
  'product ' || to_hex((random() * 1e15)::bigint) AS name,
  (random() * 90000)::int * 0.01 AS price,
  (random() * 500)::int AS stock,
  timestamptz '2024-01-01 00:00+00' + (random() * 3e7)::int * interval '1 s' AS updated,
  random() < 0.9 AS active
FROM generate_series(1, :rows) i;

-- [snapshot.csv]
-- The same rows, of which one in fifty has changed.
COPY (
  SELECT id, sku, name, price, stock + changed::int AS stock,
    CASE WHEN changed THEN '2025-06-01 00:00+00' ELSE updated END AS updated, active
  FROM (SELECT *, hashint4(id) % 50 = 0 AS changed FROM records) r
) TO STDOUT (FORMAT csv, HEADER);
