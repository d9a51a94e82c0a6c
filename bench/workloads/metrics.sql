-- Sensor readings: timestamps and floats, no index.

-- [table]
CREATE TABLE metrics (
  time timestamptz NOT NULL, device_id int NOT NULL, cpu float8, mem float8, disk float8,
  temp real, rx bigint, tx bigint, ok boolean);

-- [records]
CREATE TEMP VIEW records AS
SELECT timestamptz '2024-01-01 00:00+00' + i * interval '1.037 s' AS time,
  (random() * 4000)::int AS device_id,
  round((random() * 100)::numeric, 6) AS cpu,
  random() AS mem,
  round((random() * 1e4)::numeric, 3) AS disk,
  CASE WHEN random() > 0.05 THEN round((random() * 90 - 20)::numeric, 1) END AS temp,
  (random() * 1e11)::bigint AS rx,
  (random() * 1e8)::bigint AS tx,
  random() > 0.1 AS ok
FROM generate_series(1, :rows) i;

-- [lines.jsonl]
-- Control characters as quote and delimiter make COPY write each document untouched.
COPY (SELECT to_json(r) FROM records r) TO STDOUT (FORMAT csv, QUOTE e'\x01', DELIMITER e'\x02');

-- [envelope.json]
COPY (SELECT '{"meta":{"count":' || :rows || '},"data":[') TO STDOUT;
COPY (SELECT CASE WHEN row_number() OVER () > 1 THEN ',' ELSE '' END || to_json(r) FROM records r)
  TO STDOUT (FORMAT csv, QUOTE e'\x01', DELIMITER e'\x02');
COPY (SELECT ']}') TO STDOUT;

-- [long-delimiter.txt]
COPY (
  SELECT format('%s~|~%s~|~%s~|~%s~|~%s~|~%s~|~%s~|~%s~|~%s', time, device_id, cpu, mem, disk, temp, rx, tx, ok)
  FROM records
) TO STDOUT;

-- [fixed-widths.txt]
COPY (
  SELECT format('%-29s%5s%11s%23s%10s%6s%13s%10s%2s', time, device_id, cpu, mem, disk, temp, rx, tx, ok)
  FROM records
) TO STDOUT;

-- [bad-values.csv]
-- Half of the bad values repeat and half are distinct, so remembering verdicts is not enough.
COPY (
  SELECT time, device_id,
    CASE WHEN n % (2 * :every) = 0 THEN 'n/a' ELSE cpu::text END AS cpu,
    mem, disk, temp,
    CASE WHEN n % (2 * :every) = :every THEN 'error ' || n ELSE rx::text END AS rx,
    tx, ok
  FROM (SELECT *, row_number() OVER () AS n FROM records) r
) TO STDOUT (FORMAT csv, HEADER);

-- [negative-cpu.csv]
COPY (
  SELECT time, device_id, CASE WHEN n % :every = 0 THEN -1 - cpu ELSE cpu END AS cpu,
    mem, disk, temp, rx, tx, ok
  FROM (SELECT *, row_number() OVER () AS n FROM records) r
) TO STDOUT (FORMAT csv, HEADER);
