-- A business export, with one column or more of each type that --create picks.

-- [table]
CREATE TABLE sales (
  id bigint, sold_on date, packed_at timestamp, synced_at timestamptz, product text,
  quantity bigint, price numeric, weight numeric, paid boolean);

-- [records]
CREATE TEMP VIEW records AS
SELECT i AS id,
  sold_on,
  sold_on + (random() * 2e5)::int * interval '1 s' AS packed_at,
  timestamptz '2024-01-01 00:00+00' + i * interval '1 s' AS synced_at,
  'item ' || left(md5(random()::text), 8) AS product,
  1 + (random() * 40)::int AS quantity,
  round((random() * 2000)::numeric, 2) AS price,
  round((random() * 30)::numeric, 1) AS weight,
  (random() > 0.2)::text AS paid
FROM (
  SELECT i, date '2023-01-01' + (random() * 364)::int AS sold_on
  FROM generate_series(1, :rows) i) days;

-- [european.csv]
COPY (
  SELECT id, to_char(sold_on, 'DD.MM.YYYY') AS sold_on,
    to_char(packed_at, 'DD.MM.YYYY HH24:MI:SS') AS packed_at, synced_at, product, quantity,
    replace(price::text, '.', ',') AS price, replace(weight::text, '.', ',') AS weight, paid
  FROM records
) TO STDOUT (FORMAT csv, HEADER, DELIMITER ';');
