// JSON objects as a Flink table. Each value is taken as the text that it is written as, so no digit is lost.

import { quotedName } from '../../sql/write/flink/literals.js';
import type { Column } from '../../values/value.js';
import type { Options } from './ddl.js';
import type { Cell, Layout } from './reading.js';

export type Step = string | number;

/** What lies at a place in the objects: a value, an object's keys or an array's elements. */
type Nest = { readonly kind: 'value' } | { readonly kind: 'object' | 'array'; readonly inner: Map<Step, Nest> };

const PATH = /^[^.[]+(?:\.[^.[]+|\[(?:0|[1-9]\d*)\])+$/;

/** The ways to a column's value: by a key of its very name, and then through nested values. */
export function pathsOf(name: string): Step[][] {
  if (!PATH.test(name)) return [[name]];
  const steps = name.split(/\.|(?=\[)/).map((step) => (step.startsWith('[') ? Number(step.slice(1, -1)) : step));
  return [[name], steps];
}

/** False if another path needs something else on the way. */
function add(nests: Map<Step, Nest>, [step, ...rest]: readonly Step[]): boolean {
  const kind = rest.length === 0 ? 'value' : typeof rest[0] === 'number' ? 'array' : 'object';
  // The elements of an array have one type.
  const key = typeof step === 'number' ? 0 : step;
  const nest = nests.get(key) ?? (kind === 'value' ? { kind } : { kind, inner: new Map() });
  nests.set(key, nest);
  return nest.kind === kind && (nest.kind === 'value' || add(nest.inner, rest));
}

function fieldsIn(nests: ReadonlyMap<Step, Nest>): string[] {
  return [...nests].map(([key, nest]) => `${quotedName(String(key))} ${typeOf(nest)}`);
}

function typeOf(nest: Nest): string {
  if (nest.kind === 'value') return 'STRING';
  return nest.kind === 'array'
    ? `ARRAY<${typeOf(nest.inner.get(0) as Nest)}>`
    : `ROW<${fieldsIn(nest.inner).join(', ')}>`;
}

/** Those that one type cannot hold beside the columns before them, such as `a.b` after `a`. */
export function clashesIn(columns: readonly Column[]): Column[] {
  const nests = new Map<Step, Nest>();
  return columns.filter(({ name }) => !pathsOf(name).every((path) => add(nests, path)));
}

function cellOf({ name, type }: Column): Cell {
  const places = pathsOf(name).map((path) =>
    path
      .map((step, i) => (typeof step === 'number' ? `[${step + 1}]` : (i > 0 ? '.' : '') + quotedName(step)))
      .join(''),
  );
  const sql = places.length === 1 ? places[0] : `COALESCE(${places.join(', ')})`;
  return { sql: type === 'integer' ? String.raw`REGEXP_REPLACE(${sql}, '(?<=\d)\.0+\z', '')` : sql };
}

export function jsonOptions(prefix = ''): Options {
  return { [`${prefix}format`]: 'json', [`${prefix}json.ignore-parse-errors`]: 'true' };
}

export function jsonRecords(columns: readonly Column[]): Layout {
  const nests = new Map<Step, Nest>();
  for (const path of columns.flatMap(({ name }) => pathsOf(name))) add(nests, path);
  return { definitions: fieldsIn(nests), options: jsonOptions(), cellOf, isRow: [] };
}
