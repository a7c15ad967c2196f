// Turns the text of a database's cells into values: the rows of a source, or the result of a statement.

import { newValues } from '../../values/batch.js';
import type { Batch, Vector } from '../../values/batch.js';
import { parseInteger } from '../../values/integer.js';
import { parseValue } from '../../values/lexical.js';
import { parseZone, UTC } from '../../values/time.js';
import type { Zone } from '../../values/time.js';
import { isNumeric } from '../../values/value.js';
import type { Column, ColumnType, LiteralType, Value, ValueType } from '../../values/value.js';
import { ChunkBuilder } from '../chunk-builder.js';
import type { Chunk, Clock } from '../chunk.js';
import type { RowShape } from '../definition.js';
import { withoutExponent } from '../json/object-reader.js';
import type { Cells, FoundColumn } from './driver.js';

/** What databases can hold, and the type cannot: it is a missing value. */
const NO_VALUE = /^(NaN|-?[Ii]nfinity|\d{4}-00-.*|\d{4}-\d\d-00.*|\d{5,}-\d\d-.*|.* BC)$/;
/** SQL that cannot apply a zone as we do puts its name after the time. */
const ZONED = /^([^[]*)\[(.+)\]$/;

const zones = new Map<string, Zone | undefined>();

function parseCell(type: LiteralType, text: string, zone: Zone): Value | undefined {
  const value = parseValue(type, text, zone);
  if (value !== undefined) return value;
  if (type === 'double' && /^-?Infinity$/.test(text)) return Number(text);
  if (NO_VALUE.test(text)) return null;
  if (type === 'integer' || type === 'decimal') return parseValue(type, withoutExponent(text, type));
  return type === 'date' ? parseValue(type, text.replace(/ 00:00:00(\.0*)?(\+00)?$/, '')) : undefined;
}

/** Null too for text that is not of the type. */
export function resultValue(type: ValueType, text: string | null): Value {
  if (text === null || type === 'term') return text;
  const value = parseCell(type, text, UTC);
  if (value !== undefined || type !== 'timestamp') return value ?? null;
  const [, time, name] = ZONED.exec(text) ?? [];
  if (!name) return parseInteger(withoutExponent(text, 'integer')) ?? null;
  if (!zones.has(name)) zones.set(name, parseZone(name));
  return parseValue(type, time, zones.get(name)) ?? null;
}

export function resultBatch(page: readonly Cells[], columns: readonly Column[]): Batch {
  const vectors = columns.map(({ type }, place): Vector => {
    const values = newValues(page.length);
    for (let row = 0; row < page.length; row++) values[row] = resultValue(type, page[row][place]);
    const isNumbers = (isNumeric(type) || type === 'timestamp') && values.every((value) => typeof value === 'number');
    return isNumbers ? Float64Array.from(values) : values;
  });
  return { size: page.length, vectors };
}

/** Reads rows whose cells are in the order of the source's columns. A row's line is its number in this reading. */
export class RowReader {
  readonly #chunk: ChunkBuilder;
  readonly #zone: Zone;
  readonly #found: readonly FoundColumn[];
  #line = 0;

  constructor(shape: RowShape, found: readonly FoundColumn[], name: string, clock?: Clock) {
    this.#chunk = new ChunkBuilder(shape, name, clock);
    this.#zone = shape.zone;
    this.#found = found;
  }

  read(rows: readonly Cells[]): Chunk {
    for (const cells of rows) this.#readRow(cells);
    return this.#chunk.take();
  }

  #readRow(cells: Cells): void {
    const chunk = this.#chunk;
    chunk.beginRow();
    for (let place = 0; place < chunk.columns.length; place++) {
      const column = chunk.columns[place];
      const cell = cells[place];
      if (cell === null) {
        chunk.set(column, null);
        continue;
      }
      const text = this.#found[place].tidy?.(cell) ?? cell;
      const value = parseCell(column.type as ColumnType, text, this.#zone);
      if (value === undefined) chunk.illTyped(column, text);
      else chunk.set(column, value);
      if (!column.isTime || value === undefined || value === null) continue;
      const { eventTime } = chunk;
      const isWhole = typeof value === 'number' && Number.isSafeInteger(value) && !eventTime.needsText;
      chunk.setTime(column, isWhole ? eventTime.ofDigits(value, 0) : eventTime.ofText(text), text);
    }
    chunk.endRow(++this.#line);
    if (!chunk.lacksText) return;
    const texts = chunk.columns.map(({ name }, at) => [
      name,
      cells[at] && (this.#found[at].tidy?.(cells[at]) ?? cells[at]),
    ]);
    chunk.keepText(JSON.stringify(Object.fromEntries(texts)), { dialect: null });
  }
}
