// Each operator with state, under random changes, against its definition worked out from scratch.

import { test } from 'vitest';
import { ChangingIndex } from '../../src/engine/state/changing-index.js';
import { Closure } from '../../src/engine/operators/closure.js';
import { hashJoin } from '../../src/engine/operators/hash-join.js';
import { JoinSide } from '../../src/engine/operators/join-side.js';
import { Limit } from '../../src/engine/operators/limit.js';
import { OuterJoin } from '../../src/engine/operators/outer-join.js';
import { remember } from '../../src/engine/operators/remember.js';
import { starJoin } from '../../src/engine/operators/star-join.js';
import { batchOf, rowsOf } from '../../src/values/batch.js';
import { check, setOf } from './changes.js';

const BY_FIRST = { width: 2, keys: [0] };
const BY_SECOND = { width: 2, keys: [1] };

test('a join gives every pair with equal keys', () => {
  check(
    (sink) => ({ sinks: hashJoin(JoinSide.ofJoin([BY_SECOND, BY_FIRST]), sink) }),
    (left, right) => left.flatMap((a) => right.filter((b) => a[1] === b[0]).map((b) => [...a, ...b])),
  );
});

test('a join with no key gives every pair', () => {
  const keyless = { width: 2, keys: [] };
  check(
    (sink) => ({ sinks: hashJoin(JoinSide.ofJoin([keyless, keyless]), sink) }),
    (left, right) => left.flatMap((a) => right.map((b) => [...a, ...b])),
  );
});

test('a star joins its inputs as sets', () => {
  const same = (rows, [key]) => setOf(rows).filter((row) => row[0] === key);
  check(
    (sink) => ({ sinks: starJoin(JoinSide.ofJoin([BY_FIRST, BY_FIRST, BY_FIRST]), sink) }),
    (x, y, z) => setOf(x).flatMap((a) => same(y, a).flatMap((b) => same(z, a).map((c) => [...a, ...b, ...c]))),
  );
});

const rising = (pairs) => rowsOf(pairs).flatMap((pair, place) => (pair[1] < pair[3] ? [place] : []));
const matches = (right, a) => right.filter((b) => a[0] === b[0] && a[1] < b[1]);

function outerJoin(kind) {
  return (sink) => {
    const join = new OuterJoin(kind, [BY_FIRST, BY_FIRST], rising, sink);
    return { sinks: [join.pushLeft, join.pushRight] };
  };
}

test('OPTIONAL pads a row while it has no match', () => {
  const orNulls = (found) => (found.length > 0 ? found : [[null, null]]);
  check(outerJoin('optional'), (left, right) =>
    left.flatMap((a) => orNulls(matches(right, a)).map((b) => [...a, ...b])),
  );
});

test('EXISTS marks each row', () => {
  check(outerJoin('exists'), (left, right) => left.map((a) => [...a, matches(right, a).length > 0]));
});

const unary = (operator) => ({ sinks: [operator.push], close: () => operator.close() });

test.each([undefined, 1])('a closure from %s has the pairs that paths connect', (start) => {
  function paths(edges) {
    let pairs = edges;
    for (let length = 1; length < 4; length++) {
      pairs = setOf([...pairs, ...pairs.flatMap(([a, b]) => edges.filter(([c]) => b === c).map(([, d]) => [a, d]))]);
    }
    return pairs.filter(([from]) => start === undefined || from === start);
  }
  check((sink) => unary(new Closure([0, 1], start, sink)), paths, { sets: true });
});

test("LIMIT shows a stretch of each partition's rows in order", () => {
  const compare = (a, b) => b[1] - a[1] || a[0] - b[0];
  const stretch = (rows) => rows.sort(compare).slice(1, 3);
  check(
    (sink) => unary(new Limit({ partition: [0], compare, offset: 1, count: 2, retracts: true }, sink)),
    (rows) => [0, 1, 2, 3].flatMap((key) => stretch(rows.filter((row) => row[0] === key))),
  );
});

test('a random value leaves with the row that it came with', () => {
  let drawn = 0;
  const draw = (rows) =>
    batchOf(
      rowsOf(rows).map((row) => [...row, drawn++]),
      3,
    );
  check(
    (sink) => ({ sinks: [remember(2, draw, sink).push] }),
    (rows) => rows,
    { seen: (rows) => rows.map((row) => row.slice(0, 2)) },
  );
});

test('a changing index has the rows of each key', () => {
  check(
    (sink) => {
      const index = new ChangingIndex(2, [0]);
      let given = [];
      const close = () => {
        index.settle();
        if (given.length > 0) sink({ ...batchOf(given, 2), sign: -1 });
        given = [];
        for (const key of [0, 1, 2, 3]) {
          for (let row = index.first([key]); row >= 0; row = index.next[row]) given.push([key, index.vectors[1][row]]);
        }
        sink({ ...batchOf(given, 2), sign: 1 });
      };
      return { sinks: [index.push], close };
    },
    (rows) => rows,
  );
});
