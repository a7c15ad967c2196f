// The `flink` section: what a cluster on other machines needs to know.

import { resolve } from 'node:path';
import { schemeOf, type Address } from '../../sources/address.js';
import type { KafkaBroker } from '../../sources/brokers/kafka-link.js';
import { parameterOf } from '../../sources/databases/driver.js';
import { choices } from '../../values/suggest.js';
import { DATABASE_SCHEMES, TABLE_IN_PATH } from './databases.js';
import { addressIn } from './remote.js';
import { oneOf, type ProjectSettings } from './schema.js';
import type { ProjectText } from './text.js';

export type AnswersPlace =
  | { readonly kind: 'kafka'; readonly topic: string; readonly broker: KafkaBroker }
  | { readonly kind: 'jdbc'; readonly table: string; readonly address: Address; readonly folder: string };

export interface FlinkSection {
  /** For answers and checkpoints. It is absolute, and the cluster sees it under the same path. */
  readonly folder?: string;
  /** Where jobs write their answers, if not in the folder. */
  readonly answers?: AnswersPlace;
  readonly settings: Readonly<Record<string, string>>;
  /** Those that only the cluster reads. */
  readonly streams: readonly string[];
}

type Written = NonNullable<ProjectSettings['flink']>;

const USUAL_TABLE = 'ontide_answers';

async function readAnswersPlace(
  text: ProjectText,
  folder: string,
  settings: NonNullable<Written['answers']>,
): Promise<AnswersPlace> {
  const path = ['flink', 'answers'];
  const location = text.locate([...path, 'to']);
  const address = addressIn([settings.to], settings, location);
  const isKafka = address?.scheme === 'kafka';
  if (!address || !(isKafka || DATABASE_SCHEMES.includes(address.scheme))) {
    const hint = address
      ? choices('Answers can go by', address.scheme, ['kafka', ...DATABASE_SCHEMES])
      : 'For answers in files, set "folder" and leave "answers" out.';
    throw text.error('unsupported', [...path, 'to'], '"answers" takes the URL of a Kafka topic or a database', hint);
  }
  const stray = (isKafka ? (['table'] as const) : (['sasl', 'tls'] as const)).find((key) => settings[key]);
  if (stray) throw text.keyError('invalid', [...path, stray], `"${stray}" has no meaning for ${address.scheme}://`);
  if (!isKafka) {
    const given = parameterOf(address, 'table') ?? settings.table;
    const [, database = address.path, inPath] = (given === undefined && TABLE_IN_PATH.exec(address.path)) || [];
    return { kind: 'jdbc', table: given ?? inPath ?? USUAL_TABLE, address: { ...address, path: database }, folder };
  }
  if (!/^[\w.-]+$/.test(address.path)) {
    const hint = 'Write it as kafka://host:9092/answers.';
    throw text.error('invalid', [...path, 'to'], 'the URL for the answers must name one topic', hint);
  }
  const { kafkaBrokerOf } = await import('./brokers.js');
  const broker = kafkaBrokerOf({ address, settings, path, location, text, folder });
  return { kind: 'kafka', topic: address.path, broker };
}

export async function readFlinkSection(
  text: ProjectText,
  folder: string,
  settings: ProjectSettings,
): Promise<FlinkSection> {
  const { flink: written = {} } = settings;
  const known = [...(settings.streams?.keys() ?? [])];
  const streams = (written.streams ?? []).map((name, i) => oneOf(text, ['flink', 'streams', i], 'stream', name, known));
  if (schemeOf(written.folder ?? '')) {
    const hint = 'Name a folder that Ontide and the cluster have mounted under the same path.';
    throw text.error('unsupported', ['flink', 'folder'], 'a URL as the folder for Flink is not supported', hint);
  }
  return {
    folder: written.folder === undefined ? undefined : resolve(folder, written.folder),
    answers: written.answers && (await readAnswersPlace(text, folder, written.answers)),
    settings: Object.fromEntries(written.settings ?? []),
    streams,
  };
}
