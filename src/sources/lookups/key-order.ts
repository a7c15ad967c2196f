// The order of rows by some of their columns, which is also DuckDB's.

import type { Batch, Vector } from '../../values/batch.js';
import { compareDecimals } from '../../values/decimal.js';
import { compareStrings } from '../../values/order.js';
import type { Column, Value, ValueType } from '../../values/value.js';

type Comparison = (a: Value, b: Value) => number;

/** NaN comes last. It does for bigints and booleans too. */
function compareNumbers(a: number, b: number): number {
  return a < b ? -1 : a > b ? 1 : Number(Number.isNaN(a)) - Number(Number.isNaN(b));
}

function comparisonOf(type: ValueType): Comparison {
  if (type === 'decimal') return compareDecimals as Comparison;
  const isNumber = type === 'integer' || type === 'double' || type === 'timestamp' || type === 'boolean';
  return (isNumber ? compareNumbers : compareStrings) as Comparison;
}

/** The first row from `from` on that may stand before the row above it, or else `size`. */
function skipOrdered(parts: readonly Float64Array[], from: number, size: number): number {
  for (let row = from; row < size; row++) {
    for (let part = 0; part < parts.length; part++) {
      const numbers = parts[part];
      if (numbers[row] > numbers[row - 1]) break;
      if (numbers[row] !== numbers[row - 1]) return row;
    }
  }
  return size;
}

export class KeyOrder {
  /** Of the columns, the most significant first. */
  readonly places: readonly number[];
  readonly #comparisons: readonly Comparison[];

  constructor(columns: readonly Column[], places: readonly number[]) {
    this.places = places;
    this.#comparisons = places.map((place) => comparisonOf(columns[place].type));
  }

  /** The order that rows which begin like these may be in: the more a column matters, the less often it falls. */
  static guess(columns: readonly Column[], places: readonly number[], { size, vectors }: Batch): KeyOrder {
    const counts = places.map((place) => {
      const [values, compare] = [vectors[place], comparisonOf(columns[place].type)];
      let [falls, rises] = [0, 0];
      for (let row = 1; row < size && values[row - 1] !== null && values[row] !== null; row++) {
        const sign = compare(values[row], values[row - 1]);
        if (sign < 0) falls++;
        else if (sign > 0) rises++;
      }
      return { place, falls, rises };
    });
    counts.sort((a, b) => a.falls - b.falls || a.rises - b.rises);
    return new KeyOrder(
      columns,
      counts.map(({ place }) => place),
    );
  }

  keyAt(vectors: readonly Vector[], row: number): Value[] {
    return this.places.map((place) => vectors[place][row]);
  }

  /** Neither key has a null. `valueOf` gives the parts of the first. */
  compare(valueOf: (part: number) => Value, key: readonly Value[]): number {
    for (let part = 0; part < key.length; part++) {
      const sign = this.#comparisons[part](valueOf(part), key[part]);
      if (sign !== 0) return sign;
    }
    return 0;
  }

  /** Whether some rows are in this order, after a row with the key `before`. A null is in no order. */
  holds({ size, vectors }: Batch, before: readonly Value[] | undefined): boolean {
    const parts = this.places.map((place) => vectors[place]);
    const isNumbers = parts.every((values) => values instanceof Float64Array);
    for (let row = 0; row < size; row = isNumbers ? skipOrdered(parts, row + 1, size) : row + 1) {
      const above = row > 0 ? this.keyAt(vectors, row - 1) : before;
      if (parts.some((values) => values[row] === null)) return false;
      if (above && this.compare((part) => parts[part][row], above) < 0) return false;
    }
    return true;
  }
}
