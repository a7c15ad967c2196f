// A count of distinct rows in 16 KiB. It keeps their hashes while those fit, and is a HyperLogLog from then on, read by
// Ertl's estimator, which needs no table of biases. Its state depends only on the set of rows.

import type { Value } from '../../../values/value.js';
import type { Summarising } from './per-group.js';
import { inserted, placeOf } from './sorted-numbers.js';

const MOST_EXACT = 2048;
const INDEX_BITS = 14;
const REGISTERS = 1 << INDEX_BITS;
/** A hash has 53 bits, so that a double holds it: a word of 32, and these. */
const LOW_BITS = 21;
const HIGHEST_RANK = 32 + LOW_BITS - INDEX_BITS + 1;

interface Summary {
  size: number;
  hashes: Float64Array;
  /** `tally` is how many registers hold each rank. */
  dense?: { readonly registers: Uint8Array; readonly tally: Int32Array };
}

const double = new Float64Array(1);
const words = new Int32Array(double.buffer);
/** The two halves of the hash that is being worked out. The engine's own has 32 bits, and is too weak to count by. */
const state = new Int32Array(2);

function scramble(word: number): number {
  const once = Math.imul(word ^ (word >>> 16), 0x85ebca6b);
  const twice = Math.imul(once ^ (once >>> 13), 0xc2b2ae35);
  return twice ^ (twice >>> 16);
}

function absorb(word: number): void {
  state[0] = scramble((state[0] ^ word) + state[1]);
  state[1] = scramble((state[1] ^ state[0]) + 0x9e3779b9);
}

function absorbValue(value: Value): void {
  if (typeof value === 'number') {
    // NaN has many patterns of bits.
    double[0] = value === value ? value + 0 : Number.MIN_VALUE;
    absorb(words[0]);
    absorb(value === value ? words[1] : -1);
    return;
  }
  const text = String(value);
  absorb(text.length);
  for (let at = 0; at < text.length; at += 2) absorb(text.charCodeAt(at) | (text.charCodeAt(at + 1) << 16));
}

function note({ registers, tally }: NonNullable<Summary['dense']>, high: number, low: number): void {
  const rest = high << INDEX_BITS;
  const rank = 1 + (rest !== 0 ? Math.clz32(rest) : 32 - INDEX_BITS + Math.clz32(low) - (32 - LOW_BITS));
  const index = high >>> (32 - INDEX_BITS);
  if (rank <= registers[index]) return;
  tally[registers[index]]--;
  tally[(registers[index] = rank)]++;
}

function makeDense(summary: Summary): NonNullable<Summary['dense']> {
  const dense = { registers: new Uint8Array(REGISTERS), tally: new Int32Array(HIGHEST_RANK + 1) };
  dense.tally[0] = REGISTERS;
  for (const hash of summary.hashes) note(dense, Math.floor(hash / 2 ** LOW_BITS), hash % 2 ** LOW_BITS);
  summary.hashes = new Float64Array(0);
  return (summary.dense = dense);
}

/** What the empty registers stand for, given their share. */
function sigma(share: number): number {
  let sum = share;
  for (let power = share * share, weight = 1; power > 0; power *= power, weight *= 2) sum += power * weight;
  return sum;
}

export const DISTINCT_COUNT: Summarising<Summary> = {
  empty: () => ({ size: 0, hashes: new Float64Array(0) }),

  add(summary, args, row) {
    state[0] = state[1] = 1;
    for (const arg of args) absorbValue(arg[row]);
    absorb(0);
    const high = state[0] >>> 0;
    const low = state[1] >>> (32 - LOW_BITS);
    if (summary.dense) return note(summary.dense, high, low);
    const hash = high * 2 ** LOW_BITS + low;
    const place = placeOf(summary.hashes, summary.size, hash);
    if (place < summary.size && summary.hashes[place] === hash) return;
    if (summary.size === MOST_EXACT) note(makeDense(summary), high, low);
    else summary.hashes = inserted(summary.hashes, summary.size++, place, hash, MOST_EXACT);
  },

  read({ size, dense }) {
    if (!dense) return size;
    let sum = 0;
    for (let rank = HIGHEST_RANK; rank > 0; rank--) sum = (sum + dense.tally[rank]) / 2;
    sum += REGISTERS * sigma(dense.tally[0] / REGISTERS);
    return Math.max(MOST_EXACT + 1, Math.round(REGISTERS ** 2 / (2 * Math.LN2 * sum)));
  },
};
