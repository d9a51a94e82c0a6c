-- An application table: a primary key, a unique uuid, two more indexes and a foreign key.

-- [table]
CREATE TABLE customers (id int PRIMARY KEY);
INSERT INTO customers SELECT generate_series(0, 100000);
VACUUM ANALYZE customers;
CREATE TABLE orders (
  id bigint PRIMARY KEY, ref uuid NOT NULL UNIQUE, customer_id int NOT NULL REFERENCES customers,
  placed_at timestamptz NOT NULL, status text NOT NULL, amount numeric(12,2) CHECK (amount >= 0),
  email varchar(80));
CREATE INDEX ON orders (customer_id);
CREATE INDEX ON orders (placed_at);

-- [records]
CREATE TEMP VIEW records AS
SELECT i AS id,
  md5(i::text)::uuid AS ref,
  (random() * 100000)::int AS customer_id,
  timestamptz '2022-01-01 00:00+00' + (random() * 6e7)::int * interval '1 s' AS placed_at,
  (ARRAY['new', 'paid', 'shipped', 'returned'])[1 + (random() * 3)::int] AS status,
  round((random() * 900)::numeric, 2) AS amount,
  'user' || (random() * 1e6)::int || '@example.com' AS email
FROM generate_series(1, :rows) i;

-- [all-new.csv]
COPY (
  SELECT id + :rows AS id, md5((id + :rows)::text)::uuid AS ref,
    customer_id, placed_at, status, amount, email
  FROM records
) TO STDOUT (FORMAT csv, HEADER);

-- [half-new.csv]
-- The first half gives new values to the keys in the second half of the plain file.
COPY (
  SELECT id + :rows / 2 AS id, md5((id + :rows / 2)::text)::uuid AS ref,
    customer_id, placed_at, status, amount, email
  FROM records
) TO STDOUT (FORMAT csv, HEADER);

-- [violations.csv]
-- In turn: the key of a good row about half the file back, an unknown customer, a negative amount.
COPY (
  SELECT CASE WHEN id % (3 * :every) = 0 THEN id / (2 * :every) * :every + 1 ELSE id END AS id,
    ref,
    CASE WHEN id % (3 * :every) = :every THEN -id ELSE customer_id END AS customer_id,
    placed_at, status,
    CASE WHEN id % (3 * :every) = 2 * :every THEN -1 - amount ELSE amount END AS amount,
    email
  FROM records
) TO STDOUT (FORMAT csv, HEADER);
