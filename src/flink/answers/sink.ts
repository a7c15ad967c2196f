// Where a job writes its records, and how a deployment's record names that place without its secrets.

import { z } from 'zod';
import type { Address } from '../../sources/address.js';
import type { KafkaBroker } from '../../sources/brokers/kafka-link.js';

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

export function storedSink(sink: Sink): StoredSink {
  if (sink.kind === 'folder') return sink;
  if (sink.kind === 'jdbc') return { kind: 'jdbc', server: sink.address.name, table: sink.table };
  return { kind: 'kafka', server: sink.broker.address.name, topic: sink.topic, job: sink.job };
}
