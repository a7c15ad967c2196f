// Random views with NEXT and FOLD. Each part comes as its text and as what its definition gives.

import { arbitrary } from '../generate/arbitrary.js';
import type { Dice } from '../generate/dice.js';
import { type Cell, type Data, type Event, type Given, randomData, withFewerRows, type World } from './world.js';

/** Cells are under `alias.column`, or an aggregate's name. */
interface Flow {
  readonly text: string;
  readonly aliases: readonly string[];
  readonly aggregates: readonly string[];
  readonly events: (data: Data) => Event[];
}

type Test = readonly [text: string, holds: (pair: Event) => boolean];
type Aggregate = readonly [text: string, value: (pairs: Event[]) => Cell];

export interface SequenceCase extends World {
  readonly expected: (data: Data) => Given[];
}

const COMPARISONS = {
  '=': (a, b) => a === b,
  '<>': (a, b) => a !== b,
  '<': (a, b) => a < b,
  '>=': (a, b) => a >= b,
} satisfies Record<string, (a: NonNullable<Cell>, b: NonNullable<Cell>) => boolean>;

function compared(a: string, operator: keyof typeof COMPARISONS, b: string | number): Test {
  const holds = (row: Event): boolean => {
    const [x, y] = [row[a], typeof b === 'number' ? b : row[b]];
    return x !== null && y !== null && COMPARISONS[operator](x, y);
  };
  return [`${a} ${operator} ${b}`, holds];
}

function allOf(tests: readonly Test[]): Test {
  return [tests.map(([text]) => text).join(' AND ') || 'TRUE', (row) => tests.every(([, holds]) => holds(row))];
}

class Sequences {
  readonly views: string[] = [];
  readonly #dice: Dice;
  #names = 0;

  constructor(dice: Dice) {
    this.#dice = dice;
  }

  sequence(depth: number): Flow {
    const dice = this.#dice;
    const nested = dice.chance(0.2) && depth > 0 ? this.sequence(depth - 1) : undefined;
    const left = depth > 0 && dice.chance(0.35) ? this.sequence(depth - 1) : this.#operand(depth);
    const right = nested ? { ...nested, text: `(${nested.text})` } : this.#operand(depth);
    const [a, b] = [dice.pick(left.aliases), dice.pick(right.aliases)];
    const isFold = dice.chance(0.5);
    const keys = dice
      .pick([['k'], ['k'], ['k'], ['k'], [], [], [], [], ['v'], ['k', 'v']])
      .map((key) => compared(`${a}.${key}`, '=', `${b}.${key}`));
    const group = allOf([...keys, ...(dice.chance(isFold ? 0.2 : 0.5) ? [this.#test(a, b)] : [])]);
    const done = isFold ? this.#test(a, b) : allOf([]);
    const aggregates = dice.list(0, isFold ? 3 : 0, () => [`n${this.#names++}`, ...this.#aggregate(a, b)] as const);
    const within = dice.pick([1, 2, 3, 4, 6, 20, 20]);
    const braces = isFold ? [group[0], done[0], ...aggregates.map(([name, text]) => `${text} AS ${name}`)] : [group[0]];
    const matchesOf = (first: Event, later: readonly Event[]): Event[] => {
      const pairs = later.filter(({ t }) => t > first.t && t <= first.t + within).map((row) => ({ ...first, ...row }));
      const gathered = pairs.filter(group[1]);
      const end = Math.min(...gathered.filter(done[1]).map(({ t }) => t));
      const results = aggregates.map(([name, , value]) => [name, value(gathered.filter(({ t }) => t <= end))] as const);
      return gathered
        .filter((pair) => pair.t === end && done[1](pair))
        .map((pair) => ({ ...pair, ...Object.fromEntries(results) }));
    };
    return {
      text: `${left.text}\n  ${isFold ? 'FOLD' : 'NEXT'} { ${braces.join(', ')} } WITHIN ${within} SECONDS ${right.text}`,
      aliases: [...left.aliases, ...right.aliases],
      aggregates: [...left.aggregates, ...right.aggregates, ...aggregates.map(([name]) => name)],
      events: (data) => left.events(data).flatMap((first) => matchesOf(first, right.events(data))),
    };
  }

  #test(a: string, b: string): Test {
    const dice = this.#dice;
    const operator = () => dice.pick(['=', '<>', '<>', '<', '>=', '>=']);
    const [one, other] = [
      compared(`${b}.v`, operator(), `${a}.v`),
      compared(`${dice.pick([a, b, b])}.v`, operator(), 1),
    ];
    const either: Test = [`(${one[0]} OR ${b}.k IS NULL)`, (row) => one[1](row) || row[`${b}.k`] === null];
    return dice.pick([one, one, other, either]);
  }

  #aggregate(a: string, b: string): Aggregate {
    const values = (pairs: Event[]) => pairs.flatMap((pair) => pair[`${b}.v`] ?? []) as number[];
    const over = (fold: (numbers: number[], first: number | null) => Cell) => (pairs: Event[]) =>
      values(pairs).length === 0 ? null : fold(values(pairs), pairs[0][`${a}.v`] as number | null);
    return this.#dice.pick<Aggregate>([
      ['COUNT(*)', ({ length }) => length],
      [`COUNT(DISTINCT ${b}.v)`, (pairs) => new Set(values(pairs)).size],
      [`COUNT(*) FILTER (WHERE ${b}.v > 1)`, (pairs) => values(pairs).filter((v) => v > 1).length],
      [`SUM(${b}.v)`, over((numbers) => numbers.reduce((sum, v) => sum + v))],
      [`MAX(${b}.v - ${a}.v)`, over((numbers, first) => (first === null ? null : Math.max(...numbers) - first))],
      [`MIN(${b}.v) + ${a}.v`, over((numbers, first) => (first === null ? null : Math.min(...numbers) + first))],
      [`CARDINALITY(ARRAY_AGG(${b}.v ORDER BY ${b}.k))`, ({ length }) => length],
    ]);
  }

  /** It has the columns k and v. */
  #operand(depth: number): Flow {
    const dice = this.#dice;
    const alias = `t${this.#names++}`;
    const name = dice.pick(['s', 's', 'r']);
    const named = (text: string, rows: (data: Data) => readonly Event[]): Flow => ({
      text: `${text} ${alias}`,
      aliases: [alias],
      aggregates: [],
      events: (data) => rows(data).map(({ t, k, v }) => ({ t, [`${alias}.k`]: k, [`${alias}.v`]: v })),
    });
    const made = (query: string, rows: (data: Data) => Event[]): Flow => {
      if (dice.chance(0.6)) return named(`(${query})`, rows);
      this.views.push(`CREATE VIEW of_${alias} AS ${query};`);
      return named(`of_${alias}`, rows);
    };
    const lookedUp = (data: Data): Event[] =>
      data[name].flatMap((row) =>
        data.names.filter(({ k }) => k !== null && k === row.k).map(({ v }) => ({ ...row, v })),
      );
    const inner = (): Flow => {
      const { text, aliases, events } = this.sequence(depth - 1);
      const [k, v] = [`${dice.pick(aliases)}.k`, `${dice.pick(aliases)}.v`];
      return made(`SELECT ${k}, ${v} FROM ${text}`, (data) =>
        events(data).map((row) => ({ t: row.t, k: row[k], v: row[v] })),
      );
    };
    return dice.weighted(
      [8, () => named(name, (data) => data[name])],
      [2, () => made(`SELECT k, v FROM ${name} WHERE v > 0`, (data) => data[name].filter(({ v }) => Number(v) > 0))],
      [1, () => made('SELECT k, v FROM s UNION ALL SELECT k, v FROM r', ({ s, r }) => [...s, ...r])],
      [1, () => made(`SELECT k, names.v FROM ${name} JOIN names USING (k)`, lookedUp)],
      [depth > 0 ? 1 : 0, inner],
    );
  }
}

function byTime(events: readonly Event[], rowsAt: (time: number) => Cell[][]): Given[] {
  return [...new Set(events.map(({ t }) => t))].sort((a, b) => a - b).map((time) => ({ time, rows: rowsAt(time) }));
}

/** The matches themselves, or else the changes of their counts: over all time, or at each time. */
function viewOver(dice: Dice, flow: Flow): [string, SequenceCase['expected']] {
  const columns = [...flow.aliases.flatMap((alias) => [`${alias}.k`, `${alias}.v`]), ...flow.aggregates];
  const chosen = dice.some(1, 6, columns);
  const [where, holds] = dice.chance(0.25) ? compared(`${dice.pick(flow.aliases)}.v`, '>=', 1) : allOf([]);
  const from = `FROM ${flow.text}\n  WHERE ${where}`;
  const matches = (data: Data): Event[] => flow.events(data).filter(holds);
  const [key] = chosen;
  const counts = (events: Event[], keys: Event[]): Cell[][] =>
    [...new Set(keys.map((row) => row[key]))].map((value) => [
      value,
      events.filter((row) => row[key] === value).length,
    ]);
  const form = dice.pick(['stream', 'stream', 'stream', 'stream', 'total', 'total', 'windowed']);
  if (form === 'stream') {
    const rowsAt = (all: Event[], time: number) =>
      all.filter(({ t }) => t === time).map((row) => chosen.map((name) => row[name]));
    const list = chosen.map((name, i) => `${name} AS c${i}`).join(', ');
    return [`SELECT ${list} ${from}`, (data) => byTime(matches(data), rowsAt.bind(null, matches(data)))];
  }
  const rowsAt = (all: Event[], time: number) => {
    const held = all.filter(({ t }) => (form === 'total' ? t <= time : t === time));
    return counts(
      held,
      held.filter(({ t }) => t === time),
    );
  };
  const text =
    form === 'total'
      ? `SELECT ISTREAM(${key} AS c0, COUNT(*) AS c1) ${from} GROUP BY 1`
      : `SELECT c0, COUNT(*) AS c1 FROM (SELECT ${key} AS c0 ${from}) [NOW] GROUP BY 1`;
  return [text, (data) => byTime(matches(data), rowsAt.bind(null, matches(data)))];
}

export const sequenceCases = arbitrary<SequenceCase>((dice) => {
  const sequences = new Sequences(dice);
  const [query, expected] = viewOver(dice, sequences.sequence(dice.pick([0, 1, 1, 1, 2])));
  return { ...randomData(dice, 24), script: [...sequences.views, `CREATE VIEW q AS ${query};`].join('\n'), expected };
}, withFewerRows);
