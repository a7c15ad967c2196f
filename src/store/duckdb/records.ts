// Records by key. A new value is appended, which costs far less than an update, and the table is now and then
// written afresh without the old ones.

import { escapeText, unescapeText } from './cells.js';
import type { Session } from './session.js';

/** `user` has the runtime's records, and `store` those in which the store describes itself. */
export type Space = 'user' | 'store';

export interface StoredRecord {
  readonly space: Space;
  readonly key: string;
  readonly value: Uint8Array | undefined;
  readonly arrival: number;
}

export const CREATE_RECORDS =
  'CREATE TABLE IF NOT EXISTS records (space VARCHAR, key VARCHAR, arrival BIGINT, value BLOB)';

const ROW_BYTES = 64;
const LIVE = 'value IS NOT NULL AND arrival IN (SELECT max(arrival) FROM records GROUP BY space, key)';

/** Gives about how many bytes they take. */
export function appendRecords(session: Session, records: readonly StoredRecord[]): number {
  const columns = [
    { type: 'string', values: records.map(({ space }) => space) },
    { type: 'string', values: records.map(({ key }) => escapeText(key)) },
    { type: 'integer', values: records.map(({ arrival }) => arrival) },
    { type: 'bytes', values: records.map(({ value }) => value ?? null) },
  ] as const;
  session.append('records', columns, records.length);
  return records.reduce((sum, { key, value }) => sum + ROW_BYTES + key.length + (value?.length ?? 0), 0);
}

export async function readRecords(session: Session, space: Space, prefix: string): Promise<Map<string, Uint8Array>> {
  // Half of a pair is escaped, and a whole one is not.
  const start = escapeText(prefix.replace(/[\ud800-\udbff]$/, ''));
  const text = `SELECT key, value FROM records WHERE space = $1 AND starts_with(key, $2) AND ${LIVE} ORDER BY key`;
  const rows = await session.withBytes(text, ['string'], space, start);
  const records = rows.map(([[key], value]) => [unescapeText(key as string), value] as const);
  return new Map(records.filter(([key]) => key.startsWith(prefix)));
}

export async function measureRecords(session: Session): Promise<{ all: number; live: number }> {
  const bytes = `SELECT sum(${ROW_BYTES} + length(key) + coalesce(octet_length(value), 0)) FROM records`;
  const [all, live] = await session.numbers(`SELECT (${bytes}), (${bytes} WHERE ${LIVE})`, 2);
  return { all: all ?? 0, live: live ?? 0 };
}

export async function compactRecords(session: Session): Promise<void> {
  session.dropAppenders();
  await session.run(`CREATE OR REPLACE TABLE records AS SELECT * FROM records WHERE ${LIVE}`);
}
