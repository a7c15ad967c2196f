// A table in PostgreSQL as the origin of a project.

import type { Address } from '../../sources/address.js';
import type { Chunk } from '../../sources/chunk.js';
import { parameterOf, plainName } from '../../sources/databases/driver.js';
import { Pool } from '../../sources/databases/pool.js';
import { POSTGRES } from '../../sources/databases/postgres/driver.js';
import { checkServer } from '../../sources/databases/postgres/slot.js';
import { ALL_TIME, TimedTable } from '../../sources/databases/postgres/timed-table.js';
import type { DatabaseTable } from '../../sources/databases/table.js';
import { OntideError } from '../../values/errors.js';
import { listSome } from '../../values/phrases.js';
import { TABLE_IN_PATH } from '../project/databases.js';
import { tableAt } from '../project/database-sources.js';
import { streamName } from './names.js';
import { loginOf } from './origin.js';
import type { Drafts, Origin } from './origin.js';
import { merged } from './settings.js';
import type { Guess } from './settings.js';

const SAMPLED_ROWS = 20_000;
/** Among more tables than this, the user chooses. */
const MOST_DESCRIBED = 50;

/** The only table, or the only one with times. */
async function chooseTable(address: Address, folder: string): Promise<Guess & { value: string }> {
  const pool = new Pool(POSTGRES, address, folder);
  try {
    const wanted = parameterOf(address, 'schema', 'currentschema');
    const tables = (await POSTGRES.list(pool.ask)).filter(({ schema }) => schema === (wanted ?? schema));
    const names = tables.map(({ schema, name, isVisible }) => (isVisible ? name : `${schema}.${name}`));
    if (names.length === 1) return { key: 'table', value: names[0], note: 'The only table of the database.' };
    const timed: string[] = [];
    for (const [i, table] of tables.length > MOST_DESCRIBED ? [] : tables.entries()) {
      const { columns } = await POSTGRES.describe(pool.ask, table);
      if (columns.some(({ type }) => type === 'timestamp')) timed.push(names[i]);
    }
    if (timed.length === 1) {
      const others = listSome(names.filter((name) => name !== timed[0]));
      const note = `The only table that has timestamps. For another (${others}), start again with ?table=NAME after the URL.`;
      return { key: 'table', value: timed[0], note };
    }
    if (names.length === 0) throw new OntideError('invalid', `${address.name} has no tables`);
    const offered = timed.length > 0 ? timed : names;
    const hint = `Name one after the URL, as in ?table=${offered[0]}. It has: ${[...new Set([...offered, ...names])].slice(0, MOST_DESCRIBED).join(', ')}.`;
    throw new OntideError('invalid', `${address.name} has ${names.length} tables`, undefined, hint);
  } finally {
    await pool.close();
  }
}

export async function databaseOrigin(address: Address, drafts: Drafts): Promise<Origin> {
  const [, database = address.path, inPath] = (TABLE_IN_PATH.exec(address.path) ?? []) as (string | undefined)[];
  const given = parameterOf(address, 'table') ?? inPath;
  const dropped = [...address.parameters.keys()].filter((key) => plainName(key) === 'table');
  const login = loginOf(address, database, 'PGPASSWORD', dropped);
  drafts.password = login.password;
  const place = [
    { key: 'from', value: login.url, note: 'Its rows are replayed by run, and its inserts followed by serve.' },
    ...login.settings,
  ];
  const chosen =
    given === undefined
      ? await drafts.withRemote('readings', place, (remote) => chooseTable(remote.address, drafts.folder))
      : { key: 'table', value: given, note: 'The table that has the rows.' };
  const name = streamName(chosen.value.replace(/^.*\./, ''));
  const settings = [...place, chosen];
  const table: DatabaseTable = await drafts.withRemote(name, settings, tableAt);
  const obstacle = await checkServer(table).then(
    () => undefined,
    (error: unknown) => {
      if (!(error instanceof OntideError)) throw error;
      return `${error.message}. ${error.hint ?? ''}`.trim();
    },
  );
  return {
    kind: 'database',
    name,
    title: table.name,
    settings,
    isTyped: true,
    variable: login.variable,
    obstacle,
    open: (more) => drafts.open(name, merged(settings, more)),
    async *read(stream): AsyncGenerator<Chunk, void> {
      const clock = (): number => 0;
      if (stream.source.time === undefined) {
        yield* table.chunks(stream, `LIMIT ${SAMPLED_ROWS}`, { clock });
        return;
      }
      const timed = new TimedTable(table, stream);
      const from = (await timed.timeAt(table.pool.ask, ALL_TIME, 'last', SAMPLED_ROWS)) ?? -Infinity;
      yield* table.chunks(stream, `${timed.clauses({ from, to: Infinity })} LIMIT ${2 * SAMPLED_ROWS}`, { clock });
    },
    earliest: (stream) => new TimedTable(table, stream).timeAt(table.pool.ask, ALL_TIME, 'first'),
  };
}
