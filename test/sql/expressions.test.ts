import { describe, expect, it } from 'vitest';
import { FUNCTION_NAMES, resolveFunction } from '../../src/values/functions/registry.js';
import { toTerm } from '../../src/values/lexical.js';
import { run } from './support.js';

/** Each line is an expression, `=>`, and its value. */
function examples(title: string, lines: string): void {
  const cases = lines
    .trim()
    .split(/\n\s*/)
    .map((line) => line.split(/ => ?/));
  describe(title, () => {
    it.each(cases)('%s is %s', (expression, value) => expect(run(`SELECT ${expression}`)).toEqual([value]));
  });
}

examples(
  'logic',
  `
  NULL AND FALSE, NULL OR TRUE, NOT NULL, NULL = NULL => false,true,null,null
  NOT 1 = 2 AND FALSE OR TRUE => true
  1 IN (2, 3, NULL), 2 IN (2, 3, NULL), 1 NOT IN (2, 3), 1 IN (1.0, '2') => null,true,true,true
  2 BETWEEN 1 AND 3 AND TRUE, 5 NOT BETWEEN NULL AND 3 => true,true
  NULL IS NOT TRUE, 1 = 2 IS FALSE, 1 = NULL IS UNKNOWN, 1 IS NOT NULL => true,true,true,true
  NULL IS DISTINCT FROM 1, NULL IS NOT DISTINCT FROM NULL => true,true
  CASE WHEN NULL THEN 1 ELSE 2.5 END, CASE 2 WHEN 1 THEN 'a' END, IIF(TRUE, 1, 2) => 2.5,null,1
  COALESCE(NULL, 2, 3), NULLIF(1, 1), NULLIF(1, NULL), IFNULL(NULL, 'a') => 2,null,1,a
  COALESCE(CASE WHEN 1 = 1 THEN 1 / 0 END, 5) => 5
  GREATEST(1, NULL, 2.5), LEAST('b', 'a'), LEAST(NULL, NULL) => 2.5,a,null
  TRUE = 1, 0 = FALSE, TRUE = 't' => true,true,true`,
);

examples(
  'numbers',
  `
  1 + 2 * 3 - -4, 10 - 3 - 2, 2 ^ 3 => 11,5,8
  7 / 2, -7 / 2, 7 / 2.0, 7 % 3, -7 % 3, 7.5 DIV 2, MOD(5.5, 0.4) => 3,-3,3.5,1,-1,3,0.3
  1 / 0, 1.0 / 0, 1e0 / 0, 1 % 0 => null,null,null,null
  0.1 + 0.2, 9007199254740993 / 3, 18014398509481985 % 2 => 0.3,3002399751580331,1
  ROUND(2.5), ROUND(-2.5), ROUND(1.005, 2), ROUND(1250, -2), ROUND(1.005e0, 2), ROUND(5, -9) => 3,-3,1.01,1300,1.01,0
  TRUNC(-1.99), TRUNCATE(1.99, 1), FLOOR(-1.5), CEILING(1.2), ABS(-2), SIGN(-0.1) => -1,1.9,-2,2,2,-1
  SQRT(9), SQRT(-1), LN(0), LOG10(100), POWER(2, -1), DEGREES(PI()), ATAN2(0, 1) => 3,null,null,2,0.5,180,0`,
);

examples(
  'strings',
  String.raw`
  'it''s' || 1 || TRUE, N'a' + 'b', 'a' || NULL, 'a' || 1 + 2 => it's1true,ab,null,a3
  CONCAT('a', NULL, 1.5), CONCAT_WS('--', NULL, 'a', '', 2), CONCAT_WS(NULL, 'a') => a1.5,a----2,null
  'abc' LIKE 'a%', 'abc' LIKE '_b', 'a.c' LIKE 'a.%', '😀' LIKE '_', 'AB' ILIKE 'a_' => true,false,true,true,true
  'a%' LIKE 'a\%', 'ab' LIKE 'a!%' ESCAPE '!', 'aab' NOT LIKE '%ab%%' => true,false,false
  'abc' ~ '^a.c$', 'ABC' !~* 'b', 'abc' NOT REGEXP 'x' => true,false,true
  UPPER('a'), LOWER('B'), LENGTH('😀a'), LEN('a  '), REVERSE('a😀') => A,b,2,1,😀a
  SUBSTRING('hello' FROM 2 FOR 3), SUBSTR('hello', 4), SUBSTRING('hello' FOR 1) => ell,lo,h
  LEFT('hello', 2), LEFT('hello', -1), RIGHT('hello', 2), RIGHT('hello', -1), RIGHT('a', 0) => he,hell,lo,ello,
  TRIM('  a '), TRIM(LEADING 'xy' FROM 'yxax'), TRIM(TRAILING FROM 'a '), RTRIM('a😀😀', '😀') => a,ax,a,a
  LPAD(7, 3, '0'), RPAD('a', 4, 'xy'), LPAD('hello', 2) => 007,axyx,he
  REPLACE('a.b.c', '.', '$&'), SPLIT_PART('a/b/c', '/', 2), SPLIT_PART('a/b', '/', -1) => a$&b$&c,b,b
  POSITION('b' IN '😀b'), INSTR('ab', 'x'), CHARINDEX('b', 'ab') => 2,0,2`,
);

examples(
  'casts',
  `
  CAST(' 12 ' AS INTEGER), 2.5::int, (-2.5e0)::bigint, TRUE::int, CAST(1 AS DOUBLE PRECISION) / 2 => 12,3,-3,1,0.5
  CAST(1.255 AS NUMERIC(5, 2)), CAST('hello' AS CHARACTER VARYING(2)), CAST(12 AS VARCHAR(MAX)) => 1.26,he,12
  CAST('x' || 1 AS INT), 'yes'::boolean, CAST(2 AS BOOL), CAST(NULL AS DATE) => null,true,true,null
  TIMESTAMP WITH TIME ZONE '2026-06-01 08:00:00+02', DATE '2026-06-01'::timestamp => 2026-06-01T06:00:00Z,2026-06-01T00:00:00Z
  TIMESTAMP '2026-06-01 08:00'::text, DATE(TIMESTAMP '1969-12-31 23:00') => 2026-06-01 08:00:00,1969-12-31`,
);

examples(
  'times',
  `
  DATE '2026-06-01' < TIMESTAMP '2026-06-01 00:01', DATE '2026-06-01' > '2026-05-31' => true,true
  EXTRACT(YEAR FROM DATE '2026-06-01'), QUARTER('2026-06-01'), DATE_PART('second', '2026-06-01 08:00:01.5') => 2026,2,1.5
  EXTRACT(DOW FROM DATE '2027-01-03'), EXTRACT(WEEK FROM DATE '2027-01-03'), DAYOFYEAR('2024-12-31 12:00') => 0,53,366
  EXTRACT(EPOCH FROM TO_TIMESTAMP(1.5)), MAKE_DATE(2026, 2, 28), MAKE_DATE(2026, 2, 29) => 1.5,2026-02-28,null
  DATE_TRUNC('week', '2027-01-03 10:00'), DATE_TRUNC('quarter', '2026-06-09') => 2026-12-28T00:00:00Z,2026-04-01T00:00:00Z
  DATE '2026-01-31' + INTERVAL '1 month 1.5 hours' => 2026-02-28T01:30:00Z
  DATE '2026-01-31' - INTERVAL '1' DAY, DATE_ADD('2026-01-31', INTERVAL -2 YEAR) => 2026-01-30T00:00:00Z,2024-01-31T00:00:00Z
  DATE '2026-03-01' - 1, 1 + DATE '2026-03-01', DATE '2026-03-01' - DATE '2026-02-01' => 2026-02-28,2026-03-02,28
  DATE '2026-03-01' + INTERVAL '9000 years' => null`,
);

it.each([' || a', ' || 1', '[1:]'])('a long chain of %s does not grow exponentially', (link) => {
  const length = link === '[1:]' ? 1 : 61;
  expect(run(`SELECT CARDINALITY(a${link.repeat(60)}) FROM (VALUES (ARRAY[1]), (NULL)) v (a) WHERE a[1] = 1`)).toEqual([
    `${length}`,
  ]);
});

describe("SQL's own functions", () => {
  it("are not among SPARQL's", () => {
    expect(FUNCTION_NAMES.filter((name) => name.startsWith('sql:'))).toEqual([]);
  });

  it('also take their arguments as terms', () => {
    const args = [toTerm('integer', 7), toTerm('integer', 2)] as never[];
    expect(resolveFunction('sql:divide', ['term', 'term'])?.apply(...args)).toBe(toTerm('integer', 3));
  });
});
