// Streams that PostgreSQL has a part in: as their source, or as their history.

import { parameterOf } from '../../sources/databases/driver.js';
import { Follower } from '../../sources/databases/postgres/follow.js';
import { checkServer } from '../../sources/databases/postgres/slot.js';
import { replayTable, TimedTable } from '../../sources/databases/postgres/timed-table.js';
import type { DatabaseTable } from '../../sources/databases/table.js';
import type { StreamDefinition } from '../../sources/definition.js';
import { OntideError } from '../../values/errors.js';
import type { HistoryTable, Remote, RemoteStream } from './remote.js';

const SLOT_NAME = /^[a-z\d_]{1,63}$/;

function refuseRdf({ name, settings, text, path }: Remote): void {
  if (settings.time?.property === undefined && settings.format === undefined) return;
  const key = settings.format === undefined ? ['time', 'property'] : ['format'];
  throw text.keyError(
    'invalid',
    [...path, ...key],
    `${name} has the rows of a table, so it cannot have "${key.at(-1)}"`,
  );
}

export async function openPostgres(remote: Remote, history?: HistoryTable): Promise<RemoteStream> {
  const { address, settings, databases, text, path, location } = remote;
  refuseRdf(remote);
  const slot = settings.slot ?? parameterOf(address, 'slot');
  if (slot !== undefined && !SLOT_NAME.test(slot)) {
    const hint = 'The name of a slot has up to 63 small letters, digits and "_".';
    throw text.error('invalid', [...path, 'slot'], `${slot} cannot be the name of a slot`, hint);
  }
  const table = (await databases.find(remote)) as DatabaseTable;
  const { following } = databases.options;
  try {
    if (following) await databases.reach(remote, () => checkServer(table));
  } catch (error) {
    if (following === 'required' || !(error instanceof OntideError)) throw error;
    databases.warnings.push({ message: error.message, location, hint: error.hint });
  }
  const placeOf = ({ pool, found }: DatabaseTable): string =>
    JSON.stringify([pool.address.hosts, pool.address.path, found.sql]);
  const publication = settings.publication ?? parameterOf(address, 'publication');
  const own = history && placeOf(history.table) === placeOf(table) ? history : undefined;
  return {
    columns: table.found.columns,
    key: table.found.key,
    connector: (stream, options) => {
      const historyEnd = own && (own.latest ?? Infinity);
      return new Follower({ table, slot, publication, historyEnd }, stream, options).events();
    },
    replay: (stream, options) => replayTable(table, stream, options),
  };
}

export function postgresHistory(
  remote: Remote,
  older: HistoryTable,
  stream: StreamDefinition,
): StreamDefinition['history'] {
  const { table } = older;
  const { name, columns, time } = stream.source;
  const refuse = (message: string, hint?: string): OntideError =>
    new OntideError('invalid', message, remote.location, hint);
  if (stream.rdf) throw refuse(`${name} is an RDF stream, so a table cannot be its history`);
  if (time === undefined)
    throw refuse(`stream ${name} has a history, so it needs a time column`, 'Name it with "time".');
  const lacking = columns.find((column) => !table.found.columns.some((found) => found.name === column.name));
  if (lacking)
    throw refuse(`${table.name} has no column ${lacking.name}`, 'A view can give it the columns of the stream.');
  return async (onRejected) => {
    const history = await remote.databases.reach(remote, () => new TimedTable(table, stream).history(onRejected));
    older.latest = history.latest;
    return history;
  };
}
