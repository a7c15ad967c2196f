// The first rows of a source, column by column, with the types that their values suggest.

import { TIME_COLUMN } from '../../plan/catalog.js';
import { ColumnTally, kindOfCell } from '../../sources/column-tally.js';
import type { Chunk } from '../../sources/chunk.js';
import type { StreamDefinition } from '../../sources/definition.js';
import { detectDates, detectDecimal, thinned } from '../../sources/detect/spelling.js';
import { DATE_ORDERS } from '../../sources/dialect.js';
import type { Dialect } from '../../sources/dialect.js';
import { Spelling } from '../../sources/spelling.js';
import { rowsOf } from '../../values/batch.js';
import { OntideError } from '../../values/errors.js';
import { choices } from '../../values/suggest.js';
import type { ColumnType, Value } from '../../values/value.js';
import { datesSetting, decimalSetting } from './from-file.js';
import { isWritable, wordsOf } from './names.js';
import type { Origin } from './origin.js';
import type { Guess } from './settings.js';

export interface Sampled {
  readonly name: string;
  readonly words: readonly string[];
  readonly type: ColumnType;
  /** One for each row. */
  readonly values: readonly Value[];
  /** Those that are not missing. */
  readonly present: readonly Value[];
  readonly distinct: number;
}

export interface Sample {
  /** As it was read, with no time column unless it is a trace. */
  readonly stream: StreamDefinition;
  readonly size: number;
  readonly columns: readonly Sampled[];
  /** What the texts in JSON have shown of their spelling. */
  readonly settings: readonly Guess[];
}

const MOST_ROWS = 20_000;
const MOST_CELLS = 500_000;
/** Of a column's texts, so many tell its type. */
const TELLING = 2000;
/** In a long table, such a column may have words among its numbers. */
const MIXED = /^(value|wert|messwert)$/i;
const WKT = /^(SRID=\d+;)?\s*(MULTI)?(POINT|LINESTRING|POLYGON)\s*(Z\s*)?\(/i;

function sampled(name: string, type: ColumnType, values: readonly Value[]): Sampled {
  const present = values.filter((value) => value !== null);
  return { name, words: wordsOf(name), type, values, present, distinct: new Set(present).size };
}

function textsOf({ present }: Sampled): string[] {
  return thinned(present, TELLING).filter((value): value is string => value !== '');
}

/** Strings in JSON, and cells that no header names, may hold other types. */
function retyped(column: Sampled, dialect: Dialect, takesNumbers: boolean): Sampled {
  if (column.type !== 'string') return column;
  const texts = textsOf(column);
  const tally = new ColumnTally();
  const spelling = new Spelling(dialect);
  for (const text of texts) tally.add(kindOfCell(text, spelling));
  const isShape = texts.length > 0 && texts.every((text) => WKT.test(text));
  const type = isShape
    ? 'geometry'
    : takesNumbers && tally.looksNumeric
      ? 'double'
      : (tally.infer('other') ?? 'string');
  if (type === 'string') return column;
  const read = (text: Value): Value => (text === null ? null : (spelling.parse(type, text as string) ?? null));
  return sampled(column.name, type, column.values.map(read));
}

export async function firstChunks(chunks: AsyncIterable<Chunk>, rows: number): Promise<Chunk[]> {
  const taken: Chunk[] = [];
  let size = 0;
  for await (const chunk of chunks) {
    taken.push(chunk);
    if ((size += chunk.rows.size) >= rows) break;
  }
  return taken;
}

export async function takeSample(origin: Origin): Promise<Sample> {
  // A column may be called _time only if it is the time column.
  const stream = await origin
    .open([])
    .catch((error: unknown) =>
      origin.open([{ key: 'time', value: TIME_COLUMN.name, note: '' }]).catch(() => Promise.reject(error as Error)),
    );
  const { columns: all } = stream.source;
  const most = Math.min(MOST_ROWS, Math.ceil(MOST_CELLS / all.length));
  const chunks = await firstChunks(origin.read(stream), most);
  const rows = chunks
    .flatMap((chunk) => rowsOf(chunk.rows))
    .filter((row) => row.some((value) => value !== null))
    .slice(0, most);
  const size = rows.length;
  if (size === 0) {
    const bad = chunks.flatMap(({ rejected }) => rejected).at(0);
    const hint = bad ? `In line ${bad.line}, ${bad.message}.` : 'Ontide needs a few to tell what its columns mean.';
    throw new OntideError('invalid', `${origin.title} has no rows${bad ? ' that can be read' : ''}`, undefined, hint);
  }
  const read = all.map(({ name, type }, place) =>
    sampled(
      name,
      type as ColumnType,
      rows.map((row) => row[place]),
    ),
  );
  // The parts of a geometry say nothing more than it does.
  const shapes = read.filter(({ type }) => type === 'geometry').map(({ name }) => `${name}.`);
  const usable = read.filter(({ name }) => isWritable(name) && !shapes.some((shape) => name.startsWith(shape)));
  if (origin.isTyped || stream.isTrace) return { stream, size, columns: usable, settings: [] };

  const isJson = stream.files.every(({ format }) => format.endsWith('json'));
  const texts = isJson ? usable.filter(({ type }) => type === 'string').map(textsOf) : [];
  // Dates that the reader could settle by itself are no longer texts.
  const settled = isJson ? chunks.flatMap(({ notes = [] }) => notes).find(({ kind }) => kind === 'dates') : undefined;
  const order = DATE_ORDERS.find((each) => settled?.setting?.endsWith(each));
  const [dates, decimal] = [order ? { value: order } : detectDates(texts), detectDecimal(texts)];
  const dialect = isJson ? { dates: dates.value, decimal: decimal.value } : (stream.dialect ?? {});
  return {
    stream,
    size,
    columns: usable.map((column) => retyped(column, dialect, origin.kind === 'broker' || MIXED.test(column.name))),
    settings: [...decimalSetting(decimal), ...datesSetting(dates)],
  };
}

/** The share of the rows that these columns tell apart. With no columns, one row is. */
export function shareApart(columns: readonly Sampled[], size: number): number {
  const keys = new Set<string>();
  for (let row = 0; row < size; row++) keys.add(columns.map(({ values }) => values[row]).join('\0'));
  return keys.size / size;
}

/** Without the rows that have no value in this column, such as a line of totals that has no time. */
export function havingValue(sample: Sample, { values }: Sampled): Sample {
  const kept = (column: Sampled): Value[] => column.values.filter((_, row) => values[row] !== null);
  const columns = sample.columns.map((column) => sampled(column.name, column.type, kept(column)));
  return { ...sample, size: columns[0].values.length, columns };
}

export function median(numbers: readonly number[]): number | undefined {
  return Float64Array.from(numbers)
    .sort()
    .at(numbers.length >> 1);
}

export function columnCalled({ columns }: Sample, name: string, option: string): Sampled {
  const found = columns.find((column) => column.name === name);
  if (found) return found;
  const names = columns.map((column) => column.name);
  throw new OntideError('unknown', `${option} names no column: ${name}`, undefined, choices('There are', name, names));
}
