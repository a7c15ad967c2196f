// The streams and tables that a job reads. Each is declared once for each shift of its time, with the columns wanted.

import { TIME_COLUMN } from '../../plan/catalog.js';
import type { Source } from '../../plan/catalog.js';
import type { Sql } from '../../sql/write/draft.js';
import type { Held } from '../../sql/write/flink/held.js';
import { quotedName } from '../../sql/write/flink/literals.js';
import type { Block } from '../../sql/write/plans.js';
import type { Tick } from '../../values/time.js';
import type { ScriptStatement } from '../script.js';
import { createTable } from '../tables/ddl.js';
import type { FlinkSource, SourceRequest } from '../tables/source.js';
import { ROWTIME, TICKS } from '../tables/source.js';
import type { Grid } from './grid.js';
import { plus } from './grid.js';
import { NANOS_PER_MILLI } from './stretch.js';
import type { Views } from './views.js';
import { BY_WINDOW, EVENT_TICKS, own, TIME } from './views.js';
import { isWritten, writtenRows } from './written-table.js';

/** How long before the epoch a table's rows stand, in nanoseconds: 1,900 years. */
const TABLE_AGE = 6e19;

interface Wanted {
  readonly source: FlinkSource;
  readonly name: string;
  readonly shift: number;
  readonly columns: Set<string>;
}

export class Inputs {
  readonly #views: Views;
  readonly #sources: ReadonlyMap<string, FlinkSource>;
  readonly #range: Pick<SourceRequest, 'from' | 'to'>;
  readonly #wanted = new Map<string, Wanted>();
  readonly #written = new Map<Source, Block>();
  readonly #counters: ScriptStatement[] = [];

  /** No event outside the range is needed. */
  constructor(views: Views, sources: ReadonlyMap<string, FlinkSource>, range: Pick<SourceRequest, 'from' | 'to'>) {
    this.#views = views;
    this.#sources = sources;
    this.#range = range;
  }

  get statements(): ScriptStatement[] {
    const declared = [...this.#wanted.values()].flatMap(({ source, name, shift, columns }) => {
      // Marks go on past the last instant, so that a reader learns that it is complete.
      const range = source.summary ? this.#range : { from: this.#range.from };
      return source.write({ name, shift, columns: [...columns], ...range });
    });
    return [...declared, ...this.#counters];
  }

  /** The rows of the view, with these of its columns under their own names. */
  stream(stream: string, columns: readonly string[], shift: number): Block {
    const source = this.#sources.get(stream) as FlinkSource;
    const key = JSON.stringify([stream, shift]);
    const wanted = this.#wanted.get(key) ?? { source, name: this.#views.fresh(stream), shift, columns: new Set() };
    this.#wanted.set(key, wanted);
    const read = source.source.columns.filter(({ name }) => columns.includes(name) && name !== TIME_COLUMN.name);
    for (const { name } of read) wanted.columns.add(name);
    const cells = read.map(({ name, type }): [string, Sql] => [
      name,
      { text: quotedName(name), type, isNumber: source.withoutNaN?.includes(name) } as Held,
    ]);
    return {
      columns: new Map([...cells, [EVENT_TICKS, own(TICKS)], [TIME, own(ROWTIME)]]),
      from: quotedName(wanted.name),
      where: [],
      isTable: !source.source.columns.some(({ name }) => BY_WINDOW.includes(name)),
    };
  }

  /** Its rows stand before any event. */
  table(source: Source, columns: readonly string[], tick: Tick): Block {
    const age = Math.min(Number.MAX_SAFE_INTEGER, Math.floor(TABLE_AGE / tick));
    if (!isWritten(source)) return this.stream(source.name, columns, -age);
    const nanos = BigInt(NANOS_PER_MILLI);
    const millis = (BigInt(age) * BigInt(tick) + nanos - 1n) / nanos;
    // A time that the planner can see to be constant is no time attribute.
    const counter = (count: number): Block =>
      this.#counter(count, `_number / ${count + 1} - ${millis}`, 'Counts the texts of some static rows.');
    const rows = this.#written.get(source) ?? writtenRows(source, this.#views, counter);
    this.#written.set(source, rows);
    return { ...rows, columns: new Map(rows.columns).set(EVENT_TICKS, own('0')) };
  }

  isEmpty({ name }: Source): boolean {
    return this.#sources.get(name)?.summary?.accepted === 0;
  }

  /** A row at each point of a grid from one to another. */
  ticker(grid: Grid, first: number, last: number): Block {
    const millis = plus(`_number * ${grid.millis(grid.step)}`, grid.millis(first) - 1);
    // A sequence has two numbers or more.
    const count = Math.max(1, Math.ceil((last - first) / grid.step));
    return this.#counter(count, millis, 'Every instant, since empty windows have answers too.');
  }

  /** The numbers from 0 on, each with a time in milliseconds that does not go back. */
  #counter(last: number, millis: string, comment: string): Block {
    const name = this.#views.fresh('counter');
    const columns = [
      '_number BIGINT',
      `${ROWTIME} AS TO_TIMESTAMP_LTZ(${millis}, 3)`,
      `WATERMARK FOR ${ROWTIME} AS ${ROWTIME} - INTERVAL '0.001' SECOND`,
    ];
    const options = {
      connector: 'datagen',
      'scan.parallelism': '1',
      'rows-per-second': '1000000000',
      'fields._number.kind': 'sequence',
      'fields._number.start': '0',
      'fields._number.end': String(last),
    };
    this.#counters.push(createTable(name, columns, options, comment));
    return { columns: new Map([[TIME, own(ROWTIME)]]), from: quotedName(name), where: [], isTable: true };
  }
}
