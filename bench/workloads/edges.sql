-- Two narrow integer columns: the cost per row is everything.

-- [table]
CREATE TABLE edges (from_node int, to_node int);

-- [records]
CREATE TEMP VIEW records AS
SELECT i / 16 AS from_node, (random() * 1e6)::int AS to_node FROM generate_series(1, :rows) i;
