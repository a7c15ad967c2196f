// Decides whether a table in files is loaded, or stays out of the heap to be read by SQL.

import { statSync } from 'node:fs';
import { isParquet } from '../../sources/definition.js';
import type { ResidentTable } from '../../sources/table.js';
import type { SourceDefinition } from './sources.js';

const MEGABYTE = 2 ** 20;
const MOST_LOADED_MEGABYTES = 64;

async function openIfLarge(table: SourceDefinition): Promise<ResidentTable | undefined> {
  const { files } = table;
  if (isParquet(files)) return (await import('../../sources/parquet/table.js')).openLargeParquetTable(table, files);
  const size = files.reduce((sum, { bytes }) => sum + (bytes.kind === 'file' ? statSync(bytes.path).size : 0), 0);
  if (!(size > Number(process.env.ONTIDE_TABLE_MEGABYTES ?? MOST_LOADED_MEGABYTES) * MEGABYTE)) return undefined;
  return (await import('../../sources/files/large-table.js')).importLargeTable(table, files);
}

/** Whoever takes a table with a `residence` closes its database. */
export async function placeFileTable(table: SourceDefinition): Promise<SourceDefinition> {
  const large = await openIfLarge(table);
  if (!large) return table;
  const { residence: own, ...counts } = large;
  const report = { ...counts, name: table.source.name, placeOf: () => ({ line: 0 }) };
  const { CopyingDatabase } = await import('../../sources/lookups/copying-database.js');
  const residence = { ...own, database: new CopyingDatabase(own.database, report) };
  return { ...table, source: { ...table.source, residence }, report };
}
