// The views of a job's script, and the columns that go with every row.

import { stemOf } from '../../plan/names.js';
import type { Sql } from '../../sql/write/draft.js';
import type { Held } from '../../sql/write/flink/held.js';
import { quotedName } from '../../sql/write/flink/literals.js';
import type { About, Block } from '../../sql/write/plans.js';
import { CARRIED, clausesOf } from '../../sql/write/plans.js';
import type { ScriptStatement } from '../script.js';
import { ROWTIME, TICKS } from '../tables/source.js';
import type { Sizes } from './sizes.js';
import { mergedSize, needsFence } from './sizes.js';

/** The time attribute. */
export const TIME = CARRIED + ROWTIME;
/** The event time, which a row has until it stands at an instant. */
export const EVENT_TICKS = CARRIED + TICKS;

/**
 * Always true. With no test of a window's own columns, Flink 2.2's planner takes that window for the one of an aggregate
 * further up, and fails.
 */
export const WINDOW_GUARD = 'window_start < window_end';
export const BY_WINDOW = ['window_start', 'window_end', 'window_time'];

interface Known extends Held {
  readonly isFromWindow?: boolean;
}

/** A column that only the job's own SQL reads. */
export function own(text: string): Sql {
  return { text, type: 'integer' };
}

export function textIn({ columns }: Block, name: string): string {
  return (columns.get(name) as Sql).text;
}

/** A block's columns with some put in, or with `undefined` taken out. */
export function changed(block: Block, changes: Readonly<Record<string, Sql | undefined>>): Block {
  const columns = new Map(block.columns);
  for (const [name, sql] of Object.entries(changes)) {
    if (sql) columns.set(name, sql);
    else columns.delete(name);
  }
  return { ...block, columns, computes: true };
}

export function qualified({ columns }: Block, alias: string): [string, Sql][] {
  return Array.from(columns, ([name, sql]) => [name, { ...sql, text: `${alias}.${sql.text}` }]);
}

function plain(name: string): string {
  return stemOf(name)
    .replace(/[^\p{L}\p{N}]+/gu, '_')
    .replace(/^_|_$/g, '')
    .slice(0, 40);
}

function columnNames(names: Iterable<string>): string[] {
  const taken = new Set(BY_WINDOW);
  return Array.from(names, (each) => {
    if (each.startsWith(CARRIED)) return each.slice(CARRIED.length);
    const stem = plain(each.replace(/^[^ ]*\./, '')) || 'column';
    let name = stem;
    for (let count = 2; taken.has(name); count++) name = `${stem}_${count}`;
    taken.add(name);
    return quotedName(name);
  });
}

/** Whether a block's time attribute is that of a window function, which is never null as a source's may be. */
export function hasWindowTime({ columns }: Block): boolean {
  return isWindowTime(columns.get(TIME) as Known);
}

function isWindowTime({ text, type, isFromWindow }: Known): boolean {
  return isFromWindow ?? (type === 'integer' && /^(?:a\.)?window_time$/.test(text));
}

/** With what is known of all these values. */
function columnOf(text: string, values: readonly Known[]): Known {
  const given = values.filter(({ value }) => value !== null);
  const heads = given.every((each) => each.heads) ? [...new Set(given.flatMap((each) => each.heads ?? []))] : undefined;
  const bits = given.every((each) => each.bits !== undefined)
    ? Math.max(0, ...given.map((each) => each.bits ?? 0))
    : undefined;
  return {
    text,
    type: values[0].type,
    bits,
    heads,
    isNumber: given.every(({ isNumber }) => isNumber),
    isFromWindow: values.every(isWindowTime),
  };
}

function selectOf(block: Block, names: ReadonlyMap<string, string>): string {
  const items = Array.from(names, ([column, name]) => {
    const text = textIn(block, column);
    return text === name ? name : `${text} AS ${name}`;
  });
  const line = `SELECT ${items.join(', ')}`;
  return `${line.length <= 120 ? line : `SELECT\n  ${items.join(',\n  ')}`}\n${clausesOf(block)}`;
}

export class Views {
  readonly statements: ScriptStatement[] = [];
  readonly #names: string[] = [];
  readonly #byQuery = new Map<string, string>();
  readonly #sizes = new Map<string, Sizes>();

  /** No other name is this one, or this one with a suffix that begins with `_`. */
  fresh(written: string): string {
    const stem = plain(written) || 'rows';
    const isTaken = (name: string): boolean =>
      this.#names.some((other) => `${other}_`.startsWith(`${name}_`) || name.startsWith(`${other}_`));
    let name = stem;
    for (let count = 2; isTaken(name); count++) name = `${stem.replaceAll('_', '')}${count}`;
    this.#names.push(name);
    return name;
  }

  /** A new view of the rows of all these, unless there is one like it. `names` are those of its columns, as SQL. */
  add(blocks: readonly Block[], about?: About, names = columnNames(blocks[0].columns.keys())): Block {
    const parts = blocks.map((block) =>
      needsFence(block, this.#sizes.get(block.from)) ? { ...block, from: this.#fence(block.from) } : block,
    );
    const [first] = parts;
    const named = new Map(Array.from(first.columns.keys(), (column, i) => [column, names[i]]));
    const query = parts.map((part) => selectOf(part, named)).join('\nUNION ALL\n');
    let view = this.#byQuery.get(query);
    if (view === undefined) {
      const { name, comment } = about ?? first.about ?? { name: 'computed' };
      this.#byQuery.set(query, (view = quotedName(this.fresh(name))));
      this.statements.push({ comment, sql: `CREATE TEMPORARY VIEW ${view} AS\n${query}` });
      const sizeOf = (column: string): number =>
        Math.max(
          ...parts.map((part) => (part.tail ? 0 : mergedSize(textIn(part, column), this.#sizes.get(part.from)))),
        );
      this.#sizes.set(view, new Map(Array.from(named, ([column, own]) => [own, sizeOf(column)])));
    }
    const columns = new Map(
      Array.from(first.columns.keys(), (name, i): [string, Sql] => [
        name,
        columnOf(
          names[i],
          parts.map((part) => part.columns.get(name) as Held),
        ),
      ]),
    );
    return { columns, from: view, where: [], isTable: true };
  }

  /** The same rows from a view, which is all that a window function can read. */
  of(block: Block): Block {
    const isView = block.isTable && block.where.length === 0 && !block.tail && !block.computes;
    return isView ? block : this.add([block], block.about ?? { name: block.computes ? 'computed' : 'filtered' });
  }

  /** The rows of a view under a window function, each with the last millisecond of its window as its time. */
  through(view: Block, windowed: string, tests: readonly string[] = []): Block {
    const timed = changed(view, { [TIME]: own('window_time') });
    return { ...timed, from: windowed, where: tests.length > 0 ? tests : [WINDOW_GUARD], isTable: false };
  }

  /** The same rows, from a view into which the planner moves no expression, and out of which it copies none. */
  fenced(block: Block): Block {
    const given = this.of(block);
    const view = this.#sizes.has(given.from) ? given : this.add([given]);
    return { ...view, from: this.#fence(view.from) };
  }

  #fence(view: string): string {
    const names = [...(this.#sizes.get(view) as Sizes).keys()];
    const from = `TABLE(TUMBLE(TABLE ${view}, DESCRIPTOR(${ROWTIME}), INTERVAL '1' SECOND))`;
    const block = { columns: new Map(names.map((name) => [name, own(name)])), from, where: [WINDOW_GUARD] };
    const comment = 'This window changes nothing. It keeps the planner from merging the views on its two sides.';
    return this.add([block], { name: 'fence', comment }, names).from;
  }
}
