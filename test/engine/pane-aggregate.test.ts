import { expect, test } from 'vitest';
import { RunningQuery } from '../../src/engine/running-query.js';
import type { Plan } from '../../src/plan/plan.js';
import { nodesOf } from '../../src/plan/walk.js';
import { batchOf, rowsOf } from '../../src/values/batch.js';
import type { Value } from '../../src/values/value.js';
import { compile } from '../compiler/plant.js';

/** Readings over a minute and a half, with a gap. Sums of their values need more than two doubles. */
function readings(count: number, sensors: number): Value[][] {
  let seed = 1;
  const below = (limit: number): number => (seed = (seed * 48271) % 2147483647) % limit;
  return Array.from({ length: count }, (_, i) => {
    const second = Math.floor((i * 60) / count);
    const value = [0.1, 2, 7.3, 1e17, -1e17, 1e-30][below(6)];
    return [(second < 30 ? second : second + 30) * 1e6, `s${i % sensors}`, value, ['a', 'b', null][below(3)]];
  });
}

function answers(text: string, rows: Value[][], optimise: boolean): string[] {
  const running = new RunningQuery(compile(text, { optimise }).program);
  const given: string[] = [];
  const size = optimise ? Math.ceil(rows.length / 23) : rows.length;
  for (let from = 0; from < rows.length; from += size) {
    const part = rows.slice(from, from + size);
    const times = new Float64Array(part.map(([time]) => time as number));
    running.append('keyed', { ...batchOf(part, 4), times });
    running.advance('keyed', from + size < rows.length ? times[part.length - 1] : Infinity);
    for (let answer; (answer = running.next());)
      given.push(...rowsOf(answer.rows).map((row) => `${answer.time} ${row.join()}`));
  }
  return given;
}

function groupsBelowWindow(plan: Plan): boolean {
  const below = nodesOf(plan).flatMap((node) => (node.kind === 'retain' ? nodesOf(node.input) : []));
  return below.some(({ kind }) => kind === 'aggregate' || kind === 'distinct');
}

const ROWS = '{ WINDOW :w { ?o :by ?s ; :reads ?v OPTIONAL { ?o :note ?n } } }';
const MEANS = `{ SELECT ?s ?n (AVG(?v) AS ?own) ${ROWS} GROUP BY ?s ?n }`;
const on = (window: string): string => `FROM NAMED WINDOW :w ON <keyed> [${window}]`;

const QUERIES = [
  `SELECT ?n (COUNT(*) AS ?c) (AVG(?own) AS ?mean) ON ${MEANS} GROUP BY ?n`,
  `SELECT (COUNT(*) AS ?c) (MAX(?own) AS ?most) ON ${MEANS}`,
  `SELECT ?s (MIN(?v) AS ?a) (COUNT(DISTINCT ?n) AS ?b) (GROUP_CONCAT(?v) AS ?c) ON ${ROWS} GROUP BY ?s HAVING (SUM(?v) > 0)`,
  `SELECT ?room (SUM(?own) AS ?sum) ON { ${MEANS} ?s :in ?room } GROUP BY ?room`,
  `REGISTER ISTREAM :q AS SELECT ?s (MAX(?v) AS ?most) ON ${ROWS} GROUP BY ?s`,
  `REGISTER DSTREAM :q AS SELECT ?s (MAX(?v) AS ?most) ON ${ROWS} GROUP BY ?s`,
];

test.each([
  ['RANGE PT10S STEP PT10S', true],
  ['RANGE PT4S STEP PT10S', true],
  ['FROM NOW-PT25S TO NOW-PT15S STEP PT10S', true],
  ['NOW', true],
  ['RANGE PT11S STEP PT10S', false],
])('groups lie below [%s]: %s, and the answers are those of keeping the rows', (window, isBelow) => {
  const rows = readings(300, 7);
  for (const query of QUERIES) {
    const text = query.replace(' ON ', ` ${on(window)} `);
    expect(groupsBelowWindow(compile(text).program.plan), text).toBe(isBelow);
    const expected = answers(text, rows, false);
    expect(expected.length).toBeGreaterThan(0);
    expect(answers(text, rows, true).sort(), text).toEqual(expected.sort());
  }
});

test('more groups than a batch holds all leave, in sorted order', () => {
  const text = `SELECT ?s (COUNT(*) AS ?c) ${on('RANGE PT1M STEP PT1M')} { WINDOW :w { ?o :by ?s } } GROUP BY ?s`;
  const rows = readings(12_000, 5000);
  expect(answers(text, rows, true).join('\n')).toBe(answers(text, rows, false).join('\n'));
});
