-- A megabyte of text in each row, with quotes and line breaks.

-- [table]
CREATE TABLE documents (id int, body text);

-- [records]
CREATE TEMP VIEW records AS
SELECT i AS id,
  (SELECT string_agg(format('Line %s of the text says "%s".', n, md5(i || ' ' || n)), e'\n')
   FROM generate_series(1, 16400) n) AS body
FROM generate_series(1, :rows) i;
