-- Card payments, of which every other one is settled. No index.

-- [table]
CREATE TABLE payments (
  id bigint NOT NULL, paid timestamptz NOT NULL, merchant int, amount numeric(10,2), currency text,
  state text, risk float8);

-- [records]
CREATE TEMP VIEW records AS
SELECT i AS id,
  timestamptz '2025-01-01 00:00+00' + i * interval '1.7 s' AS paid,
  (random() * 80000)::int AS merchant,
  (random() * 50000)::int * 0.01 AS amount,
  (ARRAY['GBP', 'EUR', 'USD', 'JPY'])[1 + (random() * 3)::int] AS currency,
  CASE WHEN i % 2 = 0 THEN 'settled' WHEN random() < 0.8 THEN 'pending' ELSE 'declined' END AS state,
  (random() * 1e4)::int * 0.0001 AS risk
FROM generate_series(1, :rows) i;
