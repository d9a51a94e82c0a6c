-- 300 columns of integers, floats and text, nine in ten of the values NULL.

-- [table]
SELECT format('CREATE TABLE sparse (%s)',
  string_agg(format('c%s %s', c, (ARRAY['int', 'float8', 'text'])[1 + c % 3]), ', ' ORDER BY c))
FROM generate_series(1, 300) c \gexec

-- [records]
SELECT format('CREATE TEMP VIEW records AS SELECT %s FROM generate_series(1, %s)',
  string_agg(format('CASE WHEN random() < 0.1 THEN %s END AS c%s', (ARRAY[
    $$(random() * 1e6)::int$$,
    $$round((random() * 1e3)::numeric, 3)$$,
    $$'tag' || (random() * 1e3)::int$$])[1 + c % 3], c), ', ' ORDER BY c),
  :rows)
FROM generate_series(1, 300) c \gexec
