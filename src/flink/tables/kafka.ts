// A stream from Kafka. Nobody has seen its rows, so every cell is checked, and Flink's watermark says which are late.

import type { KafkaSource } from '../../sources/brokers/kafka.js';
import { delimiterOf } from '../../sources/csv/splitter.js';
import { isCsv, type StreamDefinition } from '../../sources/definition.js';
import type { Diagnostic, Location } from '../../values/errors.js';
import type { Column } from '../../values/value.js';
import { kafkaOptions } from './connections.js';
import { csvMessages } from './csv-layouts.js';
import { failure, matches } from './ddl.js';
import { clashesIn, jsonOptions, jsonRecords } from './json-layout.js';
import { HELPERS, type Cell, type Layout, type Reading } from './reading.js';
import { refusal } from './refusal.js';
import { millisIn } from './ticks.js';
import { anySpelling } from './timestamps.js';

/** Where the project file has a key of the stream. */
type Locate = (key: string) => Location;

const TOPIC = 'topic';
/** A job's zone is UTC. */
const SENT = "(CAST(_sent AS STRING) || 'Z')";

function jsonMessages(columns: readonly Column[]): Layout {
  const layout = jsonRecords(columns);
  const cellOf = (column: Column): Cell => {
    const { sql } = layout.cellOf(column);
    if (column.type !== 'integer' && column.type !== 'decimal') return { sql };
    // Such a number is exact for us, and Flink's casts are not.
    const inexact = `CAST(${failure(`column ${column.name} has a number with an exponent: `, sql)} AS STRING)`;
    return { sql: `CASE WHEN ${matches(sql, String.raw`-?[\d.]+[eE][+-]?\d+`)} THEN ${inexact} ELSE ${sql} END` };
  };
  return { ...layout, options: jsonOptions('value.'), cellOf };
}

function layoutOf(stream: StreamDefinition, kafka: KafkaSource): Layout {
  const { format = 'json', metadata, topics, start } = kafka;
  const { source, idle, tick, dialect } = stream;
  const own = source.columns.filter(({ name }) => !Object.values(metadata).includes(name));
  const payload = isCsv(format)
    ? csvMessages(stream, String.fromCharCode(delimiterOf(format, dialect)), own)
    : jsonMessages(own);
  const hasKey = metadata.key !== undefined;
  const hasTopic = metadata.topic !== undefined || own.some(({ name }) => name === TOPIC);
  const cellOf = (column: Column): Cell => {
    if (column.name === metadata.topic) return { sql: '_topic' };
    if (column.name === metadata.key) return { sql: '_key' };
    if (column.name === metadata.time) return { sql: SENT };
    const cell = payload.cellOf(column);
    return column.name === TOPIC ? { sql: `COALESCE(${cell.sql}, _topic)` } : cell;
  };
  return {
    ...payload,
    cellOf,
    definitions: [
      ...payload.definitions,
      ...(hasKey ? ['_key STRING'] : []),
      ...(hasTopic ? ["_topic STRING METADATA FROM 'topic' VIRTUAL"] : []),
      ...(metadata.time === undefined ? [] : ["_sent TIMESTAMP_LTZ(3) METADATA FROM 'timestamp' VIRTUAL"]),
    ],
    options: {
      ...kafkaOptions(kafka, source.name),
      topic: topics.join(';'),
      'properties.isolation.level': 'read_committed',
      'scan.startup.mode': `${start ?? 'earliest'}-offset`,
      'scan.watermark.emit.strategy': 'on-event',
      'scan.watermark.idle-timeout': idle === undefined ? undefined : `${millisIn(idle, tick)} ms`,
      ...(hasKey && { 'key.format': 'raw', 'key.fields': '_key', 'value.fields-include': 'EXCEPT_KEY' }),
      ...payload.options,
    },
  };
}

function checkSettings({ source, dialect = {} }: StreamDefinition, kafka: KafkaSource, at: Locate): void {
  const { format, header, metadata } = kafka;
  if (format !== 'json' && !(format && isCsv(format))) {
    const what = format ? `a topic in the format ${format}` : 'a topic whose messages are told by their looks';
    throw refusal(
      what,
      at(format ? 'format' : 'from'),
      'Set "format" to json, csv or tsv, and send one row a message.',
    );
  }
  if (header) throw refusal('a header in each message', at('header'));
  if (dialect.dates) throw refusal('"dates" for a topic', at('dates'), 'Send times in ISO 8601.');
  if (dialect.clock !== undefined) throw refusal('"clock" for a topic', at('time'), 'Send times in ISO 8601.');
  if (dialect.decimal && format === 'json') throw refusal('"decimal" for a topic of JSON', at('decimal'));
  const isOdd = ({ name, type }: Column): boolean =>
    type === 'geometry' || HELPERS.test(name) || (name === metadata.time && type !== 'timestamp');
  const odd = source.columns.find(isOdd) ?? (format === 'json' ? clashesIn(source.columns).at(0) : undefined);
  if (odd) throw refusal(`the ${odd.type} column ${odd.name} of a topic`, at('columns'));
}

export function kafkaReading(stream: StreamDefinition, kafka: KafkaSource, at: Locate): Reading {
  checkSettings(stream, kafka, at);
  const { source, zone, lateness = 0, future } = stream;
  const timed = source.columns.filter(({ type }) => type === 'date' || type === 'timestamp');
  const spelling = anySpelling(zone);
  if (!spelling.local && timed.length > 0) {
    throw refusal(`the zone ${zone.name} for a topic`, at('zone'), 'Send times with their offsets, and set no zone.');
  }
  const layout = layoutOf(stream, kafka);
  return {
    shape: stream,
    parts: [{ name: kafka.address.name, lay: () => layout, disorder: lateness }],
    faulty: new Set(source.columns.map(({ name }) => name)),
    hasWildTimes: true,
    spellings: new Map(timed.map(({ name }) => [name, spelling])),
    refusals: new Map(),
    first: -Infinity,
    hasDuplicates: source.key !== undefined,
    live: { future },
  };
}

/** Where a job over a topic can differ from the intake. */
export function kafkaWarnings({ source, idle }: StreamDefinition, { format }: KafkaSource, at: Locate): Diagnostic[] {
  const { name, key } = source;
  const order = key ? ', and which of two rows with one key comes first,' : '';
  const warnings = [
    {
      message: `on Flink, which rows of ${name} are late${order} depends on how its partitions are read`,
      hint: 'Flink keeps a watermark for each partition, to the millisecond, and starts it afresh after a failure. Give "lateness" room for all disorder.',
    },
    format === 'json'
      ? {
          message: `Flink reads only the first JSON value of each message of ${name}, and counts no bad rows`,
          hint: 'Unlike Ontide, it takes the string "1.0" for an integer, a nested value for a string, and bytes that are not UTF-8.',
        }
      : {
          message: `on Flink, a message of ${name} with several rows fails the job, and bad rows are not counted`,
          hint: 'Unlike Ontide, it takes bytes that are not UTF-8.',
        },
    {
      message: `on Flink, a row of ${name} may be dropped for a spelling that Ontide mends, such as spaces around a number`,
      hint: 'Send plain numbers and ISO 8601 times, and name each marker of a missing value in "nulls".',
    },
    idle === undefined
      ? {
          message: `on Flink, a silent partition of ${name} holds back every answer, and so does a parallelism above the number of partitions`,
          hint: 'Set "idle" if either can happen.',
        }
      : { message: `on Flink, time stands still while all of ${name} is idle` },
  ];
  return warnings.map((warning) => ({ ...warning, location: at('from') }));
}
