// Marks the rows that come and go with a change to the ontology or static data. The service says only under which
// version an instant was computed, so this compares the answers on either side, leaving out what moves by itself.

import { keyOf, termOf, type Binding } from '../ui/terms.js';
import type { Instant } from './history.js';

/** A column that brings a new value at so many instants in a row, as an observation's IRI does, identifies nothing. */
const RESTLESS_AFTER = 4;

function valuesSeen(past: readonly Instant[], name: string): Set<string | undefined> | undefined {
  const seen = new Set<string | undefined>();
  let novelties = 0;
  for (const { rows } of past) {
    const { size } = seen;
    for (const row of rows) seen.add(termOf(row, name)?.value);
    if (rows.length > 0) novelties = seen.size > size ? novelties + 1 : 0;
  }
  return novelties < RESTLESS_AFTER ? seen : undefined;
}

export interface Change {
  readonly version: number;
  readonly time?: string;
  /** Distinct rows so far. */
  readonly gained: number;
  /** Those that have not come back. */
  readonly lost: readonly Binding[];
}

export class Marker {
  readonly #seen = new Map<string, Set<string | undefined>>();
  readonly #columns: readonly string[];
  readonly #before: ReadonlySet<string>;
  readonly #gained = new Set<string>();
  #lost: readonly Binding[];
  #first: Instant | undefined;

  /** `past` is what came before the change. Events are not lost: they are only not repeated. */
  constructor(past: readonly Instant[], keys: readonly string[], areEvents: boolean) {
    for (const name of keys) {
      const seen = valuesSeen(past, name);
      if (seen) this.#seen.set(name, seen);
    }
    this.#columns = [...this.#seen.keys()];
    const last = past.at(-1)?.rows ?? [];
    const before = areEvents ? past.flatMap(({ rows }) => rows) : last;
    this.#before = new Set(before.map((row) => keyOf(row, this.#columns)));
    this.#lost = areEvents ? [] : last;
  }

  get change(): Change | undefined {
    const first = this.#first;
    return first && { version: first.version, time: first.time, gained: this.#gained.size, lost: this.#lost };
  }

  /** For the instants under the new version, in order. */
  marked(instant: Instant): Instant {
    const isFirst = !this.#first;
    this.#first ??= instant;
    const gained = new Set<Binding>();
    const present = new Set<string>();
    for (const row of instant.rows) {
      const key = keyOf(row, this.#columns);
      present.add(key);
      if (!this.#gained.has(key) && !(isFirst ? !this.#before.has(key) : this.#hasNewValue(row))) continue;
      gained.add(row);
      this.#gained.add(key);
    }
    this.#lost = this.#lost.filter((row) => !present.has(keyOf(row, this.#columns)));
    return { ...instant, gained, lost: isFirst ? this.#lost : undefined };
  }

  #hasNewValue(row: Binding): boolean {
    return [...this.#seen].some(([name, seen]) => !seen.has(termOf(row, name)?.value));
  }
}
