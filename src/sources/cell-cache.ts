// Remembers what short cells stood for, by their bytes, so that a repeated one is neither decoded nor allocated again.
// It is an open-addressed table that forgets everything when it is half full, which bounds its memory.
//
// Cells are hashed and compared a word at a time, so its buffer must go on for a word after it, as in `PendingBytes`.

const WORD = 4;
const LONGEST_CELL = 64;
/** An entry's length in bytes, and its words. */
const MOST_WORDS = 1 + LONGEST_CELL / WORD;
const FEWEST_SLOTS = 32;
const MOST_SLOTS = 1 << 15;
/** Giving up after a few slots keeps cells that collide from making it slow. */
const MOST_PROBES = 16;
const NO_SLOT = -1;

/** The last word of a cell that is not empty starts at `at`. Bytes from `to` on are made zero. */
function lastWord(view: DataView, at: number, to: number): number {
  return view.getInt32(at, true) << (8 * (at + WORD - to));
}

function mix(hash: number, word: number): number {
  const product = Math.imul(hash ^ word, 0x9e3779b1);
  return product ^ (product >>> 16);
}

export class CellCache<T> {
  /** For each slot, the number of its entry, from 1. */
  #slots = new Uint16Array(FEWEST_SLOTS);
  /** Entry n starts at `#keys[#starts[n - 1]]`. */
  #starts = new Int32Array(FEWEST_SLOTS / 2 + 1);
  #keys = new Int32Array((FEWEST_SLOTS / 2) * MOST_WORDS);
  #values: T[] = [];
  #freeSlot = NO_SLOT;
  #bytes: Buffer | undefined;
  #view: DataView = new DataView(new ArrayBuffer(0));

  get(bytes: Buffer, from: number, to: number): T | undefined {
    return this.find(this.#viewOf(bytes), from, to);
  }

  find(view: DataView, from: number, to: number): T | undefined {
    this.#freeSlot = NO_SLOT;
    const length = to - from;
    if (length > LONGEST_CELL) return undefined;
    let hash = length;
    let lastAt = from;
    for (; lastAt + WORD < to; lastAt += WORD) hash = mix(hash, view.getInt32(lastAt, true));
    const last = length === 0 ? 0 : lastWord(view, lastAt, to);
    hash = mix(mix(hash, last), 0);
    const slots = this.#slots;
    const keys = this.#keys;
    for (let probe = 0; probe < MOST_PROBES; probe++) {
      hash = (hash + probe) & (slots.length - 1);
      const entry = slots[hash];
      if (entry === 0) {
        this.#freeSlot = hash;
        break;
      }
      let key = this.#starts[entry - 1];
      if (keys[key++] !== length) continue;
      let at = from;
      for (; at < lastAt && keys[key] === view.getInt32(at, true); at += WORD) key++;
      if (at === lastAt && keys[key] === last) return this.#values[entry - 1];
    }
    return undefined;
  }

  /** Follows the `get` that did not find these bytes. */
  add(bytes: Buffer, from: number, to: number, value: T): void {
    if (this.#freeSlot === NO_SLOT) return;
    const view = this.#viewOf(bytes);
    const keys = this.#keys;
    const entry = this.#values.push(value);
    let end = this.#starts[entry - 1];
    keys[end++] = to - from;
    let at = from;
    for (; at + WORD < to; at += WORD) keys[end++] = view.getInt32(at, true);
    keys[end++] = to === from ? 0 : lastWord(view, at, to);
    this.#starts[entry] = end;
    this.#slots[this.#freeSlot] = entry;
    if (entry === this.#slots.length / 2) this.#forget();
  }

  #viewOf(bytes: Buffer): DataView {
    if (bytes !== this.#bytes) {
      this.#bytes = bytes;
      this.#view = new DataView(bytes.buffer, bytes.byteOffset);
    }
    return this.#view;
  }

  #forget(): void {
    this.#values = [];
    if (this.#slots.length === MOST_SLOTS) {
      this.#slots.fill(0);
      return;
    }
    const slots = this.#slots.length * 4;
    this.#slots = new Uint16Array(slots);
    this.#starts = new Int32Array(slots / 2 + 1);
    this.#keys = new Int32Array((slots / 2) * MOST_WORDS);
  }
}
