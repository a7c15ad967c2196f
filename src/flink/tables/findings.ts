// What the rows of a source show as our readers give them: which checks its SQL needs, and what Flink cannot hold.

import type { Chunk } from '../../sources/chunk.js';
import type { RowShape } from '../../sources/definition.js';
import type { OntideError } from '../../values/errors.js';
import type { Value } from '../../values/value.js';
import { lineOf, refusal } from './refusal.js';

/** Flink's times are those of the years 1 to 9999. A day less leaves room for a window's shift. */
const TIME_NANOS = [-62_135_510_400e9, 253_402_214_400e9];

export class Findings {
  /** The columns for which rows are rejected. */
  readonly faulty = new Set<string>();
  /** The files with rows that are ragged or broken. */
  readonly torn = new Set<string | undefined>();
  /** The columns of doubles with an infinity, which Java spells otherwise. */
  readonly infinite = new Set<string>();
  /** The columns of doubles with a NaN. */
  readonly withNaN = new Set<string>();
  readonly refusals = new Map<string, OntideError>();
  hasWildTimes = false;
  readonly #shape: RowShape;

  constructor(shape: RowShape) {
    this.#shape = shape;
  }

  add({ rows, rejected, file, lines }: Chunk): void {
    const { source, tick } = this.#shape;
    for (const { column, message } of rejected) {
      if (column === undefined) this.torn.add(file);
      else this.faulty.add(column);
      this.hasWildTimes ||= message.endsWith('is out of range for an event time');
    }
    for (const [place, { name, type }] of source.columns.entries()) {
      const vector = rows.vectors[place];
      if (type === 'double' && (vector.includes(Infinity) || vector.includes(-Infinity))) this.infinite.add(name);
      if (type === 'double' && vector.includes(NaN)) this.withNaN.add(name);
      if (type !== 'integer' || vector instanceof Float64Array || this.refusals.has(name)) continue;
      const row = vector.findIndex(isBeyond64Bits);
      const what = `the integer ${vector[row]} in column ${name}, which is beyond 64 bits,`;
      if (row >= 0)
        this.refusals.set(name, refusal(what, lineOf(file, lines[row]), 'Declare it a decimal or a string.'));
    }
    const [least, greatest] = TIME_NANOS.map((nanos) => nanos / tick);
    if (source.time === undefined || -least > Number.MAX_SAFE_INTEGER) return;
    const row = rows.times.findIndex((time) => time < least || time > greatest);
    if (row >= 0) throw refusal('an event time outside the years 1 to 9999', lineOf(file, lines[row]));
  }
}

function isBeyond64Bits(value: Value): boolean {
  return value !== null && typeof value !== 'number' && BigInt.asIntN(64, BigInt(value)) !== BigInt(value);
}
