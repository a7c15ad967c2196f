import { expect, test } from 'vitest';
import { NearestJoin } from '../../src/engine/operators/nearest-join.js';
import { Numbering } from '../../src/engine/operators/numbering.js';
import { call, column, TRUE } from '../../src/plan/expr.js';
import { batchOf, rowsOf } from '../../src/values/batch.js';
import { check, setOf } from './changes.js';

const [a, at, b, bt] = ['a', 'at', 'b', 'bt'].map((name) => column({ name, type: 'integer' }));
const INPUTS = [
  { kind: 'values', columns: [a, at], rows: [] },
  { kind: 'values', columns: [b, bt], rows: [] },
];
const CONDITIONS = {
  none: [TRUE, () => true],
  'a key': [call('sameTerm', a, b), (x, y) => x === y],
  'a test': [call('<', a, b), (x, y) => x < y],
};

for (const side of ['later', 'earlier']) {
  test.each(Object.entries(CONDITIONS))(
    `a row meets its nearest ${side} matches, under %s`,
    (_, [condition, meets]) => {
      const distance = (left, right) => (side === 'later' ? right[1] - left[1] : left[1] - right[1]);
      check(
        (sink) => {
          const plan = { kind: 'nearest', inputs: INPUTS, condition, positions: [at, bt], side };
          const join = new NearestJoin(plan, sink);
          return { sinks: join.sides.map((_, input) => (change) => join.push(input, change)) };
        },
        (lefts, rights) =>
          lefts.flatMap((left) => {
            const matches = rights.filter((right) => distance(left, right) > 0 && meets(left[0], right[0]));
            const least = Math.min(...matches.map((right) => distance(left, right)));
            return matches.filter((right) => distance(left, right) === least).map((right) => [...left, ...right]);
          }),
      );
    },
  );
}

test('times are numbered in order and without gaps', () => {
  const timeOf = ([high, low]) => high * 4 + low;
  check(
    (sink) => {
      const numbering = new Numbering(0, sink);
      const push = (change) =>
        numbering.push({
          ...batchOf(
            rowsOf(change).map((row) => [timeOf(row)]),
            1,
          ),
          sign: change.sign,
        });
      return { sinks: [push], close: () => numbering.close() };
    },
    (rows) =>
      setOf(rows)
        .map(timeOf)
        .sort((x, y) => x - y)
        .map((time, number) => [time, number]),
    {
      sets: true,
      seen: (rows) => rows.map(([time, number]) => [time, number - Math.min(...rows.map((row) => row[1]))]),
    },
  );
});

test('a window that slides renumbers nothing', () => {
  const changes = [];
  const numbering = new Numbering(0, (change) => changes.push([change.sign, ...rowsOf(change)]));
  numbering.push({ ...batchOf([[10], [20], [30]], 1), sign: 1 });
  numbering.close();
  numbering.push({ ...batchOf([[10]], 1), sign: -1 });
  numbering.push({ ...batchOf([[40]], 1), sign: 1 });
  numbering.close();
  expect(changes.slice(1)).toEqual([
    [-1, [10, 0]],
    [1, [40, 3]],
  ]);
});
