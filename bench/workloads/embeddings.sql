-- Passages of text with their embeddings. Needs pgvector.

-- [table]
CREATE EXTENSION IF NOT EXISTS vector;
CREATE TABLE embeddings (id bigint NOT NULL, document int, title text, embedding vector(384));

-- [records]
CREATE TEMP VIEW records AS
SELECT i AS id,
  i / 20 AS document,
  'passage ' || left(md5(random()::text), 20) AS title,
  -- The mention of i makes each row draw its own numbers.
  '[' || array_to_string(
    ARRAY(SELECT ((random() - 0.5) / 5)::real FROM generate_series(1, 384) WHERE i > 0), ',') || ']'
    AS embedding
FROM generate_series(1, :rows) i;
