// Where a job writes its records, and how a deployment's record names that place without its secrets.

import { z } from 'zod';
import type { Address } from '../../sources/address.js';
import type { KafkaBroker } from '../../sources/brokers/kafka-link.js';
import { parameterOf } from '../../sources/databases/driver.js';
import { OntideError } from '../../values/errors.js';

/** The job's own. It has the folders `rows` and `marks`, of CSV files. */
export interface FolderSink {
  readonly kind: 'folder';
  readonly path: string;
}

/** Jobs share the topic, and each message names its job. */
export interface KafkaSink {
  readonly kind: 'kafka';
  readonly broker: KafkaBroker;
  readonly topic: string;
  readonly job: string;
}

/** The table is the job's own. Files that the address names are relative to `folder`. */
export interface JdbcSink {
  readonly kind: 'jdbc';
  readonly address: Address;
  readonly table: string;
  readonly folder: string;
}

export type Sink = FolderSink | KafkaSink | JdbcSink;

export const STORED_SINK = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('folder'), path: z.string() }),
  z.object({ kind: z.literal('kafka'), server: z.string(), topic: z.string(), job: z.string() }),
  z.object({ kind: z.literal('jdbc'), server: z.string(), table: z.string() }),
]);

export type StoredSink = z.infer<typeof STORED_SINK>;

/** Flink's CSV writer quotes every text with a character before the comma, so only a null is this with no quotes. */
export const CSV_NULL = '*';

/** In a database, the `id` of a mark. */
export const MARK_ID = 'mark';

/** A database's longest name. */
const LONGEST_NAME = 63;

export function cellColumn(place: number): string {
  return `c${place + 1}`;
}

export function isPostgres({ address }: JdbcSink): boolean {
  return address.scheme.startsWith('postgres');
}

/** Flink quotes it for MySQL and not for PostgreSQL, so it must mean the same either way. */
export function tableName(sink: JdbcSink): string {
  const schema = isPostgres(sink) && !sink.table.includes('.') && parameterOf(sink.address, 'schema', 'currentschema');
  const name = schema ? `${schema}.${sink.table}` : sink.table;
  const parts = name.split('.');
  const isPlain = (part: string): boolean => /^[a-z_][a-z\d_]*$/.test(part) && part.length <= LONGEST_NAME;
  if (parts.length <= (isPostgres(sink) ? 2 : 1) && parts.every(isPlain)) return name;
  const hint =
    'Give "table" up to 30 small letters, digits and underscores. In PostgreSQL a schema may come before them.';
  throw new OntideError('unsupported', `${name} is not supported as the name of a table for answers`, undefined, hint);
}

export function storedSink(sink: Sink): StoredSink {
  if (sink.kind === 'folder') return sink;
  if (sink.kind === 'jdbc') return { kind: 'jdbc', server: sink.address.name, table: sink.table };
  return { kind: 'kafka', server: sink.broker.address.name, topic: sink.topic, job: sink.job };
}
