// The SQL expressions that views are made of, each with its meaning. Null is SQL's NULL, and also "unknown".

import type { Cell, Row, View } from './scenario.js';

/** `r` is the row of the view's source, and `o` the row of the table joined to it. */
type Meaning<T> = (r: Row, o: Row) => T | null;

function strict<T>(a: Cell, b: Cell, apply: (a: never, b: never) => T): T | null {
  return a === null || b === null ? null : apply(a as never, b as never);
}

const equal = (a: Cell, b: Cell): boolean | null => strict(a, b, () => a === b);
const greater = (a: Cell, b: Cell): boolean | null => strict(a, b, (x: number, y: number) => x > y);
const not = (a: boolean | null): boolean | null => (a === null ? null : !a);
const or = (a: boolean | null, b: boolean | null): boolean | null => a || b || (a === null ? null : b);
const and = (a: boolean | null, b: boolean | null): boolean | null => not(or(not(a), not(b)));

export const STRINGS: Readonly<Record<string, Meaning<Cell>>> = {
  'r.b': (r) => r.b,
  'r.a || r.b': (r) => strict(r.a, r.b, (a: string, b: string) => a + b),
  'COALESCE(r.a, r.b)': (r) => r.a ?? r.b,
  "NULLIF(r.a, '1')": (r) => (r.a === '1' ? null : r.a),
  'CAST(r.n AS VARCHAR)': (r) => (r.n === null ? null : String(r.n)),
  "'1'": () => '1',
  'o.a': (_, o) => o.a,
  'o.b': (_, o) => o.b,
  'COALESCE(o.b, r.a)': (r, o) => o.b ?? r.a,
};

export const INTEGERS: Readonly<Record<string, Meaning<Cell>>> = {
  'r.m': (r) => r.m,
  'r.n + 1': (r) => strict(r.n, 1, (a: number, b: number) => a + b),
  'r.n - r.m': (r) => strict(r.n, r.m, (a: number, b: number) => a - b),
  'CASE WHEN r.n > 1 THEN r.m ELSE 1 END': (r) => (greater(r.n, 1) ? r.m : 1),
  'o.n': (_, o) => o.n,
  'COALESCE(o.m, 0)': (_, o) => o.m ?? 0,
};

export const CONDITIONS: Readonly<Record<string, Meaning<boolean>>> = {
  'r.n > 1': (r) => greater(r.n, 1),
  'r.a <> r.b': (r) => not(equal(r.a, r.b)),
  'r.b IS NOT NULL': (r) => r.b !== null,
  "r.a = '1' OR r.m > 1": (r) => or(equal(r.a, '1'), greater(r.m, 1)),
  'NOT (r.n > 1 AND r.m = 1)': (r) => not(and(greater(r.n, 1), equal(r.m, 1))),
  'r.n NOT IN (2, r.m)': (r) => not(or(equal(r.n, 2), equal(r.n, r.m))),
  'o.a IS NULL': (_, o) => o.a === null,
};

export const JOIN_CONDITIONS: Readonly<Record<string, Meaning<boolean>>> = {
  'r.a = o.a': (r, o) => equal(r.a, o.a),
  'r.m = o.n': (r, o) => equal(r.m, o.n),
  'r.a = o.a AND r.n = o.n': (r, o) => and(equal(r.a, o.a), equal(r.n, o.n)),
  'r.b = o.a AND o.m > 1': (r, o) => and(equal(r.b, o.a), greater(o.m, 1)),
};

const VALUES = { ...STRINGS, ...INTEGERS };

/** What one row gives. `table` holds the rows of the joined table, which has the same columns. */
export function viewRows({ computed, join, where }: View, row: Row, table: readonly Row[]): Row[] {
  const partners = join ? table.filter((other) => JOIN_CONDITIONS[join.on](row, other)) : [];
  if (partners.length === 0 && join?.kind !== 'JOIN') {
    partners.push(Object.fromEntries(Object.keys(row).map((column) => [column, null])));
  }
  return partners
    .filter((other) => where === undefined || CONDITIONS[where](row, other))
    .map((other) => {
      const cells = Object.entries(computed).map(([column, sql]) => [column, VALUES[sql](row, other)] as const);
      return { ...row, ...Object.fromEntries(cells) };
    });
}
