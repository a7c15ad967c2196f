// Matches the keys of a row with columns that are spelled in another case or spacing, as a header's cells are.

import { isJsonObject } from '../../languages/json.js';
import { foldName } from '../../mapping/read/sql-name.js';
import { groupBy } from '../../values/collections.js';
import type { ChunkBuilder } from '../chunk-builder.js';
import type { Notes } from '../notes.js';

type Row = Readonly<Record<string, unknown>>;

const MOST_KEYS = 10_000;

/** A row may leave a key out, and beside `p`, `P` is more likely another quantity than another spelling. */
function fold(name: string): string {
  return name.trim().length === 1 ? name.trim() : foldName(name);
}

export class Keys {
  readonly #notes: Notes | undefined;
  readonly #known: ReadonlySet<string>;
  readonly #byFold: ReadonlyMap<string, readonly string[]>;
  /** For the objects that columns lie in. */
  readonly #inner = new Map<string, Keys>();
  readonly #meant = new Map<string, string>();

  constructor(columns: readonly string[], notes?: Notes) {
    const headOf = (name: string): string => name.split(/[.[]/, 1)[0];
    this.#notes = notes;
    this.#known = new Set([...columns, ...columns.map(headOf)]);
    this.#byFold = groupBy([...this.#known], fold);
    const nested = columns.filter((name) => name[headOf(name).length] === '.');
    for (const [head, names] of groupBy(nested, headOf)) {
      const rests = names.map((name) => name.slice(head.length + 1));
      this.#inner.set(head, new Keys(rests, notes));
    }
  }

  /** The row itself, unless a key stands for a column that it has not under its own name. */
  matched(row: Row): Row {
    let result = row;
    for (const key of Object.keys(row)) {
      const meant = this.#meant.get(key) ?? this.#learn(key);
      const name = meant === key || Object.hasOwn(result, meant) ? key : meant;
      const given = row[key];
      const value = isJsonObject(given) ? (this.#inner.get(name)?.matched(given) ?? given) : given;
      if (name === key && value === given) continue;
      if (name !== key) this.#notes?.add({ kind: 'keys', what: `the key ${JSON.stringify(key)} as ${name}` });
      result = Object.fromEntries(Object.entries(result).map((entry) => (entry[0] === key ? [name, value] : entry)));
    }
    return result;
  }

  #learn(key: string): string {
    const alike = this.#known.has(key) ? undefined : this.#byFold.get(fold(key));
    const meant = alike?.length === 1 ? alike[0] : key;
    if (this.#meant.size === MOST_KEYS) this.#meant.clear();
    this.#meant.set(key, meant);
    return meant;
  }
}

export function keysOf({ columns, spelling }: ChunkBuilder): Keys {
  const names = columns.map(({ name }) => name);
  return new Keys(names, spelling.notes);
}
