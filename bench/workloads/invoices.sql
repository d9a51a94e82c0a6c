-- Lines of invoices: four numerics among 16 columns, no index.

-- [table]
CREATE TABLE invoices (
  invoice bigint NOT NULL, line smallint NOT NULL, article int, supplier int, quantity numeric(12,2),
  price numeric(12,2), discount numeric(4,2), tax numeric(4,2), returned char(1), state char(1),
  ordered date, shipped date, due date, terms text, carrier text, note text);

-- [records]
CREATE TEMP VIEW records AS
SELECT i / 4 AS invoice,
  i % 4 + 1 AS line,
  (random() * 3e5)::int AS article,
  (random() * 15000)::int AS supplier,
  (1 + random() * 49)::int * 1.00 AS quantity,
  (random() * 9e6)::int * 0.01 AS price,
  (random() * 10)::int * 0.01 AS discount,
  (random() * 8)::int * 0.01 AS tax,
  CASE WHEN random() < 0.1 THEN 'Y' ELSE 'N' END AS returned,
  CASE WHEN random() < 0.5 THEN 'O' ELSE 'P' END AS state,
  ordered,
  ordered + (random() * 20)::int AS shipped,
  ordered + 30 AS due,
  (ARRAY['prepaid', 'net 30', 'on delivery', 'none'])[1 + (random() * 3)::int] AS terms,
  (ARRAY['air', 'road', 'rail', 'sea'])[1 + (random() * 3)::int] AS carrier,
  'our reference ' || to_hex((random() * 1e12)::bigint) AS note
FROM (SELECT i, date '2019-01-01' + (random() * 2400)::int AS ordered FROM generate_series(1, :rows) i) days;
