-- Local times with no offset for timestamptz columns, in a zone with daylight saving.

-- [table]
ALTER DATABASE :"DBNAME" SET TimeZone = 'Europe/Berlin';
CREATE TABLE shifts (id bigint, started timestamptz, ended timestamptz, worker int);

-- [records]
CREATE TEMP VIEW records AS
SELECT i AS id,
  started AT TIME ZONE 'Europe/Berlin' AS started,
  (started + (random() * 3e4)::int * interval '1 s') AT TIME ZONE 'Europe/Berlin' AS ended,
  (random() * 5000)::int AS worker
FROM (
  SELECT i, timestamptz '2021-01-01 00:00+00' + (random() * 1e8)::int * interval '1 s' AS started
  FROM generate_series(1, :rows) i) starts;
