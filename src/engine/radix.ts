// Sorts rows by columns of whole numbers without comparing them: the columns are packed into one word for each row,
// and the words are sorted a digit at a time.

import type { Vector } from '../values/batch.js';

export interface RadixColumn {
  readonly vector: Vector;
  readonly descending: boolean;
}

const WORD = 2 ** 32;
const DIGIT_BITS = 11;
const DIGITS = 1 << DIGIT_BITS;

/** Undefined unless all are safe integers. */
function wholeNumbersAt(vector: Vector, places: Int32Array): Float64Array | undefined {
  const numbers = new Float64Array(places.length);
  if (vector instanceof Float64Array) {
    for (let i = 0; i < places.length; i++) numbers[i] = vector[places[i]];
  } else {
    for (let i = 0; i < places.length; i++) {
      const value = vector[places[i]];
      if (typeof value !== 'number') return undefined;
      numbers[i] = value;
    }
  }
  for (let i = 0; i < numbers.length; i++) if (!Number.isSafeInteger(numbers[i])) return undefined;
  return numbers;
}

/** Appends a column to the words, which are below `span`. Gives their new span, or 0 if it does not fit. */
function pack(words: Uint32Array, span: number, numbers: Float64Array, descending: boolean): number {
  let least = Infinity;
  let most = -Infinity;
  for (let i = 0; i < numbers.length; i++) {
    if (numbers[i] < least) least = numbers[i];
    if (numbers[i] > most) most = numbers[i];
  }
  const range = most - least + 1;
  if (span * range > WORD) return 0;
  for (let i = 0; i < words.length; i++) {
    words[i] = words[i] * range + (descending ? most - numbers[i] : numbers[i] - least);
  }
  return span * range;
}

function sortByDigit(shift: number, [words, places]: Rows, [toWords, toPlaces]: Rows): void {
  const starts = new Int32Array(DIGITS + 1);
  for (let i = 0; i < words.length; i++) starts[((words[i] >>> shift) & (DIGITS - 1)) + 1]++;
  for (let digit = 1; digit < DIGITS; digit++) starts[digit] += starts[digit - 1];
  for (let i = 0; i < words.length; i++) {
    const to = starts[(words[i] >>> shift) & (DIGITS - 1)]++;
    toWords[to] = words[i];
    toPlaces[to] = places[i];
  }
}

type Rows = readonly [words: Uint32Array, places: Int32Array];

/**
 * Sorts `places` by as many of the first columns as it can, and says how many. Rows that are alike in those have equal
 * `words`.
 */
export function radixSort(places: Int32Array, columns: readonly RadixColumn[]): { used: number; words: Uint32Array } {
  let rows: Rows = [new Uint32Array(places.length), places];
  let [used, span] = [0, 1];
  for (const { vector, descending } of columns) {
    const numbers = wholeNumbersAt(vector, places);
    const wider = numbers ? pack(rows[0], span, numbers, descending) : 0;
    if (wider === 0) break;
    [used, span] = [used + 1, wider];
    // With far more words than rows there are few ties left, and those are cheaper to compare.
    if (span > 16 * places.length) break;
  }
  let spare: Rows = [new Uint32Array(places.length), new Int32Array(places.length)];
  for (let shift = 0; 2 ** shift < span; shift += DIGIT_BITS) {
    sortByDigit(shift, rows, spare);
    [rows, spare] = [spare, rows];
  }
  places.set(rows[1]);
  return { used, words: rows[0] };
}
