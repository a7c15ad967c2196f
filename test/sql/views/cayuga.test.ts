// NEXT and FOLD. test/laws/views compares random ones with their definitions.

import { describe, expect, it } from 'vitest';
import { RunningQuery } from '../../../src/engine/running-query.js';
import { batchOf } from '../../../src/values/batch.js';
import { answers, compiled, faultOf, run } from './support.js';

const SAME_KEY = '{ a.k = b.k }';

describe('a sequence', () => {
  it.each([
    [`SELECT a.v, b.v AS w FROM s a NEXT ${SAME_KEY} WITHIN 3 s b`, '1: 1 3 | 3: 2 4, 2 4'],
    [`SELECT a.v, b.v AS w FROM s a NEXT ${SAME_KEY} WITHIN 2 s b`, '1: 1 3'],
    ['SELECT v, w FROM s NEXT { s.k = r.k } WITHIN 9 r', '1: 1 10 | 3: 2 20 | 5: 3 30'],
    ['SELECT a._time AS since, b._time FROM r a NEXT { TRUE } WITHIN 9 r b', '3: @1 | 5: @3'],
    [
      'SELECT a._time AS x, b._time AS y FROM (SELECT w FROM r) a NEXT { a._time < b._time } WITHIN 9 (SELECT k FROM r) b',
      '3: @1 @3 | 5: @3 @5',
    ],
    [
      'SELECT a._time AS x, c.w FROM (SELECT w FROM r) a NEXT { TRUE } WITHIN 9 r b NEXT { c._time > a._time } WITHIN 9 r c',
      '5: @1 30',
    ],
    ['SELECT v, n FROM r a FOLD { TRUE, v = 4, COUNT(*) n } WITHIN 9 s b', '3: 4 2, 4 2'],
    [
      "SELECT w, all_ FROM r a FOLD { v > 0, v = 5, STRING_AGG(v, '' ORDER BY b._time) AS all_ } WITHIN 9 s b",
      '4: 10 445, 20 5',
    ],
    ['SELECT w FROM r a FOLD { a.k = b.k, v IS NULL } WITHIN 9 s b', '7: 10, 30'],
    [`SELECT name FROM r a NEXT ${SAME_KEY} WITHIN 9 r b JOIN names ON names.k = a.k`, '5: Ant'],
    [`SELECT COUNT(*) AS n FROM r a NEXT ${SAME_KEY} WITHIN 9 s b`, '0: 0 | 1: 0 | 3: 0 | 4: 0 | 5: 0 | 7: 2'],
    [`SELECT w FROM r a NEXT ${SAME_KEY} WITHIN 9 s b UNION ALL SELECT v FROM s WHERE v = 5`, '4: 5 | 7: 10, 30'],
    [`SELECT a.n FROM ISTREAM(SELECT COUNT(*) AS n FROM r [ROWS 2]) a NEXT { TRUE } WITHIN 2 s b`, '3: 1, 1 | 4: 2'],
    ['SELECT next.w AS fold FROM r next', '1: 10 | 3: 20 | 5: 30'],
  ])('%s', async (query, expected) => {
    expect(await answers(query)).toBe(expected);
  });

  it.each(['4 SECONDS', '4 s', '4s', 'PT4S', "'4 seconds'", "INTERVAL '4' SECOND", '4000 ms', '4'])(
    'can wait for %s',
    async (length) => {
      const { answers: given, warnings } = await run(`SELECT a.w FROM r a next ${SAME_KEY} within ${length} r b`);
      expect([given, warnings]).toEqual(['5: 10', []]);
    },
  );

  it.each([
    [`s a NEXT ${SAME_KEY} s b`, /^1:22: nothing bounds how long this NEXT may wait[^]*WITHIN 1 HOUR/],
    ['s a FOLD { TRUE, TRUE } s b WITHIN 1', /this FOLD may wait[^]*after the braces/],
    ['s a NEXT WITHIN 1 s b', /NEXT needs a condition in braces/],
    ['s a FOLD { TRUE } WITHIN 1 s b', /FOLD needs a second condition/],
    ['s a FOLD { TRUE, TRUE, COUNT(*) } WITHIN 1 s b', /needs a name, after AS/],
    ['s a FOLD { TRUE, COUNT(*) > 2 } WITHIN 1 s b', /an aggregate in a condition of FOLD[^]*in WHERE/],
    ['s a NEXT { TRUE } WITHIN s b', /expected a length of time/],
    ['s a NEXT { TRUE } WITHIN 0 s b', /longer than zero/],
    ['s a NEXT { TRUE } WITHIN 1 MONTH s b', /in months or years/],
    ['s a NEXT { a.v } WITHIN 1 s b', /NEXT needs a boolean/],
    ['s NEXT { TRUE } WITHIN 1 s', /two tables called s/],
    ['s [ROWS 2] a NEXT { TRUE } WITHIN 1 s b', /before NEXT is not a stream[^]*Leave out any window/],
    ['s a NEXT { TRUE } WITHIN 1 names b', /after NEXT is not a stream[^]*Join a table/],
    ['s a NEXT { TRUE } WITHIN 1 (SELECT DISTINCT k FROM s) b', /after NEXT is not a stream[^]*ISTREAM/],
    ['s a NEXT { b.k IN (SELECT k FROM names) } WITHIN 1 s b', /a subquery.* in the braces of NEXT/],
    ['s a FOLD { TRUE, TRUE, MAX(now()) AS m } WITHIN 1 s b', /now\(\).* in the braces of FOLD/],
  ])('is refused in %s', async (from, fault) => {
    expect(await faultOf(`q: SELECT 1 FROM ${from}`)).toMatch(fault);
  });

  it('does not pass off the time of its first row as its own', async () => {
    expect(await faultOf('q: SELECT a._time, b.v FROM s a NEXT { TRUE } WITHIN 1 s b')).toContain('Give it another');
  });

  it('keeps no more after many rows and keys than after few', async () => {
    const { query } = await compiled(`SELECT SUM(n) FROM s a FOLD { a.k = b.k, b.v > 5, COUNT(*) AS n } WITHIN 9 s b`);
    const running = new RunningQuery(query.program, { givesCheckpoints: true });
    const rows = Array.from({ length: 3000 }, (_, t) => [t, t % 2 === 0 ? 'busy' : `fresh ${t}`, t % 7]);
    running.append('s', { ...batchOf(rows, 3), times: Float64Array.from(rows.keys()) });
    running.advance('s', Infinity);
    const sizes: number[] = [];
    for (let answer; (answer = running.next());)
      if (answer.time! % 70 === 69) sizes.push(running.checkpoint()!.state.length);
    expect(sizes.length).toBeGreaterThan(40);
    expect(Math.max(...sizes)).toBeLessThan(1.3 * sizes[0]);
  });
});
