// Decodes a trace into chunks: a row for each run of lines with one time, and a column for each name. It holds no row
// back, so a chunk's last row may go on in the next, and `joinRows` makes them one. A bad line costs only its event.

import { OntideError } from '../../values/errors.js';
import { parseValue } from '../../values/lexical.js';
import { shortened } from '../../values/phrases.js';
import { isNumeric } from '../../values/value.js';
import type { ColumnType, Value } from '../../values/value.js';
import type { Chunk, Decoder, Mark } from '../chunk.js';
import type { ChunkBuilder, VectorBuilder } from '../chunk-builder.js';
import type { RowShape } from '../definition.js';
import { secondEvent, TraceSplitter } from './splitter.js';
import type { TraceEvent, TraceFault, TraceSink } from './splitter.js';
import { cellOf } from './values.js';

interface Slot {
  readonly name: string;
  /** Undefined for a name that has none. */
  readonly column: VectorBuilder | undefined;
  readonly takesIntegers: boolean;
  readonly takesFractions: boolean;
  /** The run in which it last had an event. */
  run: number;
}

function timeColumnOf(chunk: ChunkBuilder, { source }: RowShape): VectorBuilder {
  const column = chunk.columns.find(({ isTime }) => isTime);
  if (column && isNumeric(column.type) && !source.key) return column;
  const reason = source.key ? 'has a key' : 'has no time column of numbers';
  throw new OntideError('unsupported', `a trace is not supported for ${source.name}, which ${reason}`);
}

export class TraceDecoder implements Decoder, TraceSink<Slot> {
  /** Set if only the times are wanted. */
  readonly onlySlot: Slot | undefined;
  readonly #chunk: ChunkBuilder;
  readonly #shape: RowShape;
  readonly #splitter: TraceSplitter<Slot>;
  readonly #timeColumn: VectorBuilder;
  readonly #slots = new Map<string, Slot>();
  /** Counts the runs of events with one time. */
  #run = 0;
  #time: number | string = NaN;
  /** The place in the chunk of this run's row, or -1 while it has none. */
  #row = -1;

  constructor(chunk: ChunkBuilder, shape: RowShape, name: string, timesOnly = false) {
    this.#chunk = chunk;
    this.#shape = shape;
    this.#timeColumn = timeColumnOf(chunk, shape);
    this.onlySlot = timesOnly ? this.slotFor('') : undefined;
    this.#splitter = new TraceSplitter(name, shape.timeUnit ?? shape.tick, this);
    for (const column of chunk.columns) {
      const { name, type, isTime } = column;
      const [takesIntegers, takesFractions] = [isNumeric(type), isNumeric(type) && type !== 'integer'];
      if (!isTime) this.#slots.set(name, { name, column, takesIntegers, takesFractions, run: -1 });
    }
    chunk.allowGaps();
  }

  get unfinishedLine(): number | undefined {
    return this.#splitter.unfinishedLine;
  }

  get mark(): Mark {
    return { held: this.#splitter.held, line: this.#splitter.line, state: undefined };
  }

  resume({ line }: Mark): void {
    this.#splitter.line = line;
  }

  push(bytes: Buffer): Chunk {
    this.#splitter.push(bytes);
    return this.#take();
  }

  end(bytes?: Buffer): Chunk {
    if (bytes) this.#splitter.push(bytes);
    this.#splitter.end();
    return this.#take();
  }

  slotFor(name: string): Slot {
    return this.#slots.get(name) ?? { name, column: undefined, takesIntegers: false, takesFractions: false, run: -1 };
  }

  event(slot: Slot, event: TraceEvent): void {
    const { column } = slot;
    const isNew = event.time !== this.#time;
    if (column === undefined) {
      if (slot !== this.onlySlot) this.brokenLine(event.faultAt('name', this.#unknown(slot.name)));
      else if (isNew) this.#beginRow(event);
      return;
    }
    if (!isNew && slot.run === this.#run) {
      return this.brokenLine(event.faultAt('name', secondEvent(slot.name, event.time)));
    }
    const { spelling } = event;
    const isNumber = spelling === 'integer' ? slot.takesIntegers : spelling === 'fraction' && slot.takesFractions;
    const value = isNumber ? null : this.#valueOf(column, event);
    if (value === undefined || ((isNew || this.#row < 0) && !this.#beginRow(event))) return;
    slot.run = this.#run;
    if (isNumber) column.numbers[this.#row] = event.number;
    else column.set(this.#row, value);
  }

  brokenLine({ line, column, message, excerpt }: TraceFault): void {
    if (this.onlySlot) return;
    this.#chunk.rejectLine(line, column, message);
    this.#chunk.keepText(excerpt, { isTrace: true });
  }

  #take(): Chunk {
    this.#row = -1;
    return { ...this.#chunk.take(), isTrace: true };
  }

  /** False if the time is at fault. */
  #beginRow(event: TraceEvent): boolean {
    const chunk = this.#chunk;
    const column = this.#timeColumn;
    const { time } = event;
    const value = typeof time === 'number' ? time : parseValue(column.type as ColumnType, time);
    const ticks = typeof time === 'number' ? chunk.eventTime.ofDigits(time, 0) : chunk.eventTime.ofText(time);
    if (value === undefined || Number.isNaN(ticks)) {
      const problem = value === undefined ? `is not an integer, as ${column.name} is` : 'is out of range';
      this.brokenLine(event.faultAt('time', `the time ${shortened(String(time))} ${problem}`));
      return false;
    }
    if (time !== this.#time) this.#run++;
    this.#time = time;
    this.#row = chunk.row;
    chunk.beginRow();
    column.set(this.#row, value);
    chunk.time = ticks;
    chunk.endRow(event.line);
    return true;
  }

  /** Undefined once it has found fault with the line. */
  #valueOf({ name, type }: VectorBuilder, event: TraceEvent): Value | undefined {
    const { spelling } = event;
    if (type === 'boolean' && (spelling === 'unit' || spelling === 'true')) return true;
    if (type === 'boolean' && spelling === 'false') return false;
    const text = event.text();
    const value = text === undefined ? undefined : cellOf(type as ColumnType, text, this.#shape.zone);
    if (value !== undefined) return value;
    const what = text === undefined ? 'the value' : shortened(text);
    const problem = text === undefined ? 'is not UTF-8' : `is not ${type === 'integer' ? 'an' : 'a'} ${type}`;
    this.brokenLine(event.faultAt('value', `${what} in column ${name} ${problem}`));
    return undefined;
  }

  #unknown(name: string): string {
    if (name === this.#timeColumn.name) return `${name} is the time column, and cannot have events`;
    return `unknown column ${shortened(name)}. Declare it under "columns"`;
  }
}
