// Remembers what short cells stood for, by their bytes, so that a repeated one is neither decoded nor allocated again.
// It is an open-addressed table that forgets everything when it is half full, which bounds its memory.

const LONGEST_CELL = 64;
const FEWEST_SLOTS = 32;
const MOST_SLOTS = 1 << 15;
/** Giving up after a few slots keeps cells that collide from making it slow. */
const MOST_PROBES = 16;
const NO_SLOT = -1;

export class CellCache<T> {
  /** For each slot, the number of its entry, from 1. */
  #slots = new Uint16Array(FEWEST_SLOTS);
  /** The bytes of entry n are `#keys[#ends[n - 1]..#ends[n]]`. */
  #ends = new Int32Array(FEWEST_SLOTS / 2 + 1);
  #keys = Buffer.allocUnsafe((FEWEST_SLOTS / 2) * LONGEST_CELL);
  #values: T[] = [];
  #freeSlot = NO_SLOT;

  get(bytes: Buffer, from: number, to: number): T | undefined {
    this.#freeSlot = NO_SLOT;
    if (to - from > LONGEST_CELL) return undefined;
    let hash = 0;
    for (let at = from; at < to; at++) hash = Math.imul(hash ^ bytes[at], 0x01000193);
    hash ^= hash >>> 15;
    for (let probe = 0; probe < MOST_PROBES; probe++) {
      hash = (hash + probe) & (this.#slots.length - 1);
      const entry = this.#slots[hash];
      if (entry === 0) {
        this.#freeSlot = hash;
        break;
      }
      if (this.#holds(entry, bytes, from, to)) return this.#values[entry - 1];
    }
    return undefined;
  }

  /** Follows the `get` that did not find these bytes. */
  add(bytes: Buffer, from: number, to: number, value: T): void {
    if (this.#freeSlot === NO_SLOT) return;
    const keys = this.#keys;
    const entry = this.#values.push(value);
    let end = this.#ends[entry - 1];
    for (let at = from; at < to; at++) keys[end++] = bytes[at];
    this.#ends[entry] = end;
    this.#slots[this.#freeSlot] = entry;
    if (entry === this.#slots.length / 2) this.#forget();
  }

  #holds(entry: number, bytes: Buffer, from: number, to: number): boolean {
    const keys = this.#keys;
    let key = this.#ends[entry - 1];
    if (this.#ends[entry] - key !== to - from) return false;
    for (let at = from; at < to; at++) if (keys[key++] !== bytes[at]) return false;
    return true;
  }

  #forget(): void {
    this.#values = [];
    if (this.#slots.length === MOST_SLOTS) {
      this.#slots.fill(0);
      return;
    }
    const slots = this.#slots.length * 4;
    this.#slots = new Uint16Array(slots);
    this.#ends = new Int32Array(slots / 2 + 1);
    this.#keys = Buffer.allocUnsafe((slots / 2) * LONGEST_CELL);
  }
}
