// Ids by hash, with linear probing. A slot has the hash beside the id, so that a key which is new costs one read from
// memory, and the keys themselves are compared only where they almost surely match.

import { grownInts } from './arrays.js';

export const ABSENT = -1;

/** A table of more words than this does not stay in the processor's cache. */
const CACHED_WORDS = 1 << 16;

export class HashSlots {
  /** Two words for each slot: the hash, and the id plus one. A place is that of the first. */
  #words = new Int32Array(16);
  /** A hash's top bits choose its slot, so growing reads and writes in order. */
  #shift = 29;
  #hashes: Int32Array = new Int32Array(8);
  #size = 0;
  /** What `fetch` read, so that its reads are not optimised away. */
  fetched = 0;

  /** Makes room for these rows, and fetches their slots. */
  prepare(hashes: Int32Array, from: number, to: number): void {
    this.#reserve(to - from);
    this.fetch(hashes, from, to);
  }

  /** Reads the rows' slots in a loop whose cache misses can overlap. */
  fetch(hashes: Int32Array, from: number, to: number): void {
    const words = this.#words;
    if (words.length <= CACHED_WORDS) return;
    let fetched = 0;
    for (let row = from; row < to; row++) fetched |= words[this.#home(hashes[row])];
    this.fetched = fetched & 1;
  }

  /** The first place that has this hash, or else the empty one where it would go. */
  first(hash: number): number {
    return this.#seek(this.#home(hash), hash);
  }

  next(at: number, hash: number): number {
    return this.#seek(this.#after(at), hash);
  }

  idAt(at: number): number {
    return this.#words[at + 1] - 1;
  }

  /** At an empty place that was found since `prepare`. */
  put(at: number, hash: number, id: number): void {
    this.#words[at] = hash;
    this.#words[at + 1] = id + 1;
    if (id >= this.#hashes.length) this.#hashes = grownInts(this.#hashes, id + 1);
    this.#hashes[id] = hash;
    this.#size++;
  }

  add(hash: number, id: number): void {
    this.#reserve(1);
    this.put(this.#vacancy(hash), hash, id);
  }

  remove(id: number): void {
    const words = this.#words;
    const mask = words.length - 1;
    let hole = this.#home(this.#hashes[id]);
    while (words[hole + 1] !== id + 1) hole = this.#after(hole);
    // A later slot moves into the hole unless that would put it before its home.
    for (let at = this.#after(hole); words[at + 1] !== 0; at = this.#after(at)) {
      if (((at - this.#home(words[at])) & mask) < ((at - hole) & mask)) continue;
      words[hole] = words[at];
      words[hole + 1] = words[at + 1];
      hole = at;
    }
    words[hole + 1] = 0;
    this.#size--;
  }

  /** The ids must be those below their number. */
  clear(): void {
    if (this.#size * 64 < this.#words.length) while (this.#size > 0) this.remove(this.#size - 1);
    else this.#words.fill(0);
    this.#size = 0;
  }

  held(): unknown {
    return [this.#words, this.#hashes];
  }

  #home(hash: number): number {
    return (hash >>> this.#shift) << 1;
  }

  #after(at: number): number {
    return (at + 2) & (this.#words.length - 1);
  }

  #seek(from: number, hash: number): number {
    const words = this.#words;
    let at = from;
    while (words[at + 1] !== 0 && words[at] !== hash) at = this.#after(at);
    return at;
  }

  #vacancy(hash: number): number {
    let at = this.#home(hash);
    while (this.#words[at + 1] !== 0) at = this.#after(at);
    return at;
  }

  /** At most half of the slots are taken. */
  #reserve(more: number): void {
    const old = this.#words;
    let length = old.length;
    for (; (this.#size + more) * 4 > length; length *= 2) this.#shift--;
    if (length === old.length) return;
    const words = (this.#words = new Int32Array(length));
    for (let from = 0; from < old.length; from += 2) {
      if (old[from + 1] === 0) continue;
      const at = this.#vacancy(old[from]);
      words[at] = old[from];
      words[at + 1] = old[from + 1];
    }
  }
}
