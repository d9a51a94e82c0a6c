-- The table for examples/trips.csv, whose rows are made up. It has no key, so that the example can
-- be loaded more than once.
CREATE TABLE IF NOT EXISTS trips (
  id          bigint NOT NULL,
  pickup      timestamp NOT NULL,
  dropoff     timestamp NOT NULL,
  passengers  smallint,
  distance_km numeric(8,2) NOT NULL,
  payment     text NOT NULL,
  fare        numeric(10,2) NOT NULL,
  tip         numeric(10,2) NOT NULL
);
