// Where a new slot meets the rows that were in the table before it.
//
// A row that is older than the latest by more than `lateness` would be late, so only newer ones matter here. They are
// read in the slot's own snapshot, and those that the stream has had already are left out.

import type { Chunk, Clock } from '../../chunk.js';
import type { StreamDefinition } from '../../definition.js';
import { PAGE_ROWS } from '../driver.js';
import type { DatabaseTable } from '../table.js';
import type { PostgresSession } from './session.js';
import { TimedTable } from './timed-table.js';

export class Seam {
  readonly #table: DatabaseTable;
  readonly #stream: StreamDefinition;
  readonly #clock: Clock;
  readonly #timed: TimedTable;
  #latest = -Infinity;
  /** The rows that the stream has had, of which some would not be late yet. */
  #recent: { readonly chunk: Chunk; readonly latest: number }[] = [];

  /** The stream must have a time column. */
  constructor(table: DatabaseTable, stream: StreamDefinition, clock: Clock) {
    this.#table = table;
    this.#stream = stream;
    this.#clock = clock;
    this.#timed = new TimedTable(table, stream);
  }

  /** The table's newest rows, and all that are later than its history's last. So the two have every row between them. */
  async newest(session: PostgresSession, historyEnd = Infinity): Promise<Chunk> {
    const to = this.#horizon;
    const latest = await this.#timed.timeAt((sql) => session.run(sql), { from: -Infinity, to }, 'last');
    const from = Math.min((latest ?? to) - (this.#stream.lateness ?? 0), historyEnd + 1);
    const cells = await session.run(this.#table.select(this.#stream, this.#timed.clauses({ from, to })));
    return this.#table.readerFor(this.#stream).read(cells);
  }

  note(chunk: Chunk): void {
    const horizon = this.#horizon;
    const latest = chunk.rows.times.reduce((most, time) => (time > most && time <= horizon ? time : most), -Infinity);
    if (latest === -Infinity) return;
    this.#latest = Math.max(this.#latest, latest);
    this.#recent.push({ chunk, latest });
    while (this.#recent[0].latest < this.#floor) this.#recent.shift();
  }

  /** The rows that have come since those that were noted. It must be inside a transaction. */
  async *missed(session: PostgresSession): AsyncGenerator<Chunk> {
    const had = new Map<string, number>();
    for (const { chunk } of this.#recent) {
      for (const identity of this.#identities(chunk)) had.set(identity, (had.get(identity) ?? 0) + 1);
    }
    const select = this.#table.select(this.#stream, this.#timed.clauses({ from: this.#floor, to: this.#horizon }));
    await session.run(`DECLARE missed NO SCROLL CURSOR FOR ${select}`);
    const reader = this.#table.readerFor(this.#stream);
    for (let page; (page = await session.run(`FETCH ${PAGE_ROWS} FROM missed`)).length > 0;) {
      const fresh = page.filter((cells) => {
        const [identity] = this.#identities(reader.read([cells]));
        const times = had.get(identity) ?? 0;
        if (times > 0) had.set(identity, times - 1);
        return times === 0;
      });
      yield reader.read(fresh);
    }
  }

  get #floor(): number {
    return this.#latest - (this.#stream.lateness ?? 0);
  }

  /** Later rows are rejected, and do not move the watermark. */
  get #horizon(): number {
    return this.#clock() + this.#stream.future;
  }

  #identities({ rows }: Chunk): string[] {
    const { columns, key } = this.#stream.source;
    const vectors = rows.vectors.filter((_, place) => key?.includes(columns[place].name) ?? true);
    return Array.from(rows.times, (_, row) =>
      JSON.stringify(vectors.map((vector) => (vector[row] === null ? null : String(vector[row])))),
    );
  }
}
