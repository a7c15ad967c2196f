// What a script's views should give: DuckDB runs each query from scratch, on its windows' rows at each instant.

import { type DuckDBConnection, DuckDBInstance } from '@duckdb/node-api';
import { type Reading, textFor, type View, type ViewCase } from './generate.js';
import { contentAt, isInstant, passing, type Window } from './windows.js';
import { type Cell, endOf, type Event, type Given, type Row, TYPES } from './world.js';

type Rows = Given['rows'];

const SQL_TYPES: Record<string, string> = {
  integer: 'BIGINT',
  string: 'VARCHAR',
  double: 'DOUBLE',
  boolean: 'BOOLEAN',
};

export async function connect(): Promise<DuckDBConnection> {
  const instance = await DuckDBInstance.create(':memory:', { threads: '1', default_null_order: 'postgres' });
  const connection = await instance.connect();
  await connection.run('PRAGMA disable_optimizer; SET error_on_division_by_zero = false');
  return connection;
}

function tableOf(types: Readonly<Record<string, string>>, rows: readonly Row[]): string {
  const names = Object.keys(types);
  const literal = (cell: Cell = null): string => (typeof cell === 'string' ? `'${cell}'` : String(cell));
  const values = (rows.length > 0 ? rows : [{}]).map(
    (row: Row) => `(${names.map((name) => literal(row[name])).join()})`,
  );
  const list = names.map((name) => `${name}::${SQL_TYPES[types[name]]} AS ${name}`);
  return `(SELECT ${list.join()} FROM (VALUES ${values.join()}) AS own (${names.join()}) WHERE ${rows.length > 0})`;
}

/** As bags. */
function minus(rows: Rows, others: Rows): Rows {
  const rest = others.map((row) => JSON.stringify(row));
  return rows.filter((row) => {
    const place = rest.indexOf(JSON.stringify(row));
    if (place >= 0) rest.splice(place, 1);
    return place < 0;
  });
}

class Reference {
  readonly #world: ViewCase;
  readonly #duckdb: DuckDBConnection;
  readonly #events: Map<string, readonly Event[]>;

  constructor(world: ViewCase, duckdb: DuckDBConnection) {
    this.#world = world;
    this.#duckdb = duckdb;
    // Copies, since a duplicate is another event.
    this.#events = new Map((['s', 'r'] as const).map((name) => [name, world[name].map((row) => ({ ...row }))]));
  }

  async answersOf(view: View): Promise<Given[]> {
    const windows = this.#windowsOf(view);
    for (const { source } of windows) if (!this.#events.has(source)) await this.answersOf(this.#view(source));
    const operator = view.operator ?? (view.flows ? 'ISTREAM' : 'RSTREAM');
    const first = this.#firstEvent(view.name);
    const given: Given[] = [];
    let last = { sql: '', rows: [] as Rows };
    for (
      let time = Math.min(...windows.map(({ window }) => passing(window, first)));
      time <= endOf(this.#world);
      time++
    ) {
      if (
        !windows.some(({ source, window }) => isInstant(window, this.#eventsOf(source), time, operator !== 'RSTREAM'))
      )
        continue;
      const [before, sql] = [last.rows, this.#sqlAt(view, time)];
      if (sql !== last.sql) last = { sql, rows: await this.#run(sql) };
      const rows = { RSTREAM: last.rows, ISTREAM: minus(last.rows, before), DSTREAM: minus(before, last.rows) }[
        operator
      ];
      given.push({ time, rows });
    }
    const events = given.flatMap(({ time, rows }) =>
      rows.map((row) => ({ t: time, ...Object.fromEntries(row.map((cell, i) => [`c${i}`, cell])) })),
    );
    this.#events.set(view.name, events);
    return given;
  }

  #view(name: string): View {
    return this.#world.views.find((view) => view.name === name) as View;
  }

  #eventsOf(source: string): readonly Event[] {
    return this.#events.get(source) as Event[];
  }

  /** A view inherits the instants of the relations that it reads. */
  #windowsOf({ readings }: View): { source: string; window: Window }[] {
    return readings.flatMap(({ source, window }) =>
      window ? [{ source, window }] : this.#windowsOf(this.#view(source)),
    );
  }

  /** In a cascade, it is on the streams at the source. */
  #firstEvent(name: string): number {
    if (name === 's' || name === 'r') return this.#world[name].at(0)?.t ?? Infinity;
    return Math.min(...this.#view(name).readings.map(({ source }) => this.#firstEvent(source)));
  }

  #sqlAt(view: View, time: number): string {
    return textFor('DuckDB', view, ({ source, window }: Reading) => {
      if (!window) return `(${this.#sqlAt(this.#view(source), time)})`;
      const isStream = source === 's' || source === 'r';
      const types = isStream
        ? TYPES[source]
        : Object.fromEntries(this.#view(source).types.map((type, i) => [`c${i}`, type]));
      return tableOf(types, contentAt(window, this.#eventsOf(source), time));
    }).replaceAll('§now§', `(${time})`);
  }

  async #run(sql: string): Promise<Rows> {
    const result = await this.#duckdb.runAndReadAll(sql.replace(/\bnames\b/g, tableOf(TYPES.names, this.#world.names)));
    return result
      .getRowsJS()
      .map((row) => row.map((cell) => (typeof cell === 'bigint' ? Number(cell) : (cell as Cell))));
  }
}

export function expectedOf(world: ViewCase, duckdb: DuckDBConnection): Promise<Given[]> {
  return new Reference(world, duckdb).answersOf(world.views[world.views.length - 1]);
}
