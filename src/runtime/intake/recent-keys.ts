// The keys of a stream's rows that are not behind its watermark. A key includes the time, so a row that repeats an
// older key is late, and older keys can be forgotten.
//
// This is a hash table with open addressing. An entry points at its row, whose values are read only when two hashes
// are equal. Nothing is ever deleted: a full table is rebuilt from the entries that still matter.

import type { TimedBatch, Vector } from '../../values/batch.js';
import { sameValue, type Value } from '../../values/value.js';

const LEAST_CAPACITY = 1024;
const SLOTS_PER_ENTRY = 8;

const DOUBLE = new Float64Array(1);
const HALVES = new Int32Array(DOUBLE.buffer);

function mix(hash: number, word: number): number {
  const product = Math.imul(hash ^ word, 0x9e3779b1);
  return product ^ (product >>> 15);
}

function mixNumber(hash: number, value: number): number {
  // Also NaN and negative zero, whose bits differ between values that count as the same.
  if ((value | 0) === value || value !== value) return mix(hash, value | 0);
  DOUBLE[0] = value;
  return mix(mix(hash, HALVES[0]), HALVES[1]);
}

function mixNumbers(hashes: Int32Array, vector: Float64Array, size: number): void {
  for (let row = 0; row < size; row++) hashes[row] = mixNumber(hashes[row], vector[row]);
}

function mixText(hash: number, text: string): number {
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
  return mix(hash, text.length);
}

function mixValues(hashes: Int32Array, vector: readonly Value[], size: number): void {
  for (let row = 0; row < size; row++) {
    const value = vector[row];
    if (typeof value === 'number') hashes[row] = mixNumber(hashes[row], value);
    else hashes[row] = mixText(hashes[row], typeof value === 'string' ? value : String(value));
  }
}

export class RecentKeys {
  readonly #columns: readonly number[];

  /** Each holds an entry's number plus one, or zero. */
  #slots = new Int32Array(LEAST_CAPACITY * SLOTS_PER_ENTRY);
  #count = 0;
  #hashes = new Int32Array(LEAST_CAPACITY);
  #times = new Float64Array(LEAST_CAPACITY);
  #rows = new Int32Array(LEAST_CAPACITY);
  /** For each entry, its place in `#batches`. */
  #batchNumbers = new Int32Array(LEAST_CAPACITY);
  /** The key vectors of the batches that entries point at. The last is the current batch. */
  #batches: (readonly Vector[])[] = [];

  #currentHashes = new Int32Array(0);

  /** `columns` are the positions of the key's vectors, with -1 for the event time. */
  constructor(columns: readonly number[]) {
    this.#columns = columns;
  }

  /**
   * Remembers the keys of a batch, and gives the rows whose keys were there already. Rows marked in `skipped` are left
   * out. The others must be on time, under a watermark that starts at `watermark` and trails each row by `lateness`.
   */
  duplicatesIn(batch: TimedBatch, skipped: Uint8Array, watermark: number, lateness: number): number[] {
    const duplicates: number[] = [];
    this.#begin(batch);
    for (let row = this.#add(batch, 0, skipped, duplicates); row < batch.size;) {
      this.#forgetBefore(Math.max(watermark, batch.times[row] - lateness));
      row = this.#add(batch, row, skipped, duplicates);
    }
    return duplicates;
  }

  #begin(batch: TimedBatch): void {
    const vectors = this.#columns.map((column) => (column < 0 ? batch.times : batch.vectors[column]));
    const lastIsUsed = this.#count > 0 && this.#batchNumbers[this.#count - 1] === this.#batches.length - 1;
    if (!lastIsUsed) this.#batches.pop();
    this.#batches.push(vectors);

    if (this.#currentHashes.length < batch.size) this.#currentHashes = new Int32Array(batch.size);
    else this.#currentHashes.fill(0, 0, batch.size);
    for (const vector of vectors) {
      if (vector instanceof Float64Array) mixNumbers(this.#currentHashes, vector, batch.size);
      else mixValues(this.#currentHashes, vector, batch.size);
    }
  }

  /** Gives the row at which it stopped: the end, or the first for which there was no room. */
  #add({ times, size }: TimedBatch, from: number, skipped: Uint8Array, duplicates: number[]): number {
    const currentHashes = this.#currentHashes;
    const slots = this.#slots;
    const heldHashes = this.#hashes;
    const heldTimes = this.#times;
    const heldRows = this.#rows;
    const mask = slots.length - 1;
    let count = this.#count;
    let row = from;
    this.#batchNumbers.fill(this.#batches.length - 1, count, count + size - from);
    for (; row < size; row++) {
      if (skipped[row] !== 0) continue;
      if (count === heldHashes.length) break;
      const hash = currentHashes[row];
      let slot = hash & mask;
      let held = slots[slot] - 1;
      while (held >= 0 && !(heldHashes[held] === hash && heldTimes[held] === times[row] && this.#same(held, row))) {
        slot = (slot + 1) & mask;
        held = slots[slot] - 1;
      }
      if (held >= 0) {
        duplicates.push(row);
        continue;
      }
      heldHashes[count] = hash;
      heldTimes[count] = times[row];
      heldRows[count] = row;
      slots[slot] = ++count;
    }
    this.#count = count;
    return row;
  }

  #same(entry: number, row: number): boolean {
    const held = this.#batches[this.#batchNumbers[entry]];
    const current = this.#batches[this.#batches.length - 1];
    return held.every((vector, column) => sameValue(vector[this.#rows[entry]], current[column][row]));
  }

  #forgetBefore(watermark: number): void {
    const times = this.#times;
    const batches: (readonly Vector[])[] = [];
    let lastBatch = -1;
    let kept = 0;
    for (let entry = 0, count = this.#count; entry < count; entry++) {
      if (times[entry] < watermark) continue;
      if (this.#batchNumbers[entry] !== lastBatch) {
        lastBatch = this.#batchNumbers[entry];
        batches.push(this.#batches[lastBatch]);
      }
      times[kept] = times[entry];
      this.#hashes[kept] = this.#hashes[entry];
      this.#rows[kept] = this.#rows[entry];
      this.#batchNumbers[kept++] = batches.length - 1;
    }
    if (lastBatch !== this.#batches.length - 1) batches.push(this.#batches[this.#batches.length - 1]);
    this.#batches = batches;
    this.#count = kept;
    this.#resize();
    this.#index();
  }

  /** Leaves at least two thirds of the entries free, so that rebuilding is rare. */
  #resize(): void {
    let capacity = LEAST_CAPACITY;
    while (capacity < this.#count * 3) capacity *= 2;
    const present = this.#hashes.length;
    if (capacity <= present && capacity * 64 > present) {
      this.#slots.fill(0);
      return;
    }
    const moved = <T extends Int32Array | Float64Array>(from: T, to: T): T => {
      to.set(from.subarray(0, this.#count));
      return to;
    };
    this.#slots = new Int32Array(capacity * SLOTS_PER_ENTRY);
    this.#hashes = moved(this.#hashes, new Int32Array(capacity));
    this.#times = moved(this.#times, new Float64Array(capacity));
    this.#rows = moved(this.#rows, new Int32Array(capacity));
    this.#batchNumbers = moved(this.#batchNumbers, new Int32Array(capacity));
  }

  #index(): void {
    const slots = this.#slots;
    const mask = slots.length - 1;
    for (let entry = 0; entry < this.#count; entry++) {
      let slot = this.#hashes[entry] & mask;
      while (slots[slot] !== 0) slot = (slot + 1) & mask;
      slots[slot] = entry + 1;
    }
  }
}
