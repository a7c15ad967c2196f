// Makes the connector of a stream whose `from` is a broker. Nothing is connected to until the stream is followed.

import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import type { BrokerSource, BrokerTls } from '../../sources/brokers/broker.js';
import type { KafkaBroker } from '../../sources/brokers/kafka-link.js';
import type { KafkaSource } from '../../sources/brokers/kafka.js';
import { MQTT_TOPICS, NATS_SUBJECTS, TopicPattern } from '../../sources/brokers/topics.js';
import type { TopicSyntax } from '../../sources/brokers/topics.js';
import type { Connector } from '../../sources/connector.js';
import { FORMATS, isRdf } from '../../sources/definition.js';
import { asReadError } from '../../sources/files/bytes.js';
import { OntideError } from '../../values/errors.js';
import { choices } from '../../values/suggest.js';
import type { Column } from '../../values/value.js';
import type { Remote, RemoteStream } from './remote.js';
import { oneOf } from './schema.js';
import type { StreamSettings } from './schema.js';

const COMMON_PARAMETERS = ['user', 'username', 'password', 'tls', 'topic', 'start'];
const SECURE_SCHEMES = ['mqtts', 'wss'];
const MECHANISMS = ['plain', 'scram-sha-256', 'scram-sha-512'] as const;
const KAFKA_TOPIC = /^[\w.-]+$/;

type Link = Omit<Remote, 'name' | 'databases'>;

/** Undefined for a plain connection. */
export function tlsOf(
  remote: Pick<Remote<Pick<StreamSettings, 'tls'>>, 'address' | 'settings' | 'path' | 'text' | 'folder'>,
): BrokerTls | undefined {
  const { address, settings, text, folder } = remote;
  const path = [...remote.path, 'tls'];
  const word = settings.tls ? (settings.tls.enabled ?? 'true') : (address.parameters.get('tls') ?? 'false');
  const isAsked = oneOf(text, path, 'value', word.toLowerCase(), ['true', 'false']) === 'true';
  if (!isAsked && !SECURE_SCHEMES.includes(address.scheme)) return undefined;
  const { ca, cert, key } = settings.tls ?? {};
  if (!cert !== !key) throw text.keyError('invalid', path, 'a client certificate needs both "cert" and "key"');
  const read = ([part, name]: [string, string | undefined]): [string, string][] => {
    try {
      return name === undefined ? [] : [[part, readFileSync(resolve(folder, name), 'utf8')]];
    } catch (error) {
      throw asReadError(error, name ?? part, text.locate([...path, part]));
    }
  };
  return Object.fromEntries(Object.entries({ ca, cert, key }).flatMap(read));
}

/** A key, or else the parameter of that name in the URL. */
function settingOf({ settings, address }: Link, key: 'start' | 'client' | 'stream' | 'sasl'): string | undefined {
  return settings[key] ?? address.parameters.get(key);
}

/** `own` are those that only this kind of broker has. */
function refuseOthers({ settings, address, text, path, location }: Link, own: readonly string[]): void {
  const stray = (['client', 'stream', 'sasl'] as const).find((key) => settings[key] && !own.includes(key));
  if (stray) throw text.keyError('invalid', [...path, stray], `"${stray}" has no meaning for ${address.scheme}://`);
  const known = [...COMMON_PARAMETERS, ...own];
  const unknown = [...address.parameters.keys()].find((name) => !known.includes(name));
  if (unknown === undefined) return;
  throw new OntideError('unknown', `unknown parameter ${unknown}`, location, choices('They are', unknown, known));
}

function topicsOf({ name, settings, address, text, path, location }: Remote, example: string): string[] {
  const inUrl = [address.path, address.parameters.get('topic') ?? ''].filter(Boolean);
  if (settings.topic && inUrl.length > 0) {
    throw text.keyError('invalid', [...path, 'topic'], `the URL of ${name} names a topic already`, 'Keep one of them.');
  }
  const topics = [...new Set(settings.topic ?? inUrl)];
  if (topics.length > 0) return topics;
  const hint = `Put it in the URL, as in ${address.scheme}://host/${example}, or list several under "topic".`;
  throw new OntideError('invalid', `stream ${name} names no topic`, location, hint);
}

function patternsOf(remote: Remote, syntax: TopicSyntax): TopicPattern[] {
  const { settings, text, path } = remote;
  const patterns: TopicPattern[] = [];
  for (const [i, topic] of topicsOf(remote, ['plant', '{sensor}', 'temp'].join(syntax.separator)).entries()) {
    const location = settings.topic ? text.locate([...path, 'topic', i]) : remote.location;
    try {
      patterns.push(new TopicPattern(topic, syntax));
    } catch (error) {
      throw error instanceof OntideError ? new OntideError(error.code, error.message, location, error.hint) : error;
    }
    const other = patterns.slice(0, i).find((earlier) => earlier.overlaps(patterns[i]));
    if (other) throw new OntideError('invalid', `a message can match both ${other.filter} and ${topic}`, location);
  }
  return patterns;
}

/** `lacks` is the metadata that this kind of broker does not have. */
function sourceOf(remote: Remote, patterns: TopicPattern[], lacks: readonly ('time' | 'key')[]): BrokerSource {
  const { address, settings, text, path } = remote;
  const absent = lacks.find((part) => settings.metadata?.[part] !== undefined);
  if (absent) {
    throw text.keyError('invalid', [...path, 'metadata', absent], `a message by ${address.scheme}:// has no ${absent}`);
  }
  const start = settingOf(remote, 'start');
  const formats = FORMATS.filter((format) => format !== 'parquet');
  return {
    address,
    tls: tlsOf(remote),
    patterns,
    metadata: settings.metadata ?? {},
    format:
      settings.format === undefined ? undefined : oneOf(text, [...path, 'format'], 'format', settings.format, formats),
    header: settings.header === undefined ? undefined : settings.header.toLowerCase() === 'true',
    start:
      start === undefined
        ? undefined
        : oneOf(text, [...path, 'start'], 'value', start, ['earliest', 'latest'] as const),
  };
}

function streamOf({ name, settings, text, path }: Remote, source: BrokerSource, connector: Connector): RemoteStream {
  const { patterns, metadata, format } = source;
  const names = [...patterns.flatMap(({ columns }) => columns), metadata.topic, metadata.key];
  const columns = names.flatMap((column): Column[] => (column === undefined ? [] : [{ name: column, type: 'string' }]));
  if (metadata.time !== undefined) columns.push({ name: metadata.time, type: 'timestamp' });
  if (settings.time?.property !== undefined || (format && isRdf(format))) {
    if (columns.length === 0) return { connector };
    const message = `${name} is an RDF stream, so it cannot have the column ${columns[0].name}`;
    throw text.keyError('invalid', path, message, 'Use plain wildcards in its topic, and no "metadata".');
  }
  if (format === 'trace' && columns.length > 0) {
    const message = `${name} is a trace, so it cannot have the column ${columns[0].name}`;
    throw text.keyError('invalid', path, message, 'Use plain wildcards in its topic, and no "metadata".');
  }
  // The files of a history can tell them too, and so can the monitors that read a trace.
  if (settings.columns?.size || settings.history || format === 'trace') return { connector, columns };
  const hint = 'Declare them, as in columns: { ts: timestamp, value: double }. For RDF events, set "format".';
  throw text.keyError('invalid', path, `the columns of ${name} cannot be inferred from a broker`, hint);
}

export async function openMqtt(remote: Remote): Promise<RemoteStream> {
  refuseOthers(remote, remote.address.scheme.startsWith('ws') ? ['client', 'path'] : ['client']);
  const source = sourceOf(remote, patternsOf(remote, MQTT_TOPICS), ['time', 'key']);
  const { mqttConnector } = await import('../../sources/brokers/mqtt.js');
  return streamOf(remote, source, mqttConnector({ ...source, clientId: settingOf(remote, 'client') }));
}

export async function openNats(remote: Remote): Promise<RemoteStream> {
  refuseOthers(remote, ['stream', 'token']);
  const source = sourceOf(remote, patternsOf(remote, NATS_SUBJECTS), ['key']);
  const { natsConnector } = await import('../../sources/brokers/nats.js');
  // A user alone is a token, and so a secret.
  const { user, password } = source.address;
  const address = password === undefined ? { ...source.address, user: undefined, password: user } : source.address;
  return streamOf(remote, source, natsConnector({ ...source, address, stream: settingOf(remote, 'stream') }));
}

export function kafkaBrokerOf(link: Link): KafkaBroker {
  const { text, path, address } = link;
  refuseOthers(link, ['sasl']);
  const sasl = settingOf(link, 'sasl');
  if (sasl && !address.user) throw text.error('invalid', [...path, 'sasl'], 'SASL needs a "user" and a "password"');
  const mechanism = oneOf(text, [...path, 'sasl'], 'mechanism', sasl?.toLowerCase() ?? 'plain', MECHANISMS);
  return { address, tls: tlsOf(link), mechanism };
}

export function kafkaSourceOf(remote: Remote): KafkaSource {
  const { location } = remote;
  const broker = kafkaBrokerOf(remote);
  const topics = topicsOf(remote, 'readings').flatMap((topic) => topic.split(','));
  const odd = topics.find((topic) => !KAFKA_TOPIC.test(topic));
  if (odd !== undefined) {
    throw new OntideError(
      'invalid',
      `${odd} is no name of a topic`,
      location,
      'Kafka has no wildcards: list the topics.',
    );
  }
  return { ...sourceOf(remote, [], []), ...broker, topics };
}

export async function openKafka(remote: Remote): Promise<RemoteStream> {
  const { location } = remote;
  const source = kafkaSourceOf(remote);
  const { kafkaConnector } = await import('../../sources/brokers/kafka.js').catch((error: unknown) => {
    if (!String(error).includes("'kafkajs'")) throw error;
    const hint = 'Install it beside Ontide: npm install kafkajs';
    throw new OntideError('unsupported', 'Kafka needs the package kafkajs, which is not installed', location, hint);
  });
  return streamOf(remote, source, kafkaConnector(source));
}
