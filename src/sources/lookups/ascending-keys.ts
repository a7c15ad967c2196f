// Rows whose keys only rise repeat none. DuckDB tests that as they pass, many times faster than it groups them.

import type { Source } from '../../plan/catalog.js';
import type { Database } from '../../plan/database.js';

export function keyPlaces({ columns, key = [] }: Source): number[] {
  return key.map((part) => columns.findIndex(({ name }) => name === part));
}

async function risesBy(database: Database, from: string, parts: readonly string[]): Promise<boolean> {
  const pairs = parts.map((part, i) => `${part} AS now${i}, lag(${part}) OVER () AS before${i}`);
  const rises = parts.reduceRight(
    (rest, _, i) => `now${i} > before${i} OR now${i} = before${i} AND (${rest})`,
    'false',
  );
  // The first row never passes, and the second that fails ends the statement.
  const failing = `SELECT 1 FROM (SELECT ${pairs.join(', ')} FROM ${from}) WHERE (${rises}) IS NOT TRUE LIMIT 2`;
  let count = 0;
  const columns = [{ name: '', type: 'integer' }] as const;
  for await (const { size } of database.query({ text: failing, parameters: [], columns })) count += size;
  return count < 2;
}

/** It tries the key's columns as they are declared, and as they stand in the table. `from` has c0 and so on. */
export async function hasAscendingKeys(database: Database, from: string, source: Source): Promise<boolean> {
  const key = keyPlaces(source);
  const named = (places: readonly number[]): string[] => places.map((place) => `c${place}`);
  const inTable = key.toSorted((a, b) => a - b);
  if (await risesBy(database, from, named(key))) return true;
  return inTable.some((place, i) => place !== key[i]) && risesBy(database, from, named(inTable));
}
