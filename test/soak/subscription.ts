// What one subscriber has been told, kept as a digest for each instant until it has been compared with the replay.

import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import type { Query } from './queries.js';
import { iso } from './rows.js';

type Binding = Readonly<Record<string, { readonly value: string; readonly datatype?: string; readonly type?: string }>>;

export interface Message {
  readonly type: string;
  readonly time?: string;
  readonly after?: string;
  readonly version?: number;
  readonly code?: string;
  readonly bindings?: readonly Binding[];
  readonly added?: readonly Binding[];
  readonly removed?: readonly Binding[];
}

/** A query's answers by time, with no entry where one is empty. */
export type Digests = ReadonlyMap<number, string>;

export function rowOf(binding: Binding): string {
  const cells = Object.entries(binding).map(([name, { type, value, datatype = '' }]) => [name, type, datatype, value]);
  return cells
    .map((cell) => cell.join(' '))
    .sort()
    .join('\t');
}

export function digestOf(rows: readonly string[]): string {
  return `${rows.length} rows, ${createHash('sha1').update(rows.toSorted().join('\n')).digest('hex').slice(0, 12)}`;
}

const EMPTY = digestOf([]);
let lastId = 0;

export class Subscription {
  readonly id = `s${++lastId}`;
  isOpen = false;
  /** Where it resumes, as the server spelled it: a millisecond may begin before the query did. */
  after: string | undefined;
  /** The error that it is about to get, and whether it has. */
  ending: { readonly code: string; hasCome?: boolean } | undefined;
  /** It has been told of all instants up to this time. */
  toldUpTo: number;
  #comparedUpTo: number;
  #fault: string | undefined;
  /** Where it takes changes, the answer that they add up to, and its digest at the last instant compared. */
  #held: string[] = [];
  #standing = EMPTY;
  readonly #answers = new Map<number, { readonly digest: string; readonly version?: number }>();

  /** It is owed the instants after `from`. */
  constructor(
    readonly query: Query,
    from: number,
    readonly isText = false,
    readonly mode: 'results' | 'changes' = 'results',
  ) {
    this.toldUpTo = this.#comparedUpTo = from;
  }

  toString(): string {
    return `${this.id} (${this.mode} of ${this.isText ? 'the text' : 'the query'} ${this.query.name})`;
  }

  check(): this {
    if (this.#fault) assert.fail(`${this} ${this.#fault}\n${this.query.text.slice(0, 1000)}`);
    return this;
  }

  hear(message: Message): void {
    const { type, version, bindings, added = [], removed = [] } = message;
    if (type === 'subscribed') {
      this.isOpen = true;
      this.after ??= message.after;
      return;
    }
    if (type === 'error' && this.ending && message.code === this.ending.code) return void (this.ending.hasCome = true);
    if (message.time === undefined) return void (this.#fault ??= `got ${JSON.stringify(message)}`);
    const time = Date.parse(message.time);
    const isSnapshot = this.mode === 'changes' && type === 'results';
    if (type !== 'progress' && !isSnapshot && time <= this.toldUpTo) {
      this.#fault ??= `got ${iso(time)} after ${iso(this.toldUpTo)}`;
    }
    if (time >= this.toldUpTo) [this.toldUpTo, this.after] = [time, message.time];
    if (type === 'progress') return;
    const rows = bindings?.map(rowOf) ?? [...this.#held, ...added.map(rowOf)];
    for (const row of removed.map(rowOf)) {
      if (rows.includes(row)) rows.splice(rows.indexOf(row), 1);
      else this.#fault ??= `was told at ${iso(time)} to remove a row that it lacks: ${row}`;
    }
    if (this.mode === 'changes') this.#held = rows;
    this.#answers.set(time, { digest: digestOf(rows), version });
  }

  /** Compares what it has been told up to a time, and forgets that. Gives the number of answers compared. */
  compare(expected: Digests, versionAt: (time: number) => number, upTo: number): number {
    this.check();
    const end = Math.min(upTo, this.toldUpTo);
    const times = new Set([...this.#answers.keys(), ...expected.keys()]);
    // An answer that has become empty is in neither, if its change was lost.
    if (this.mode === 'changes') for (const time of expected.keys()) times.add(time + 1000);
    let compared = 0;
    for (const time of [...times].filter((each) => each <= end).sort((a, b) => a - b)) {
      const answer = this.#answers.get(time);
      this.#answers.delete(time);
      this.#standing = answer?.digest ?? (this.mode === 'changes' ? this.#standing : EMPTY);
      if (time <= this.#comparedUpTo) continue;
      const wanted = expected.get(time) ?? EMPTY;
      if (this.#standing !== wanted) this.#fault ??= `got ${this.#standing} at ${iso(time)}, and the replay ${wanted}`;
      // A text that resumes is evaluated under today's version.
      if (answer && answer.version !== versionAt(time) && !(this.isText && this.query.isPlain)) {
        this.#fault ??= `got version ${answer.version} at ${iso(time)}, and not ${versionAt(time)}`;
      }
      compared++;
    }
    this.#comparedUpTo = Math.max(this.#comparedUpTo, end);
    this.check();
    return compared;
  }
}
