import { describe, expect, it } from 'vitest';
import { optimise } from '../../src/plan/optimise.js';
import { exprsOf, nodesOf } from '../../src/plan/walk.js';
import { faultOf, lower, run } from './support.js';

describe('queries', () => {
  it.each([
    ['\uFEFF-- staff\r\nselect /* all */ NAME from hr.public.EMP where ID = 1;', 'Ann'],
    ['SELECT "Emp"."Name", `id`, [pay] FROM [dbo].[Emp] WHERE dbo.Emp.id = \'1\'', 'Ann,1,10.5'],
    ['SELECT d.*, e.id FROM Emp e, depts AS d WHERE e.dept = d.dept AND e.id > 2', '20,Lab,3'],
    ['SELECT * FROM Emp JOIN depts USING (dept) WHERE id = 3', '20,3,Cy,null,Lab'],
    ['SELECT dept, id FROM Emp NATURAL RIGHT OUTER JOIN depts', '10,1 10,2 20,3 30,null'],
    [
      'SELECT id, one FROM Emp LEFT JOIN (SELECT dept, 1 AS one FROM depts) d ON d.dept = Emp.dept AND id > 2',
      '1,null 2,null 3,1 4,null',
    ],
    ['SELECT COUNT(*) FROM Emp a CROSS JOIN (Emp b JOIN depts d ON b.dept = d.dept)', '12'],
    [
      'WITH a (n) AS (SELECT id FROM Emp), Emp AS (SELECT n + 1 AS n FROM a) SELECT n FROM a JOIN Emp USING (n)',
      '2 3 4',
    ],
    ["SELECT word FROM Emp JOIN (VALUES (1, 'one'), (2.0, NULL)) AS w (id, word) USING (id)", 'null one'],
    [
      'SELECT dept, COUNT(*), COUNT(pay), SUM(pay), AVG(id), MIN(Name) FROM Emp GROUP BY dept',
      '10,2,2,30.5,1.5,Ann 20,1,0,null,3,Cy null,1,1,5,4,null',
    ],
    ['SELECT COUNT(*), SUM(id), MAX(id), BOOL_OR(id > 1) FROM Emp WHERE id > 9', '0,null,null,null'],
    [
      'SELECT id % 2 AS odd, COUNT(DISTINCT dept), COUNT(*) FILTER (WHERE pay > 9) FROM Emp GROUP BY odd',
      '0,1,1 1,2,1',
    ],
    ['SELECT dept + 1, dept + 1 + SUM(id) FROM Emp GROUP BY 1 HAVING COUNT(*) > 1', '11,14'],
    ['SELECT dept FROM Emp GROUP BY dept HAVING EXISTS (SELECT 1 FROM depts d WHERE d.dept = Emp.dept + 20)', '10'],
    ['SELECT dept FROM depts WHERE dept NOT IN (SELECT dept FROM Emp)', ''],
    ['SELECT dept FROM depts d WHERE NOT EXISTS (SELECT * FROM Emp WHERE dept = d.dept)', '30'],
    ['SELECT id FROM Emp WHERE pay = (SELECT MAX(pay) FROM Emp)', '2'],
    ['SELECT dept FROM Emp UNION SELECT dept FROM depts UNION ALL SELECT 10', '10 10 20 30 null'],
    [
      'SELECT * FROM ((SELECT NULL AS x) UNION ALL (SELECT id FROM Emp WHERE id < 2) UNION ALL SELECT 0.5) u',
      '0.5 1 null',
    ],
    ['SELECT dept FROM Emp EXCEPT SELECT dept FROM depts', 'null'],
    ['SELECT dept FROM Emp EXCEPT ALL SELECT dept FROM depts', '10 null'],
    ['SELECT dept FROM Emp INTERSECT SELECT NULL', 'null'],
    ['SELECT dept FROM Emp INTERSECT ALL VALUES (10.0), (10), (10), (NULL)', '10 10 null'],
    ['SELECT 1 UNION SELECT 2 INTERSECT SELECT 3', '1'],
    ['SELECT 1 UNION SELECT 2 EXCEPT SELECT 1 UNION ALL SELECT 2', '2 2'],
    ['SELECT id FROM Emp EXCEPT SELECT 1 EXCEPT SELECT 2 ORDER BY id LIMIT 1', '3'],
    [
      'SELECT dept, id, title IS NULL FROM Emp FULL OUTER JOIN depts USING (dept) WHERE id > 2 OR id IS NULL',
      '20,3,false 30,null,false null,4,true',
    ],
    ['SELECT id FROM Emp ORDER BY pay LIMIT 2', '1 4'],
    ['SELECT id FROM Emp ORDER BY pay DESC OFFSET 1 ROW FETCH FIRST ROW ONLY', '2'],
    ['SELECT TOP 1 id FROM Emp ORDER BY pay NULLS FIRST', '3'],
    ['SELECT id FROM Emp UNION SELECT dept FROM depts ORDER BY 1 DESC LIMIT 1, 2', '10 20'],
    ['SELECT DISTINCT dept FROM Emp ORDER BY dept', '10 20 null'],
  ])('%s', (text, rows) => {
    expect(run(text).join(' ')).toBe(rows);
  });

  it('name their columns as the source or the select list does', () => {
    const [{ columns }] = lower('SELECT NAME, "id"::text, pay AS Wage, id AS "Key", id + 1, d.* FROM Emp, depts d');
    expect(columns.map(({ name, quoted, column }) => `${quoted ? `"${name}"` : name} ${column.type}`)).toEqual([
      'Name string',
      '"id" string',
      'Wage decimal',
      '"Key" integer',
      '"id + 1" integer',
      '"dept" integer',
      '"title" string',
    ]);
  });

  it('join by a key that can be hashed, also between an integer and a decimal', () => {
    const [{ plan }] = lower('SELECT id FROM Emp JOIN depts ON pay = depts.dept');
    const joins = nodesOf(optimise(plan)).filter(({ kind }) => kind === 'join');
    expect(joins.flatMap(exprsOf)).toMatchObject([{ name: 'sameTerm' }]);
  });
});

describe('a stream', () => {
  const shapes = (text: string): string[] =>
    lower(text).map(({ plan }) =>
      nodesOf(plan)
        .map(({ kind }) => kind)
        .join(' '),
    );

  it.each([
    ['SELECT sensor, value FROM readings WHERE value > 1', ['project filter scan']],
    ['SELECT DISTINCT sensor FROM readings ORDER BY sensor', ['project scan']],
    ['SELECT Name FROM Emp RIGHT JOIN readings ON id = sensor', ['project optional scan scan']],
    ['SELECT value FROM readings WHERE sensor IN (SELECT id FROM Emp)', ['project filter exists scan scan']],
    ['SELECT id FROM Emp INTERSECT SELECT sensor FROM readings', ['project filter exists project scan project scan']],
    ['SELECT sensor FROM readings UNION ALL SELECT sensor FROM alarms', ['project scan', 'project scan']],
    [
      'WITH r AS (SELECT * FROM readings) SELECT sensor FROM r UNION SELECT sensor FROM alarms ORDER BY 1',
      ['project scan', 'project scan'],
    ],
  ])('is read row by row in %s', (text, expected) => {
    expect(shapes(text)).toEqual(expected);
  });

  it.each([
    ['SELECT sensor FROM readings GROUP BY §sensor', 'GROUP BY'],
    ['SELECT §MAX(value) FROM readings', 'an aggregate'],
    ['SELECT value FROM readings §LIMIT 1', 'a limit'],
    ['SELECT value FROM alarms §JOIN readings USING (sensor)', 'a join with another stream'],
    ['SELECT value FROM Emp §LEFT JOIN readings ON id = sensor', 'an outer join that keeps'],
    ['SELECT value FROM readings §FULL JOIN Emp ON id = sensor', 'FULL JOIN'],
    ['SELECT id FROM Emp §EXCEPT SELECT sensor FROM readings', 'EXCEPT'],
    ['SELECT sensor FROM readings §INTERSECT ALL SELECT id FROM Emp', 'INTERSECT ALL'],
    ['SELECT id FROM Emp WHERE id §IN (SELECT sensor FROM readings)', 'a subquery'],
    ['SELECT * FROM (§SELECT DISTINCT sensor FROM readings) r', 'DISTINCT'],
    ['SELECT * FROM (SELECT sensor FROM readings §UNION ALL SELECT 1) r', 'UNION'],
  ])('cannot be read by %s', (text, feature) => {
    expect(faultOf(text)).toMatch(
      new RegExp(`^unsupported: ${feature}.* over the stream readings \\| .*one row at a time`),
    );
  });
});

describe('faults', () => {
  it.each([
    ['§THIS IS NOT SQL', 'syntax: expected SELECT, but found THIS'],
    ['SELECT id FROM Emp e §WHRE id = 1', 'Did you mean WHERE?'],
    ['SELECT id FROM Emp WHERE§', 'expected an expression, but found the end'],
    ["SELECT §'it''s", 'this string is never closed'],
    ['SELECT 1; §SELECT 2', 'expected the end of the query'],
    ['SELECT id FROM §Emps', 'Did you mean Emp?'],
    ['SELECT id FROM §"EMP"', 'unknown stream or table "EMP"'],
    ['SELECT §"name" FROM Emp', 'Did you mean Name?'],
    ['SELECT e.§nmae FROM Emp e', 'unknown: e has no column "nmae"'],
    ['SELECT §Emp.id FROM Emp e', 'no table is called "Emp" here | FROM has: e.'],
    ['SELECT §dept FROM Emp, depts', 'Write Emp.dept or depts.dept.'],
    ['SELECT 1 FROM Emp§, Emp', 'two tables called Emp'],
    ['SELECT "id", 1 AS §"id" FROM Emp', 'two columns called id'],
    ['SELECT §* FROM Emp, depts', 'two columns called dept'],
    ['SELECT id FROM Emp WHERE Name = §5', '= cannot take both a string and an integer'],
    ["SELECT id FROM Emp WHERE id = §'one'", "'one' is not an integer"],
    ['SELECT id FROM Emp WHERE §id', 'WHERE needs a boolean, but this is an integer'],
    ['SELECT §Name * 2 FROM Emp', '* needs a number, but this is a string'],
    ['SELECT CAST(§id AS DATE) FROM Emp', 'an integer cannot be cast to a date'],
    ['SELECT §UPPER(1, 2)', 'UPPER takes 1 argument, not 2'],
    ['SELECT §UPER(1)', 'Did you mean UPPER?'],
    ["SELECT 'a' ~ §'('", 'this regular expression cannot be used'],
    ['SELECT §Name FROM Emp GROUP BY dept', 'Name must be in GROUP BY'],
    ['SELECT id FROM Emp WHERE §SUM(id) > 1', 'the aggregate SUM cannot stand here'],
    ['SELECT 1 UNION SELECT §1, 2', 'have 1 and 2 columns'],
    ['SELECT id FROM Emp UNION ALL SELECT §title FROM depts', 'the column id of a UNION cannot take both'],
    ['SELECT DISTINCT dept FROM Emp ORDER BY §id', 'only what is in the select list'],
    ['SELECT 1 EXCEPT SELECT §1, 2', 'the arms of an EXCEPT have 1 and 2 columns'],
    ['SELECT 1 §MINUS SELECT 2', 'Write EXCEPT.'],
    ['SELECT 1 FROM readings a NEXT §{ TRUE } WITHIN 1 alarms', 'NEXT and FOLD are not supported in a mapping'],
    ['§WITH RECURSIVE a AS (SELECT 1) SELECT 1', 'unsupported: WITH RECURSIVE'],
    ['SELECT RANK() §OVER () FROM Emp', 'unsupported: a window function'],
    ['SELECT §CURRENT_DATE', 'the same answers whenever they are read'],
    ['SELECT §(SELECT MAX(id) FROM Emp WHERE id < r.sensor) FROM readings r', 'can only equate outer columns'],
    ['SELECT §(SELECT 1 FROM Emp WHERE id = d.dept) FROM depts d GROUP BY title', 'only the plain columns of GROUP BY'],
    ['SELECT 1 FROM Emp WHERE (id, dept) §IN (SELECT 1)', 'must give 2 columns, not 1'],
    ['SELECT (1, 2) = §(1, 2, 3)', 'these rows have 2 and 3 values'],
    ['SELECT §(1, 2)', 'a row of several values'],
    ['SELECT 1 FROM Emp §LEFT JOIN unnest(ARRAY[id]) e ON e > 1', 'this outer join with a function'],
    ['SELECT 1 FROM Emp, §LATERAL (SELECT id) e', 'LATERAL before anything but a function'],
    ['SELECT 1 FROM §generate_series(1, 2)', 'the function GENERATE_SERIES is not supported'],
    ['SELECT 1 FROM Emp, unnest(§Name)', 'UNNEST needs an array'],
    ["SELECT DATE_ROUND(_time, §'0 s') FROM readings", 'must be longer than zero'],
    ['SELECT §HLL_AGG(id) FROM Emp', 'COUNT(DISTINCT x) keeps'],
    ['SELECT §ARRAY[]', 'an empty array needs a type'],
    ['SELECT ARRAY[§[1]]', 'an array of arrays'],
    ['SELECT ARRAY[§ARRAY[1]]', 'an array of an array'],
    ['SELECT §id[1] FROM Emp', 'a subscript needs an array, but this is an integer'],
    ["SELECT §'{1,x}'::int[]", "'{1,x}' is not an array (integer[])"],
    ['SELECT ARRAY[1] || §TRUE', 'cannot take both'],
    ['SELECT 1 WHERE §unnest(ARRAY[TRUE])', 'UNNEST gives several rows, so it cannot stand in WHERE'],
    ['SELECT SUM(§unnest(ARRAY[1]))', 'cannot stand in SUM'],
    ['SELECT §UPPER(Name ORDER BY id) FROM Emp', 'takes no ORDER BY'],
    ['SELECT ARRAY_AGG(DISTINCT id ORDER BY §dept) FROM Emp', 'can be ordered only by its argument'],
    ['SELECT STRING_AGG(Name, §Name) FROM Emp', 'must be a constant, or be in GROUP BY'],
    ['SELECT §PERCENTILE_CONT(0.5) FROM Emp', 'needs WITHIN GROUP'],
    ['SELECT PERCENTILE_CONT(§50) WITHIN GROUP (ORDER BY id) FROM Emp', 'from 0 to 1'],
    ['SELECT PERCENTILE_CONT(§pay) WITHIN GROUP (ORDER BY id) FROM Emp', 'must be a constant'],
    ['SELECT TOPK_AGG(id, §0) FROM Emp', 'from 1 to 10000'],
    ['SELECT TOPK_VALUES(§id) FROM Emp', 'needs a result of TOPK_AGG'],
    ['SELECT _time §- _time FROM readings', 'an interval is not supported as a value'],
    ["SELECT DATE_BIN(§'1 month', _time) FROM readings", 'an interval of months'],
    ["SELECT TO_CHAR(_time, §'IYYY-IW') FROM readings", 'the field IYYY is not supported'],
    ["SELECT REGEXP_MATCH('a', 'a', §'g')", 'the flags of REGEXP_MATCH'],
  ])('%s', (text, expected) => {
    expect(faultOf(text)).toContain(expected);
  });

  it.each([
    ['brackets', `SELECT ${'('.repeat(5000)}1${')'.repeat(5000)}`],
    ['signs', `SELECT ${'- '.repeat(5000)}1`],
    ['sums', `SELECT 1${' + 1'.repeat(5000)}`],
    ['joins', `SELECT 1 FROM Emp${Array.from({ length: 5000 }, (_, i) => `, Emp e${i}`).join('')}`],
    [
      'views',
      `WITH v0 AS (SELECT 1)${Array.from({ length: 40 }, (_, i) => `, v${i + 1} AS (SELECT 1 FROM v${i} a, v${i} b)`).join('')} SELECT 1 FROM v40`,
    ],
  ])(
    'too many %s are a limit',
    (_, text) => {
      expect(faultOf(text)).toMatch(/^limit/);
    },
    30_000,
  );
});
