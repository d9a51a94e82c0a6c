-- Reports of vehicles: floats, timestamps and a uuid, no index.

-- [table]
CREATE TABLE positions (
  vehicle uuid NOT NULL, measured timestamptz NOT NULL, received timestamptz, latitude float8,
  longitude float8, speed real, heading real, battery float8);

-- [records]
CREATE TEMP VIEW records AS
SELECT md5((random() * 20000)::int::text)::uuid AS vehicle,
  measured,
  measured + random() * interval '2 s' AS received,
  (45e6 + random() * 1e7)::int / 1e6::float8 AS latitude,
  (random() * 2e7)::int / 1e6::float8 AS longitude,
  (random() * 1300)::int / 10::float8 AS speed,
  (random() * 3599)::int / 10::float8 AS heading,
  random() AS battery
FROM (
  SELECT timestamptz '2025-05-01 00:00+00' + i * interval '0.041 s' AS measured
  FROM generate_series(1, :rows) i) times;
