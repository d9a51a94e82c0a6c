-- Taxi trips: 18 mixed columns, mostly numeric, no index.

-- [table]
CREATE TABLE trips (
  vendor smallint, pickup timestamp, dropoff timestamp, passengers smallint, distance numeric(8,2),
  rate_code smallint, stored char(1), from_zone int, to_zone int, payment text,
  fare numeric(10,2), extra numeric(10,2), tax numeric(10,2), tip numeric(10,2),
  tolls numeric(10,2), surcharge numeric(10,2), total numeric(10,2), service_day date);

-- [records]
CREATE TEMP VIEW records AS
SELECT 1 + (random() * 2)::int AS vendor,
  pickup,
  pickup + (random() * 3600)::int * interval '1 s' AS dropoff,
  CASE WHEN random() > 0.03 THEN (random() * 5)::int END AS passengers,
  round((random() * 20)::numeric, 2) AS distance,
  1 + (random() * 4)::int AS rate_code,
  CASE WHEN random() > 0.99 THEN 'Y' ELSE 'N' END AS stored,
  (random() * 265)::int AS from_zone,
  (random() * 265)::int AS to_zone,
  (ARRAY['card', 'cash', 'no charge', 'dispute'])[1 + (random() * 3)::int] AS payment,
  round((random() * 80)::numeric, 2) AS fare,
  round((random() * 3)::numeric, 1) AS extra,
  0.5 AS tax,
  round((random() * 15)::numeric, 2) AS tip,
  CASE WHEN random() > 0.9 THEN 6.55 ELSE 0 END AS tolls,
  0.3 AS surcharge,
  round((random() * 120)::numeric, 2) AS total,
  pickup::date AS service_day
FROM (
  SELECT timestamp '2023-01-01' + (i * 7 + (random() * 900)::int) * interval '1 s' AS pickup
  FROM generate_series(1, :rows) i) pickups;

-- [quoted.csv]
COPY (TABLE records) TO STDOUT (FORMAT csv, HEADER, FORCE_QUOTE *);
