// Writes a source's tables, and over them the view of the rows that the intake would accept.

import { quotedName } from '../../sql/write/flink/literals.js';
import { OntideError } from '../../values/errors.js';
import type { Column } from '../../values/value.js';
import type { ScriptStatement } from '../script.js';
import { createTable, createView, failure, listed, plus } from './ddl.js';
import { HELPERS, type Part, type Reading } from './reading.js';
import { RowValues } from './row-values.js';
import { ROWTIME, TICKS, type SourceRequest } from './source.js';
import { inMillis, millisIn } from './ticks.js';

/** Flink fails on a record with no time attribute. In the year 1, one that is no row moves no watermark. */
const NO_TIME = -62135596800000;
const MILLIS_IN_SECOND = 1000;
const LONGEST_PLAIN = 60;
const LARGEST_INT = 2 ** 31 - 1;
/** A window function gives its own columns these names. */
const WINDOW_COLUMNS = /^window_(start|end|time)$/;

function select(columns: readonly string[], from: string, conditions: readonly string[] = []): string {
  const where = conditions.length > 0 ? `\nWHERE ${conditions.join(' AND ')}` : '';
  return `SELECT\n${listed(columns)}\nFROM ${from}${where}`;
}

function nested(sql: string): string {
  return `(\n${listed([sql])}\n)`;
}

/** Flink closes a window when the watermark reaches its last millisecond, so it stays one more behind. */
function watermarkOf({ disorder }: Part, { shape }: Reading): string {
  const delay = millisIn(disorder, shape.tick) + 1;
  const seconds = Math.ceil(delay / MILLIS_IN_SECOND);
  if (seconds > LARGEST_INT) return `TO_TIMESTAMP_LTZ(${NO_TIME}, 3)`;
  if (delay > LARGEST_INT) return `${ROWTIME} - ${seconds} * INTERVAL '1' SECOND`;
  return `${ROWTIME} - ${delay === 1 ? '' : `${delay} * `}INTERVAL '0.001' SECOND`;
}

function timeColumns(part: Part, reading: Reading, values: RowValues, shift: number): string[] {
  const { shape, first, live } = reading;
  const { conditions, ticks } = values;
  if (live) {
    const horizon = `(UNIX_TIMESTAMP() + 1) * ${MILLIS_IN_SECOND} + ${millisIn(live.future, shape.tick)}`;
    conditions.push(`${inMillis(ticks, shape.tick, 0, false)} <= ${horizon}`);
  }
  const ifRow = (sql: string): string =>
    conditions.length === 0 ? sql : `CASE WHEN ${conditions.join('\n  AND ')}\n  THEN ${sql} END`;
  const own = inMillis(ticks, shape.tick, shift, first + shift < 0);
  // IFNULL is a call with boxed values, so a plain time is rather written twice.
  const isPlain = conditions.length === 0 && ticks.length < LONGEST_PLAIN;
  const orNone = isPlain
    ? `CASE WHEN ${ticks} IS NULL THEN ${NO_TIME} ELSE ${own} END`
    : `IFNULL(${ifRow(own)}, ${NO_TIME})`;
  let millis = shape.source.kind === 'table' ? own : orNone;
  const metadata: string[] = [];
  if (part.stamp) {
    const [from, to] = [0, 1].map((more) => `TO_TIMESTAMP_LTZ(${(part.stamp!.modified + more) * MILLIS_IN_SECOND}, 3)`);
    const changed = failure(`${part.name} has changed since this job was written. Bytes: `, 'CAST(_size AS STRING)');
    const isSame = `_size = ${part.stamp.size} AND _modified >= ${from} AND _modified < ${to}`;
    millis = `CASE WHEN ${isSame}\n  THEN ${millis}\n  ELSE ${changed} END`;
    metadata.push(
      "_size BIGINT METADATA FROM 'file.size' VIRTUAL",
      "_modified TIMESTAMP_LTZ(3) METADATA FROM 'file.modification-time' VIRTUAL",
    );
  }
  return [
    ...metadata,
    ...(reading.lateness === undefined ? [] : ['_arrival AS PROCTIME()']),
    `${TICKS} AS ${ifRow(ticks)}`,
    `${ROWTIME} AS TO_TIMESTAMP_LTZ(${millis}, 3)`,
    `WATERMARK FOR ${ROWTIME} AS ${watermarkOf(part, reading)}`,
  ];
}

/**
 * Flink's watermark moves with the clock and starts afresh after a failure, so the greatest time so far is kept as
 * state. One subtask reads a file, and gives its rows in order.
 */
function onTime(rows: string, names: readonly string[], { seen = -Infinity, before }: Part, lateness: number): string {
  const greatest = `MAX(${TICKS}) OVER (ORDER BY _arrival ROWS UNBOUNDED PRECEDING) AS _greatest`;
  const conditions = [`${TICKS} >= ${plus('_greatest', -lateness)}`];
  if (seen > -Infinity) conditions.push(`${TICKS} >= ${seen - lateness}`);
  // A history has no late rows. It goes the same way, since a union of unlike parallelisms would lose the order.
  return select(
    names,
    nested(select([...names, greatest], nested(rows))),
    before === undefined ? conditions : ['_greatest IS NOT NULL'],
  );
}

/** A window of one millisecond keeps the time attribute, and forgets a key once the watermark has passed it. */
function firstOfEachKey(from: string, key: readonly Column[], wanted: readonly string[], order: string): string {
  const parts = ['window_start', 'window_end', ...key.map(({ name }) => quotedName(name))];
  const rank = `ROW_NUMBER() OVER (PARTITION BY ${parts.join(', ')} ORDER BY ${order}) AS _rank`;
  const windows = `TABLE(TUMBLE(TABLE ${quotedName(from)}, DESCRIPTOR(${ROWTIME}), INTERVAL '0.001' SECOND))`;
  return select([...wanted, TICKS, `window_time AS ${ROWTIME}`], nested(select(['*', rank], windows)), ['_rank = 1']);
}

function checkColumns({ shape, faulty, refusals, hasDuplicates }: Reading, held: readonly Column[]): Column[] {
  const { kind, name, columns, time } = shape.source;
  const taken = held.find(({ name }) => HELPERS.test(name) || (hasDuplicates && WINDOW_COLUMNS.test(name)));
  if (taken) {
    const message = `the column ${taken.name} of ${kind} ${name} is not supported on Flink: the job needs that name`;
    throw new OntideError('unsupported', message, undefined, 'Rename the column.');
  }
  const isRead = (column: Column): boolean =>
    held.includes(column) || faulty.has(column.name) || [time, shape.dialect?.clock].includes(column.name);
  const read = columns.filter(isRead);
  const refusal = read.map((column) => refusals.get(column.name)).find(Boolean);
  if (refusal) throw refusal;
  return read;
}

export function writeView(reading: Reading, request: SourceRequest): ScriptStatement[] {
  const { shape, parts, hasDuplicates, lateness, live } = reading;
  const { source } = shape;
  const key = source.columns.filter(({ name }) => hasDuplicates && source.key?.includes(name));
  const held = source.columns.filter((column) => request.columns.includes(column.name) || key.includes(column));
  const read = checkColumns(reading, held);
  const isOrdered = hasDuplicates && parts.length > 1;
  const names = [...held.map(({ name }) => quotedName(name)), TICKS, ROWTIME, ...(isOrdered ? ['_part'] : [])];

  const statements: ScriptStatement[] = [];
  const selects = parts.map((part, index) => {
    const table = `${request.name}_input${parts.length > 1 ? index + 1 : ''}`;
    const layout = part.lay(read);
    const values = new RowValues(reading, layout);
    const columns = [...layout.definitions, ...timeColumns(part, reading, values, request.shift ?? 0)];
    const comment = `${part.name}, as it is. ${TICKS} is null for a record that is no row of ${source.name}.`;
    statements.push(createTable(table, columns, layout.options, comment));

    const cells = held.map((column) => {
      const [name, given] = [quotedName(column.name), values.valueOf(column)];
      // Zero has two signs in Flink, and they are different keys.
      const value = column.type === 'double' && key.includes(column) ? `IF(${given} = 0, 0e0, ${given})` : given;
      return value === name ? name : `${value} AS ${name}`;
    });
    const { from = -Infinity, to = Infinity } = request;
    const last = Math.min(to, (part.before ?? Infinity) - 1);
    const bounds = source.kind === 'table' ? [] : [from > -Infinity && `>= ${from}`, last < Infinity && `<= ${last}`];
    const inRange = bounds.flatMap((bound) => (bound ? `${TICKS} ${bound}` : []));
    const own = [...cells, TICKS, ROWTIME, ...(isOrdered ? [`${index} AS _part`] : [])];
    const conditions = [`${TICKS} IS NOT NULL`];
    if (live) conditions.push(`(CURRENT_WATERMARK(${ROWTIME}) IS NULL OR ${ROWTIME} > CURRENT_WATERMARK(${ROWTIME}))`);
    if (lateness === undefined) return select(own, quotedName(table), [...conditions, ...inRange]);
    const rows = onTime(select([...own, '_arrival'], quotedName(table), conditions), names, part, lateness);
    return inRange.length === 0 ? rows : `${rows} AND ${inRange.join(' AND ')}`;
  });

  const rows = selects.join('\nUNION ALL\n');
  const about = `The rows of ${source.kind} ${source.name}${lateness !== undefined || live ? ' that are on time' : ''}.`;
  if (!hasDuplicates) return [...statements, createView(request.name, rows, about)];
  const all = `${request.name}_all`;
  const wanted = held.filter(({ name }) => request.columns.includes(name)).map(({ name }) => quotedName(name));
  const firsts = firstOfEachKey(all, key, wanted, isOrdered ? '_part' : ROWTIME);
  return [...statements, createView(all, rows, about), createView(request.name, firsts, 'The first row of each key.')];
}
