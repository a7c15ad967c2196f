// Queries that mean the same to PostgreSQL and to Ontide, over two tables `t` and `u` with the same columns.

import fc from 'fast-check';
import { SEED } from '../values/arbitraries.js';
import { table, type Data } from './support.js';

const TYPES = {
  id: 'integer',
  a: 'integer',
  b: 'integer',
  x: 'double',
  s: 'string',
  list: 'string',
  ts: 'timestamp',
} as const;

const maybe = <T>(arbitrary: fc.Arbitrary<T>) => fc.option(arbitrary, { freq: 6 });
const small = maybe(fc.integer({ min: 0, max: 3 }));
const row = fc.tuple(
  small,
  small,
  maybe(fc.integer({ min: -20, max: 20 }).map((quarters) => quarters / 4)),
  maybe(fc.string({ unit: fc.constantFrom('a', 'a', 'b', 'B', ',', ' ', '"', '\\', '{', '😀'), maxLength: 3 })),
  maybe(fc.array(small, { maxLength: 3 }).map((list) => `{${list.map(String).join(', ')}}`)),
  maybe(fc.integer({ min: -1e9, max: 1e9 }).map((steps) => Date.UTC(2026, 5, 1) * 1000 + steps * 31_002)),
);

/** Pairs of `t` and `u`. */
export function randomTables(pairs: number): Data[][] {
  const rows = fc.noBias(fc.array(row, { minLength: 8, maxLength: 20, size: 'max' }));
  const tables = fc.sample(rows, { seed: SEED, numRuns: 2 * pairs });
  return Array.from({ length: pairs }, (_, pair) =>
    ['t', 'u'].map((name, i) =>
      table(
        name,
        TYPES,
        tables[2 * pair + i].map((values, id) => [id, ...values]),
      ),
    ),
  );
}

const lines = (text: string): string[] => text.trim().split(/\n\s*/);

const OPERATORS = ['=', '<>', '<', '<=', '>', '>='];
const QUANTIFIED = OPERATORS.flatMap((operator) => [`${operator} ANY`, `${operator} ALL`]);

/** Each is tried on every row of `t`. */
const EXPRESSIONS = lines(String.raw`
  ARRAY[a, b, 1]
  ARRAY[s, 'NULL', '', NULL]
  ARRAY[a, x]
  ARRAY[ts]
  ARRAY[a > b]
  ARRAY[a, '2']::text[]
  ARRAY[]::int[] || a
  ARRAY[s]::text
  ARRAY[s, s]::text::text[]
  ' { a b , "c\"" , null, \N\U\L\L, d\  } '::text[]
  list::int[]
  list::int[]::float[]
  ARRAY[x * 1.1]::int[]
  (list::int[])[a]
  (list::int[])[a:b]
  (list::int[])[:b] || (list::int[])[a:]
  list::int[] || a
  a || list::int[]
  list::int[] || '{7}' || NULL
  array_append(list::int[], a) || array_prepend(b, ARRAY[a])
  array_cat(list::int[], list::int[])
  array_remove(list::int[], a)
  array_position(list::int[], a)
  array_position(list::int[], a, 2)
  ARRAY[cardinality(list::int[]), array_length(list::int[], 1), array_length(list::int[], 2), array_lower(list::int[], 1)]
  array_to_string(list::int[], s)
  array_to_string(list::int[], '-', s)
  ARRAY[list::int[] @> ARRAY[a], list::int[] <@ ARRAY[a, b, 1], list::int[] && ARRAY[a, b]]
  ARRAY[list::int[] = ARRAY[a], list::int[] < ARRAY[a, b], list::int[] >= ARRAY[a], list::int[] <> '{}']
  ARRAY[list::int[] IN ('{}', '{1}'), list::int[] IS DISTINCT FROM ARRAY[a]]
  GREATEST(list::int[], ARRAY[a])
  ARRAY[a = ANY('{1,2}'), a = ANY(ARRAY[1, NULL]), a = ANY('{}'), x = ANY(ARRAY[1, 2])]
  string_to_array(s, ',')
  string_to_array(s, NULL)
  string_to_array(s, '', 'a')
  string_to_array('a,b,,c', s, 'b')
  regexp_split_to_array(s, '\s*,\s*')
  regexp_split_to_array(s, ' *')
  regexp_split_to_array(s, 'a')
  regexp_match(s, '(A)|(b)', 'i')
  regexp_match(s, '[a-z]+')
  (regexp_match(s, '^(.)(.*)$'))[2]
  regexp_replace(s, '([ab])', '<\1\&\\>')
  regexp_replace(s, 'A*', '-', 'gi')
  s || E'\t\\s\'''\x41\101\u00e9\U0001F600\q'
  substring(s from '.(.)')
  translate(s, 'ab,', 'x') || repeat(s, a) || initcap(s) || ascii(s) || chr(65 + a)
  log(x * x + 1)
  ARRAY[(a, b) = (1, 2), (a, b) <> (b, 1), (a, b, s) < (1, 1, 'b'), (a, b) >= (b, 1)]
  ARRAY[(a, b) IN ((1, 2), (0, NULL)), (a, s) NOT IN ((1, 'a'))]
  EXTRACT(EPOCH FROM ts - TIMESTAMP '2026-06-01')
  EXTRACT(EPOCH FROM (ts - '2026-06-01') * 2 + INTERVAL '90s' - '1 min'::interval)
  ts - TIMESTAMP '2026-06-01' BETWEEN INTERVAL '01:30:00' AND '200 days'
  ts + (ts - TIMESTAMP '2026-06-01') / 2 - '1 h'::interval + '1 mon'
  date_bin('15 minutes', ts, '2026-06-01 00:01')
  date_bin(INTERVAL '7 days', ts, TIMESTAMP '2030-01-01')
  to_char(ts, 'YYYY-MM-DD"T"HH24:MI:SS.MS US FF2 YY DDD')
  to_char(ts, 'Day, Dy FMDD FMMonth MONTH mon HH12 am')
  to_timestamp(to_char(ts, 'DDMMYY HH24MISS.US'), 'DDMMYY HH24MISS.US')
  to_timestamp(to_char(ts, 'FMDD Mon YYYY, FMHH:MI PM'), 'DD MON YYYY, HH:MI AM')
  to_timestamp('2026/6/1 8:00:01.5 -03:30', 'YYYY-MM-DD HH24:MI:SS.MS TZH:TZM')
  to_date(to_char(ts, 'YYYY DDD'), 'YYYY DDD')
  make_timestamp(2026, 2, 28, 23, 59, 1.5)
  (SELECT max(b) FROM u)
  (SELECT count(*) FROM u WHERE u.a = t.a)
  (SELECT count(*) + t.b FROM u WHERE u.a + 1 = t.a AND t.b > 0 AND u.s = t.s HAVING count(*) < 2)
  (SELECT sum(b) FROM u WHERE u.a < t.a OR t.a IS NULL)
  (SELECT min(abs(u.x - t.x)) FROM u)
  (SELECT array_agg(b ORDER BY id) FROM u WHERE u.a = t.a)
  (SELECT s FROM u WHERE u.id = t.a)
  (SELECT t.a + 1 FROM u WHERE u.id = t.b)
  (SELECT DISTINCT a FROM u WHERE u.a = t.a)
  (SELECT t.a + t.b)
  (SELECT b FROM u WHERE u.a = t.a ORDER BY id DESC LIMIT 1)
  (SELECT id FROM u WHERE u.a > t.a ORDER BY b, id LIMIT 1 OFFSET 1)
  (SELECT count(*) FROM u WHERE u.a = t.a AND EXISTS (SELECT 1 FROM t v WHERE v.b = u.b AND v.id < t.id))
  (SELECT max(n) FROM (SELECT count(*) AS n FROM u WHERE u.a = t.a GROUP BY b) g)
  EXISTS (SELECT 1 FROM u WHERE u.a = t.a GROUP BY b HAVING count(*) > 1)
  EXISTS (SELECT count(*) FROM u WHERE u.a = t.a HAVING count(*) = 0)
  b IN (SELECT count(*) FROM u WHERE u.a = t.a)
  b IN (SELECT b FROM u WHERE u.a = t.a UNION SELECT a FROM u WHERE u.b < t.a)
  (a, b) IN (SELECT a, b FROM u)
  (a, b) NOT IN (SELECT a, b FROM u WHERE id < 3)
  (a, s) IN (SELECT a, s FROM u WHERE u.b = t.b)
  a IN (SELECT unnest(list::int[]) FROM u WHERE u.id = t.id)`);

const COMPARED = QUANTIFIED.flatMap((test) => [
  `ARRAY[a ${test} (list::int[]), a ${test} (SELECT b FROM u WHERE id < 3), x ${test} (SELECT x FROM u WHERE u.a = t.a)]`,
  `ARRAY[s ${test} (SELECT s FROM u WHERE u.id < t.a), a ${test} (SELECT max(b) FROM u WHERE u.a = t.a)]`,
]);

/** Each is tried on the groups of `t`, and on no rows. */
const AGGREGATES = lines(`
  array_agg(s ORDER BY id DESC)
  array_agg(b ORDER BY x DESC NULLS LAST, s NULLS FIRST, b)
  array_agg(DISTINCT b ORDER BY b DESC)
  array_agg(DISTINCT s)
  array_agg(ts ORDER BY id) FILTER (WHERE b > 0)
  (array_agg(x ORDER BY id))[1]
  string_agg(s, ', ' ORDER BY id)
  string_agg(DISTINCT s, NULL)
  count(DISTINCT (b, s))
  count(DISTINCT (b, x)) FILTER (WHERE id > 2)
  count((b, s))
  min(list::int[])
  ARRAY[stddev(x), stddev_pop(b), var_samp(DISTINCT x), var_pop(x), variance(b)]
  ARRAY[corr(x, id), covar_pop(x, b), covar_samp(x, b), regr_slope(x, b), regr_intercept(x, b)]
  percentile_cont(0.3) WITHIN GROUP (ORDER BY x)
  percentile_cont(ARRAY[0, 0.25, NULL, 1]) WITHIN GROUP (ORDER BY b DESC)
  percentile_disc(0.5) WITHIN GROUP (ORDER BY s DESC) FILTER (WHERE id > 1)
  percentile_disc('{0,0.34,1}'::float[]) WITHIN GROUP (ORDER BY ts)
  EXTRACT(EPOCH FROM max(ts) - min(ts))
  max(ts - TIMESTAMP '2026-06-01') > INTERVAL '1 day'
  unnest(array_agg(b))
  count(*) >= ALL (SELECT count(*) FROM u GROUP BY a)`);

const QUERIES = lines(`
  SELECT id, unnest(list::int[]) AS e FROM t
  SELECT unnest(list::int[]) + 1 AS e, unnest(ARRAY[s, 'x']) AS f, unnest(list::int[]) AS g FROM t WHERE a > 0
  SELECT DISTINCT regexp_split_to_table(s, ',') AS e, string_to_table(s, ' ') AS f FROM t
  SELECT unnest(list::int[]) AS e, count(*) AS n FROM t GROUP BY 1
  SELECT unnest(list::int[]) AS e FROM t GROUP BY list HAVING count(*) > 1
  SELECT e, u.id FROM (SELECT a, unnest(list::int[]) AS e FROM t) v JOIN u ON u.b = e WHERE v.a > 0 AND e < 3
  SELECT unnest(list::int[]) AS e FROM t ORDER BY 1 LIMIT 3
  SELECT unnest((SELECT array_agg(a) FROM u)) + (SELECT max(b) FROM t) AS e
  SELECT * FROM unnest(ARRAY[1, NULL], ARRAY['a', 'b', 'c']) WITH ORDINALITY AS v (n, s)
  SELECT unnest, ordinality FROM unnest(ARRAY[5, 6]) WITH ORDINALITY
  SELECT id, e FROM t, unnest(list::int[]) e WHERE e > a
  SELECT id, e.e, n FROM t LEFT JOIN LATERAL unnest(list::int[]) WITH ORDINALITY AS e (e, n) ON TRUE WHERE n IS NULL OR n > 1
  SELECT id, count(*) AS n FROM t CROSS JOIN unnest(list::int[]) e JOIN unnest(list::int[] || e) f ON e < f GROUP BY id
  SELECT t.id, u.id AS other FROM t, unnest(t.list::int[]) e LEFT JOIN u ON u.a = e JOIN u v ON v.id = e
  SELECT DISTINCT id, n FROM t, regexp_split_to_table(s, ',') WITH ORDINALITY AS p (part, n)
  SELECT id, f[2] AS second FROM t, string_to_array(s, ',') AS f
  SELECT id, (SELECT sum(e) FROM unnest(list::int[]) e WHERE e <> a) AS total FROM t
  SELECT t.id, u.id AS other FROM (SELECT id, list::int[] AS l FROM t) t JOIN (SELECT id, list::int[] AS l FROM u) u USING (l)
  SELECT a, b, count(*) AS n FROM t GROUP BY (a, b)
  SELECT id FROM t WHERE b >= ALL (SELECT b FROM t WHERE b IS NOT NULL)
  SELECT id FROM t WHERE b > SOME (SELECT b FROM u WHERE u.a <> t.a) OR (a, b) IN (SELECT b, a FROM u)
  SELECT id FROM t WHERE x > (SELECT avg(x) FROM t v WHERE v.a = t.a)
  SELECT a FROM t GROUP BY a HAVING count(*) > (SELECT count(*) FROM u WHERE u.a = t.a)`);

export const SHARED_QUERIES = [
  ...[...EXPRESSIONS, ...COMPARED].map((expression) => `SELECT id, ${expression} AS v FROM t`),
  ...AGGREGATES.map(
    (aggregate) => `SELECT a, ${aggregate} AS v FROM t GROUP BY a UNION ALL SELECT 9, ${aggregate} FROM t WHERE id < 0`,
  ),
  ...QUERIES,
];
