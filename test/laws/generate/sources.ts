// Random streams and tables. Values come from small pools, so that rows collide, and their sums are exact.

import type { ColumnType, Row, Source } from '../../reference/scenario.js';
import { EX } from '../../support/project.js';
import type { Dice } from './dice.js';
import { randomTriple } from './knowledge.js';
import type { Pace } from './pace.js';
import { CLASS_NAMES, LINK_NAMES, THINGS, THING_NAMES } from './vocabulary.js';

const COLUMNS: Record<string, ColumnType> = {
  a: 'string',
  b: 'string',
  n: 'integer',
  m: 'integer',
  x: 'double',
  d: 'decimal',
  kind: 'string',
  role: 'string',
  link: 'string',
};

const STRING_POOLS = [
  ['1', '2'],
  ['1', '2', '12'],
  // These fill {a}{b}, {a}-{b} and {a}/{b} alike in several ways, or look like an integer and are not.
  ['1', '11', '12', '2'],
  ['1', '1-1', '2', '1-2', '-1'],
  ['1', '1/2', '2', '1%2F2'],
  ['1', '01', '+1', '1.0'],
  ['1', 'a b', 'Kühl (A)', 'x,"y"\n', "\\'`${a}", '__proto__'],
  ['1', '', '<1', '\u{1f321}', '\ufb01', 'null'],
];

const KEYS = [['a'], ['n'], ['a', 'b'], ['n', 'm'], ['a', 'n']];

type Pools = Record<string, readonly (string | number)[]>;

function randomPools(dice: Dice): Pools {
  const strings = dice.pick(STRING_POOLS);
  const integers = dice.pick([
    [1, 2],
    [1, 2, 12],
    [1, 11, 2, 12],
    [-1, 0, 1, 2],
  ]);
  return {
    a: strings,
    b: strings,
    n: integers,
    m: integers,
    x: dice.pick([
      [0.5, 1.5, -2.5, 100.5],
      [0, 1, 2, 0.25],
    ]),
    d: dice.pick([
      [0.1, 0.2, -0.3, 12.75],
      [1, 2, 0.25],
    ]),
    kind: CLASS_NAMES,
    role: LINK_NAMES,
    link: THING_NAMES.map((name) => EX + name),
  };
}

function randomRows(dice: Dice, pools: Pools, format: Source['format'], most: number): Row[] {
  const nulls = dice.pick([0, 0.05, 0.2]);
  const cell = (column: string): Row[string] => {
    const value = dice.pick(pools[column]);
    // CSV has no way to tell an empty string from a missing value.
    return dice.chance(nulls) || (value === '' && format === 'csv') ? null : value;
  };
  return dice.list(2, most, () => Object.fromEntries(Object.keys(COLUMNS).map((column) => [column, cell(column)])));
}

/** Few subjects, so that stars span events, and blank nodes with the same labels in every event. */
function randomGraphRows(dice: Dice): Row[] {
  const nodes = [...dice.some(1, 4, THINGS), ...dice.some(0, 2, ['_:a', '_:b'])];
  return dice.list(2, 14, () => {
    const subjects = dice.some(1, 2, nodes);
    const triples = dice.list(1, 5, () => randomTriple(dice, dice.pick(subjects), nodes));
    return { graph: triples.map((triple) => triple.join('\t')).join('\n') };
  });
}

function randomStream(dice: Dice, name: string, pools: Pools, { start, beat }: Pace): Source {
  const format = dice.pick(['csv', 'csv', 'ndjson', 'ndjson', 'trig']);
  const isRdf = format === 'trig';
  const disorder = dice.pick([0, 0, 0.3]);
  let clock = dice.between(0, 5);
  const rows = (isRdf ? randomGraphRows(dice) : randomRows(dice, pools, format, 14)).flatMap((cells) => {
    clock += dice.chance(0.04) ? dice.between(8, 30) : dice.pick([0, 0, 1, 1, 1, 2, 3]);
    const row = { t: start + beat * (dice.chance(disorder) ? clock - dice.between(1, 5) : clock), ...cells };
    return dice.chance(0.1) ? [row, { ...row, t: row.t + dice.pick([0, beat]) }] : [row];
  });
  return {
    kind: 'stream',
    name,
    format,
    columns: isRdf ? {} : { t: 'integer', ...COLUMNS },
    key: !isRdf && dice.chance(0.65) ? [...dice.pick([[], ...KEYS]), 't'] : undefined,
    lateness: dice.pick([undefined, undefined, 0, 2 * beat, 4 * beat]),
    rows: name !== 's' && dice.chance(0.05) ? [] : rows,
  };
}

function randomTable(dice: Dice, name: string, pools: Pools): Source {
  const format = dice.pick(['csv', 'ndjson']);
  const key = dice.chance(0.6) ? dice.pick(KEYS) : undefined;
  return { kind: 'table', name, format, columns: COLUMNS, key, rows: randomRows(dice, pools, format, 6) };
}

export function randomSources(dice: Dice, pace: Pace): Source[] {
  const pools = randomPools(dice);
  return [
    ...dice.pick([['s'], ['s'], ['s', 'z']]).map((name) => randomStream(dice, name, pools, pace)),
    ...dice.list(0, 2, (index) => randomTable(dice, `table${index}`, pools)),
  ];
}
