// Tables and histories that are in a database. A small table is loaded like a file, and a large one stays there.

import { schemeOf } from '../../sources/address.js';
import type { DatabaseTable } from '../../sources/databases/table.js';
import type { StreamDefinition } from '../../sources/definition.js';
import { OntideError } from '../../values/errors.js';
import { choices } from '../../values/suggest.js';
import { DATABASE_SCHEMES } from './databases.js';
import type { HistoryTable, Remote, RemoteStream } from './remote.js';
import { BROKER_KEYS, oneOf } from './schema.js';
import type { StreamSettings, TableSettings } from './schema.js';
import type { SourceDefinition } from './sources.js';
import type { Path, ProjectText } from './text.js';

const MOST_LOADED_ROWS = 100_000;
const LOADS = ['auto', 'always', 'never'] as const;
const POSTGRES = /^postgres(ql)?$/;

/** A key that would do nothing is more likely a mistake than a whim. */
export function refuseStrayKeys(text: ProjectText, path: Path, settings: TableSettings & StreamSettings): void {
  const schemes = [...(settings.from ?? []), ...(settings.history?.from ?? [])].flatMap((url) => schemeOf(url) ?? []);
  const keys = [
    ...(schemes.length > 0 ? [] : (['user', 'password'] as const)),
    ...(schemes.some((scheme) => DATABASE_SCHEMES.includes(scheme)) ? [] : (['table', 'slot', 'publication'] as const)),
  ];
  const stray = keys.find((key) => settings[key] !== undefined);
  if (stray) throw text.keyError('invalid', [...path, stray], `"${stray}" needs the URL of a database in "from"`);
  const scheme = schemeOf(settings.from?.[0] ?? '');
  if (scheme !== undefined && !DATABASE_SCHEMES.includes(scheme)) return;
  const [ofBroker] = Object.entries(settings).find(([key, value]) => key in BROKER_KEYS && value !== undefined) ?? [];
  if (ofBroker)
    throw text.keyError('invalid', [...path, ofBroker], `"${ofBroker}" needs the URL of a broker in "from"`);
}

export async function tableAt(remote: Remote<TableSettings>): Promise<DatabaseTable> {
  const table = await remote.databases.find(remote);
  if (table) return table;
  const { scheme } = remote.address;
  const hint = choices('A table can come from a file, or by', scheme, DATABASE_SCHEMES);
  throw new OntideError('unsupported', `a table from ${scheme}:// is not supported`, remote.location, hint);
}

export async function placeTable(
  remote: Remote<TableSettings>,
  table: DatabaseTable,
  definition: SourceDefinition,
): Promise<SourceDefinition> {
  const { databases, text, path, settings } = remote;
  const load = oneOf(text, [...path, 'load'], 'value', settings.load ?? 'auto', LOADS);
  return databases.reach(remote, async () => {
    if (load === 'never' || (load === 'auto' && (await table.hasMoreThan(MOST_LOADED_ROWS)))) {
      return { ...definition, source: { ...definition.source, residence: await table.residence(definition) } };
    }
    return { ...definition, chunks: () => table.chunks(definition) };
  });
}

export interface FoundHistory {
  readonly history: HistoryTable;
  /** The table's columns and key, for a stream that has none from elsewhere. */
  readonly lent?: Pick<RemoteStream, 'columns' | 'key'>;
  readonly historyOf: (stream: StreamDefinition) => StreamDefinition['history'];
}

export async function findHistory(remote: Remote | undefined): Promise<FoundHistory | undefined> {
  if (!remote) return undefined;
  const { address, settings, location } = remote;
  if (!POSTGRES.test(address.scheme)) {
    const hint = 'A history is a file, or a table in PostgreSQL.';
    throw new OntideError('unsupported', `a history from ${address.scheme}:// is not supported`, location, hint);
  }
  const table = await tableAt(remote);
  const { postgresHistory } = await import('./postgres-streams.js');
  const schemes = settings.from?.map(schemeOf) ?? [];
  const tellsColumns = schemes.some((scheme) => scheme === undefined || POSTGRES.test(scheme));
  const history = { table };
  return {
    history,
    lent: settings.columns || tellsColumns ? undefined : table.found,
    historyOf: (stream) => postgresHistory(remote, history, stream),
  };
}
