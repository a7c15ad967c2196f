// The end of a job's script: the tables that take its rows and marks, and the statement that fills them.

import { join } from 'node:path';
import { quoted, quotedName } from '../../sql/write/flink/literals.js';
import { OntideError } from '../../values/errors.js';
import { writeCell } from '../cells.js';
import type { ScriptStatement } from '../script.js';
import { jdbcOptions, kafkaOptions } from '../tables/connections.js';
import type { Options } from '../tables/ddl.js';
import { createTable } from '../tables/ddl.js';
import type { Shape } from './shape.js';
import type { FolderSink, JdbcSink, KafkaSink, Sink } from './sink.js';
import { cellColumn, CSV_NULL, MARK_ID, tableName } from './sink.js';

/** The names of two append-only views, as SQL. */
export interface AnswerViews {
  /** It has `_instant`, in ticks, and the shape's cells. */
  readonly rows: string;
  /** It has `_instant`, `_size` and `_previous`. */
  readonly marks: string;
}

interface Field {
  readonly name: string;
  readonly type: string;
  readonly sql: string;
}

interface Target {
  readonly columns: readonly string[];
  readonly options: Options;
  readonly select: string;
  readonly note?: string;
}

type Kind = keyof AnswerViews;

const KINDS = ['rows', 'marks'] as const;
const [INSTANT, SIZE, PREVIOUS] = ['_instant', '_size', '_previous'].map((name) => ({
  name,
  type: 'BIGINT',
  sql: quotedName(name),
}));

/** The most that a broker allows unless it is told otherwise. Flink's own default is more, and would be refused. */
const TRANSACTION_MS = 900_000;
/** How long the copies of a row are counted. If a job is down for longer in mid-instant, the reader misses rows, and says so. */
const COUNT_TTL = '6h';

function fieldsOf(kind: Kind, { cells }: Shape): Field[] {
  if (kind === 'marks') return [INSTANT, SIZE, PREVIOUS];
  return [
    INSTANT,
    ...cells.map(({ name, type }) => ({ name, type: 'STRING', sql: writeCell(type, quotedName(name)) })),
  ];
}

function plain(fields: readonly Field[], view: string): Pick<Target, 'columns' | 'select'> {
  return {
    columns: fields.map(({ name, type }) => `${quotedName(name)} ${type}`),
    select: `SELECT ${fields.map(({ sql }) => sql).join(', ')}\nFROM ${view}`,
  };
}

/** CSV is a bulk format to Flink, so a file is closed at each checkpoint, and gets its name when that is complete. */
function inFolder({ path }: FolderSink, kind: Kind, shape: Shape, view: string): Target {
  const options = {
    connector: 'filesystem',
    path: `file://${join(path, kind)}`,
    format: 'csv',
    'csv.null-literal': CSV_NULL,
  };
  return { ...plain(fieldsOf(kind, shape), view), options };
}

function inTopic({ broker, topic, job }: KafkaSink, kind: Kind, shape: Shape, view: string): Target {
  const options = {
    ...kafkaOptions(broker, 'answers'),
    topic,
    format: 'json',
    'sink.delivery-guarantee': 'exactly-once',
    'sink.transactional-id-prefix': `ontide-${job}-${kind}`,
    'properties.transaction.timeout.ms': String(TRANSACTION_MS),
  };
  return { ...plain([{ name: '_job', type: 'STRING', sql: quoted(job) }, ...fieldsOf(kind, shape)], view), options };
}

/** A row that is written again after a recovery must get the same `id`, and so replace itself. */
function idOf({ name, cells, isKeyed }: Shape, texts: readonly Field[]): string {
  const varying = cells.find(({ mayVary }) => mayVary);
  if (varying && !isKeyed) {
    const message = `the answers of ${name} cannot go to a database: only ${varying.name} may tell its rows apart, and a recovery may round that otherwise`;
    const hint = 'Select what the rows are grouped by as well, or have the answers go to a folder or to Kafka.';
    throw new OntideError('unsupported', message, undefined, hint);
  }
  const steady = texts.filter((_, place) => !cells[place].mayVary).map(({ sql }) => sql);
  return steady.length === 0 ? quoted('row') : `SHA256(JSON_ARRAY(${steady.join(', ')} NULL ON NULL))`;
}

function inTable(sink: JdbcSink, kind: Kind, shape: Shape, view: string): Target {
  const options = { ...jdbcOptions(sink.address, sink.folder, 'answers'), 'table-name': tableName(sink) };
  const texts = fieldsOf('rows', shape).slice(1);
  const cells = texts.map((field, place) => ({ ...field, name: cellColumn(place) }));
  const isMarks = kind === 'marks';
  const fields = [
    { ...INSTANT, name: 'instant' },
    { name: 'id', type: 'STRING', sql: isMarks ? quoted(MARK_ID) : idOf(shape, texts) },
    { ...SIZE, name: 'size', sql: isMarks ? SIZE.sql : 'CAST(1 AS BIGINT)' },
    ...(isMarks ? [{ ...PREVIOUS, name: 'previous' }] : cells),
  ];
  const { columns, select } = plain(fields, view);
  const names = cells.map(({ name }, place) => `${name} is ${texts[place].name}`).join(', ');
  const target = {
    columns: [...columns, 'PRIMARY KEY (`instant`, `id`) NOT ENFORCED'],
    options,
    note: isMarks ? undefined : `The table must be there first, as \`ontide deploy\` makes it. ${names}`.trimEnd(),
  };
  if (isMarks || shape.isKeyed) return { ...target, select };
  const inner = [...fields.slice(0, 2), ...cells].map(({ name, sql }) => `${sql} AS ${quotedName(name)}`);
  const outer = ['`instant`', '`id`', 'COUNT(*)', ...cells.map(({ name }) => `MAX(${quotedName(name)})`)];
  const counted = [
    `SELECT /*+ STATE_TTL('copies' = '${COUNT_TTL}') */ ${outer.join(', ')}`,
    `FROM (SELECT ${inner.join(', ')} FROM ${view}) AS copies`,
    'GROUP BY `instant`, `id`',
  ];
  return { ...target, select: counted.join('\n') };
}

function targetOf(sink: Sink, kind: Kind, shape: Shape, view: string): Target {
  if (sink.kind === 'folder') return inFolder(sink, kind, shape, view);
  return sink.kind === 'kafka' ? inTopic(sink, kind, shape, view) : inTable(sink, kind, shape, view);
}

function commentOn(kind: Kind, { name, operator, template, outputs, cells, whenEmpty }: Shape): string {
  if (kind === 'marks') {
    return [
      'An instant is complete when its mark and that many rows are there, and the same holds for the previous mark.',
      `At an instant with no mark, the query ${whenEmpty ? 'answers as it does over empty windows' : 'has no solutions'}.`,
    ].join('\n');
  }
  const extra = cells.slice(outputs.length).map((cell) => cell.name);
  const left = [
    ...(operator === 'rstream' ? [] : [`takes the differences for ${operator.toUpperCase()}`]),
    ...(template ? ['fills the CONSTRUCT template'] : []),
  ];
  return [
    `All the solutions of ${name} at each instant, in no order.`,
    `Ontide sorts them${left.map((step) => ` and ${step}`).join('')} as it reads them.`,
    ...(extra.length > 0 ? [`No part of the answer: ${extra.join(', ')}.`] : []),
  ].join('\n');
}

/** The last statements of a script. Two INSERTs share the work beneath them, which a UNION ALL would do twice. */
export function writeSink(sink: Sink, shape: Shape, views: AnswerViews): ScriptStatement[] {
  const parts = KINDS.map((kind) => {
    const { columns, options, select, note } = targetOf(sink, kind, shape, views[kind]);
    const name = `_answer_${kind}`;
    return {
      table: createTable(name, columns, options, commentOn(kind, shape) + (note ? `\n${note}` : '')),
      insert: `  INSERT INTO ${quotedName(name)}\n  ${select.replaceAll('\n', '\n  ')};`,
    };
  });
  const inserts = parts.map(({ insert }) => insert);
  return [...parts.map(({ table }) => table), { sql: ['EXECUTE STATEMENT SET BEGIN', ...inserts, 'END'].join('\n') }];
}
