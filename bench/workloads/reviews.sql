-- Free text with quotes, commas, line breaks and non-ASCII letters, plus jsonb and an array.

-- [table]
CREATE TABLE reviews (
  id bigint, stars smallint, written date, title text, body text, tags text[], meta jsonb);

-- [records]
CREATE TEMP VIEW records AS
SELECT i AS id,
  1 + (random() * 4)::int AS stars,
  date '2015-01-01' + (random() * 3000)::int AS written,
  'Très bien, "' || left(md5(random()::text), 10) || '"' AS title,
  repeat('Works well, ' || left(md5(random()::text), 14) || ' 日本 größer. ', 1 + (random() * 8)::int)
    || CASE WHEN random() > 0.7 THEN e'\nUpdate: still "fine".' ELSE '' END AS body,
  ARRAY['t' || (random() * 50)::int, 'two words'] AS tags,
  jsonb_build_object('helpful', (random() * 99)::int, 'verified', random() > 0.3) AS meta
FROM generate_series(1, :rows) i;
