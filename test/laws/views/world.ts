// What random views read: two streams and a table, with nulls, duplicates and ties. Times are ticks of a second.

import type { Dice } from '../generate/dice.js';

export type Cell = string | number | boolean | null;
export type Row = Readonly<Record<string, Cell>>;
export type Event = Row & { readonly t: number };

export const TYPES = {
  s: { t: 'integer', k: 'string', v: 'integer', x: 'double' },
  r: { t: 'integer', k: 'string', v: 'integer' },
  names: { k: 'string', v: 'integer' },
} as const;

export const STREAMS = ['s', 'r'] as const;

export interface World {
  /** Each in time order. */
  readonly s: readonly Event[];
  readonly r: readonly Event[];
  readonly names: readonly Row[];
  /** `r` then has the key (k, t), and `names` the key k. */
  readonly hasKeys: boolean;
  /** Its last view is `q`. */
  readonly script: string;
}

export type Data = Omit<World, 'script'>;

/** The rows that a view gives at an instant. */
export interface Given {
  readonly time: number;
  readonly rows: readonly (readonly Cell[])[];
}

export function randomData(dice: Dice, mostRows: number): Data {
  const orNull = <T>(...values: T[]): T | null => (dice.chance(0.15) ? null : dice.pick(values));
  const cells = () => ({ k: orNull('a', 'a', 'b', 'b', '1'), v: orNull(-1, 0, 1, 1, 2, 2, 3) });
  const start = dice.pick([0, 0, 1, -4, 1000]);
  const stream = (more: () => Row): Event[] => {
    let last: Event = { t: start + dice.pick([0, 0, 2]), ...cells(), ...more() };
    const next = (): Event => ({ t: last.t + dice.pick([0, 0, 1, 1, 1, 2, 4]), ...cells(), ...more() });
    return dice.list(dice.chance(0.05) ? 0 : mostRows >> 1, mostRows, () => (last = dice.chance(0.15) ? last : next()));
  };
  const [s, r, names] = [stream(() => ({ x: orNull(-0.5, 0, 1, 1.5, 2) })), stream(() => ({})), dice.list(1, 4, cells)];
  const keyed = <T extends Row>(rows: T[]): T[] =>
    rows.filter(({ k, t }, i) => k !== null && rows.findIndex((row) => row.k === k && row.t === t) === i);
  return dice.chance(0.3) ? { s, r: keyed(r), names: keyed(names), hasKeys: true } : { s, r, names, hasKeys: false };
}

export function* withFewerRows<T extends Data>(world: T): Generator<T> {
  for (const name of [...STREAMS, 'names'] as const) {
    for (const gone of world[name].keys()) yield { ...world, [name]: world[name].filter((_, i) => i !== gone) };
  }
}

/** Every run ends here, by when the windows have emptied. */
export function endOf({ s, r }: Data): number {
  return Math.max(0, ...[...s, ...r].map(({ t }) => t)) + 5;
}

export function filesOf(world: World, isPushed = false): Record<string, string> {
  const key = (...columns: string[]) => (world.hasKeys ? columns : undefined);
  const stream = (name: 's' | 'r') => ({
    columns: TYPES[name],
    time: 't',
    ...(isPushed ? { retain: 'P99999D' } : { from: `${name}.csv` }),
  });
  const settings = {
    tick: '1s',
    streams: { s: stream('s'), r: { ...stream('r'), key: key('k', 't') } },
    tables: { names: { from: 'names.csv', columns: TYPES.names, key: key('k') } },
    queries: ['views.sql'],
  };
  const csv = (name: keyof typeof TYPES): string => {
    const columns = Object.keys(TYPES[name]);
    return [columns, ...world[name].map((row) => columns.map((column) => row[column]))].join('\n') + '\n';
  };
  return {
    'ontide.yaml': `${JSON.stringify(settings)}\n`,
    's.csv': csv('s'),
    'r.csv': csv('r'),
    'names.csv': csv('names'),
    'views.sql': `${world.script}\n`,
  };
}
