// The end of a job's script: the tables that take its rows and marks, and the statement that fills them.

import { join } from 'node:path';
import { quoted, quotedName } from '../../sql/write/flink/literals.js';
import { OntideError } from '../../values/errors.js';
import { writeCell } from '../cells.js';
import type { ScriptStatement } from '../script.js';
import type { Shape } from './shape.js';
import type { FolderSink, Sink } from './sink.js';
import { CSV_NULL } from './sink.js';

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
  readonly fields: readonly Field[];
  readonly options: Readonly<Record<string, string>>;
}

type Kind = keyof AnswerViews;

const KINDS = ['rows', 'marks'] as const;
const [INSTANT, SIZE, PREVIOUS] = ['_instant', '_size', '_previous'].map((name) => ({
  name,
  type: 'BIGINT',
  sql: quotedName(name),
}));

function fieldsOf(kind: Kind, { cells }: Shape): Field[] {
  if (kind === 'marks') return [INSTANT, SIZE, PREVIOUS];
  return [
    INSTANT,
    ...cells.map(({ name, type }) => ({ name, type: 'STRING', sql: writeCell(type, quotedName(name)) })),
  ];
}

/** CSV is a bulk format to Flink, so a file is closed at each checkpoint, and gets its name when that is complete. */
function inFolder({ path }: FolderSink, kind: Kind, shape: Shape): Target {
  const options = {
    connector: 'filesystem',
    path: `file://${join(path, kind)}`,
    format: 'csv',
    'csv.null-literal': CSV_NULL,
  };
  return { fields: fieldsOf(kind, shape), options };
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

function tableOf(kind: Kind): string {
  return quotedName(`_answer_${kind}`);
}

function createTable(kind: Kind, { fields, options }: Target): string {
  const columns = fields.map(({ name, type }) => `  ${quotedName(name)} ${type}`);
  const settings = Object.entries(options).map(([key, value]) => `  ${quoted(key)} = ${quoted(value)}`);
  return `CREATE TEMPORARY TABLE ${tableOf(kind)} (\n${columns.join(',\n')}\n) WITH (\n${settings.join(',\n')}\n)`;
}

/** The last statements of a script. Two INSERTs share the work beneath them, which a UNION ALL would do twice. */
export function writeSink(sink: Sink, shape: Shape, views: AnswerViews): ScriptStatement[] {
  if (sink.kind !== 'folder') throw new OntideError('unsupported', `answers by ${sink.kind} are not supported`);
  const targets = KINDS.map((kind) => inFolder(sink, kind, shape));
  const inserts = KINDS.map((kind, i) => {
    const list = targets[i].fields.map(({ sql }) => sql).join(', ');
    return `  INSERT INTO ${tableOf(kind)}\n  SELECT ${list}\n  FROM ${views[kind]};`;
  });
  return [
    ...KINDS.map((kind, i) => ({ comment: commentOn(kind, shape), sql: createTable(kind, targets[i]) })),
    { sql: ['EXECUTE STATEMENT SET BEGIN', ...inserts, 'END'].join('\n') },
  ];
}
