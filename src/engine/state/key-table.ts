// Gives each distinct key a small id, so that state can live in arrays. The id of a removed key is used again, so
// the arrays grow with the keys that are live, not with those ever seen. Until then, ids follow the order of rows.

import type { Batch, Vector } from '../../values/batch.js';
import { gather, newValues, packed } from '../../values/batch.js';
import { spend } from '../../values/effort.js';
import type { Value } from '../../values/value.js';
import { isPlaceBelow, sameValue } from '../../values/value.js';
import { areNumbers, FIRST_CAPACITY, grownFloats, grownInts, grownValues, unpacked } from './arrays.js';
import { numberKeyLoop } from '../codegen/number-keys.js';
import { hashOf, hashRows } from './hash.js';
import { ABSENT, HashSlots } from './hash-slots.js';

export { ABSENT };

/** Room is made for this many rows at a time, and their slots are fetched together. */
const BLOCK = 256;

function grownColumn(column: Vector, used: number, length: number, incoming: Vector): Vector {
  // Typed arrays are dear to make, so a few keys stay as they are.
  const isWorthPacking = length >= BLOCK && incoming instanceof Float64Array;
  const kept = isWorthPacking ? packed(column, used) : column;
  return kept instanceof Float64Array ? grownFloats(kept, length) : grownValues(kept, length);
}

function packedIfMany(vectors: readonly Vector[], size: number): readonly Vector[] {
  return size < BLOCK ? vectors : vectors.map((vector) => packed(vector, size));
}

/** Keys of any width, by their hash. */
export class KeyTable {
  /** The keys, by column and then by id. */
  readonly keys: Vector[];
  /** Every id is less than this. */
  limit = 0;
  readonly #free: number[] = [];
  readonly #slots = new HashSlots();

  constructor(width: number) {
    this.keys = Array.from({ length: width }, () => newValues(FIRST_CAPACITY));
  }

  /** The id of each row's key, which is added if it is new. */
  intern(given: readonly Vector[], size: number): Int32Array {
    spend(size);
    const vectors = packedIfMany(given, size);
    // Each row's hash, until its id takes its place.
    const ids = new Int32Array(size);
    const { keys } = this;
    for (let from = 0; from < size; from += BLOCK) {
      const to = Math.min(size, from + BLOCK);
      this.reserve(vectors, to - from);
      if (!areNumbers(keys) || !areNumbers(vectors)) this.#internValues(vectors, ids, from, to);
      else numberKeyLoop('intern', keys.length)(vectors, keys, this.#slots, ids, from, to, this.newId);
    }
    return ids;
  }

  find(key: readonly Value[]): number {
    const { keys } = this;
    const slots = this.#slots;
    const hash = hashOf(key);
    for (let at = slots.first(hash); ; at = slots.next(at, hash)) {
      const id = slots.idAt(at);
      if (id === ABSENT) return id;
      let column = 0;
      while (column < key.length && sameValue(keys[column][id], key[column])) column++;
      if (column === key.length) return id;
    }
  }

  /** The id of each row's key, or ABSENT. Many keys are found far sooner together than one by one. */
  findAll(given: readonly Vector[], size: number): Int32Array {
    const vectors = packedIfMany(given, size);
    const { keys } = this;
    if (!areNumbers(keys) || !areNumbers(vectors)) return this.findEach(vectors, size);
    const ids = new Int32Array(size);
    const find = numberKeyLoop('find', keys.length);
    for (let from = 0; from < size; from += BLOCK)
      find(vectors, keys, this.#slots, ids, from, Math.min(size, from + BLOCK));
    return ids;
  }

  keysOf(ids: ArrayLike<number>): Batch {
    return gather({ size: this.limit, vectors: this.keys }, ids);
  }

  remove(id: number): void {
    this.unlink(id);
    // This lets go of text, and suits either layout.
    for (const column of this.keys) column[id] = 0;
    this.#free.push(id);
  }

  /** Only for a table that has had no `remove`. Ids count from 0 again. */
  clear(): void {
    this.unlinkAll();
    this.limit = 0;
  }

  protected findEach(vectors: readonly Vector[], size: number): Int32Array {
    const ids = new Int32Array(size);
    const key = newValues(vectors.length);
    for (let row = 0; row < size; row++) {
      for (let column = 0; column < key.length; column++) key[column] = vectors[column][row];
      ids[row] = this.find(key);
    }
    return ids;
  }

  /** Makes room for so many more keys from these vectors. */
  protected reserve(vectors: readonly Vector[], more: number): void {
    const { keys, limit } = this;
    for (let column = 0; column < keys.length; column++) {
      if (limit + more <= keys[column].length) continue;
      keys[column] = grownColumn(keys[column], limit, limit + more, vectors[column]);
    }
  }

  protected add(vectors: readonly Vector[], row: number): number {
    const id = this.newId();
    const { keys } = this;
    for (let column = 0; column < keys.length; column++) {
      const value = vectors[column][row];
      const stored = keys[column];
      if (typeof value !== 'number' && stored instanceof Float64Array) keys[column] = unpacked(stored);
      keys[column][id] = value;
    }
    return id;
  }

  protected readonly newId = (): number => (this.#free.length > 0 ? (this.#free.pop() as number) : this.limit++);

  /** For a key that is stored already, and has no slot. */
  protected link(id: number): void {
    this.#slots.add(hashOf(this.keys.map((column) => column[id])), id);
  }

  protected unlink(id: number): void {
    this.#slots.remove(id);
  }

  protected unlinkAll(): void {
    this.#slots.clear();
  }

  held(): unknown {
    return [this.keys, this.#free, this.#slots];
  }

  #internValues(vectors: readonly Vector[], ids: Int32Array, from: number, to: number): void {
    const { keys } = this;
    const slots = this.#slots;
    hashRows(vectors, ids, from, to);
    slots.prepare(ids, from, to);
    for (let row = from; row < to; row++) {
      const hash = ids[row];
      let at = slots.first(hash);
      let id: number;
      for (; (id = slots.idAt(at)) !== ABSENT; at = slots.next(at, hash)) {
        let column = 0;
        while (column < keys.length && sameValue(keys[column][id], vectors[column][row])) column++;
        if (column === keys.length) break;
      }
      if (id === ABSENT) slots.put(at, hash, (id = this.add(vectors, row)));
      ids[row] = id;
    }
  }
}

const DIRECT_LIMIT = 1 << 18;

/**
 * Keys of one column. Small whole numbers index an array, and text goes to a Map, which caches a string's hash. From
 * the first other number on, it hashes like any table.
 */
class ValueTable extends KeyTable {
  #direct: Int32Array = new Int32Array(0);
  readonly #others = new Map<Value, number>();
  #isHashing = false;
  /**
   * The ids from `limit` up to this have been cleared but are still in the Map. Panes tend to have the same keys in the
   * same order, and then none need be put in again.
   */
  #lingering = 0;

  override intern(vectors: readonly Vector[], size: number): Int32Array {
    if (this.#isHashing) return super.intern(vectors, size);
    spend(size);
    const ids = new Int32Array(size);
    const vector = vectors[0];
    if (vector instanceof Float64Array) this.#dropLingering();
    // While ids come in order, text is compared with the next key and not looked up.
    for (let row = 0, next = 0, isInOrder = true; row < size; row++) {
      if (vector instanceof Float64Array && (row = this.#internDirect(vector, ids, row)) === size) break;
      const value = vector[row];
      const isKnown = next < this.limit || next < this.#lingering;
      const isNext: boolean = isInOrder && isKnown && typeof value === 'string' && this.keys[0][next] === value;
      let id: number = isNext ? next : this.#idOf(value);
      if (id === this.limit) {
        this.limit++;
      } else if (id === ABSENT || id > this.limit) {
        this.#dropLingering();
        if (typeof value === 'number' && !isPlaceBelow(DIRECT_LIMIT, value)) return this.#startHashing(vectors, size);
        this.reserve(vectors, 1);
        this.#note(value, (id = this.add(vectors, row)));
      }
      isInOrder = id === next;
      next = (ids[row] = id) + 1;
    }
    return ids;
  }

  override find(key: readonly Value[]): number {
    const id = this.#isHashing ? super.find(key) : this.#idOf(key[0]);
    return id < this.limit ? id : ABSENT;
  }

  override findAll(vectors: readonly Vector[], size: number): Int32Array {
    return this.#isHashing ? super.findAll(vectors, size) : this.findEach(vectors, size);
  }

  override held(): unknown {
    return [super.held(), this.#direct, this.#others];
  }

  protected override unlink(id: number): void {
    if (this.#isHashing) return super.unlink(id);
    this.#dropLingering();
    const value = this.keys[0][id];
    if (isPlaceBelow(DIRECT_LIMIT, value)) this.#direct[value | 0] = ABSENT;
    else this.#others.delete(value);
  }

  protected override unlinkAll(): void {
    if (this.#isHashing) return super.unlinkAll();
    this.#dropLingering();
    if (this.#others.size === this.limit) return void (this.#lingering = this.limit);
    if (this.#others.size > 0) this.#others.clear();
    if (this.limit * 32 > this.#direct.length) this.#direct.fill(ABSENT);
    else for (let id = 0; id < this.limit; id++) this.unlink(id);
  }

  #dropLingering(): void {
    if (this.#lingering === 0) return;
    if (this.limit === 0) this.#others.clear();
    else for (let id = this.limit; id < this.#lingering; id++) this.#others.delete(this.keys[0][id]);
    this.#lingering = 0;
  }

  /** Goes on for as long as the rows need neither more room nor the Map, and gives the row that it stopped at. */
  #internDirect(numbers: Float64Array, ids: Int32Array, from: number): number {
    const direct = this.#direct;
    const stored = this.keys[0];
    for (let row = from; row < ids.length; row++) {
      const value = numbers[row] | 0;
      if (value !== numbers[row] || value < 0 || value >= direct.length) return row;
      if (direct[value] === ABSENT) {
        if (this.limit === stored.length) return row;
        stored[(direct[value] = this.newId())] = value;
      }
      ids[row] = direct[value];
    }
    return ids.length;
  }

  #idOf(value: Value): number {
    if (!isPlaceBelow(DIRECT_LIMIT, value)) return this.#others.get(value) ?? ABSENT;
    return value < this.#direct.length ? this.#direct[value | 0] : ABSENT;
  }

  #note(value: Value, id: number): void {
    if (!isPlaceBelow(DIRECT_LIMIT, value)) return void this.#others.set(value, id);
    // Its length stays a power of two, so that doubling never takes it past the numbers that it is for.
    if (value >= this.#direct.length) this.#direct = grownInts(this.#direct, 1 << (32 - Math.clz32(value)), ABSENT);
    this.#direct[value | 0] = id;
  }

  #startHashing(vectors: readonly Vector[], size: number): Int32Array {
    for (const id of [...this.#direct, ...this.#others.values()]) if (id !== ABSENT) this.link(id);
    this.#direct = new Int32Array(0);
    this.#others.clear();
    this.#isHashing = true;
    return super.intern(vectors, size);
  }
}

export function keyTable(width: number): KeyTable {
  return width === 1 ? new ValueTable(width) : new KeyTable(width);
}
