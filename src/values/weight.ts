// Estimates the memory that a structure takes, from samples of its long lists. It goes through arrays, maps, sets and
// the fields of objects, and counts a thing each time that it meets it, so it must meet no circle.

/** A class with private fields tells which of them grow. */
export interface Holding {
  held(): unknown;
}

/** Stands for a list whose items are not to be weighed as they are stored. */
export class Items {
  constructor(
    readonly length: number,
    /** What each takes besides that which `at` gives. */
    readonly bytesEach: number,
    readonly at?: (place: number) => unknown,
  ) {}
}

export function itemsAs<Item>(items: readonly (Item | undefined)[], part: (item: Item) => unknown, bytes = 0): Items {
  return new Items(items.length, WORD + bytes, (place) =>
    items[place] === undefined ? undefined : part(items[place]),
  );
}

export interface Weight {
  bytes: number;
  /** Those of them that are not in typed arrays. */
  onHeap: number;
  /** How many values were looked at. */
  visits: number;
}

const WORD = 8;
const HEADER = 16;
const OBJECT = 32;
const TYPED_ARRAY = 200;
/** With the slots that a hash table keeps free. */
const ENTRY = 40;
const TABLE = 160;
/** Text of this length is worth asking whether it is shared. */
const LONG_TEXT = 256;
/** A list of no more items is likely to be a record of unlike things, which no sample stands for. */
const FEW = 12;
/** Values that share their parts may be vast as a tree. After so many visits, one item stands for each list. */
const MOST_VISITS = 50_000_000;
const GOLDEN = 0.618_033_988_75;

function isHolding(value: object): value is Holding {
  return typeof (value as Partial<Holding>).held === 'function';
}

class Scale implements Weight {
  bytes = 0;
  onHeap = 0;
  visits = 0;

  constructor(readonly isShared: (text: string) => boolean) {}

  /** The value stands for `times` like it. */
  add(value: unknown, times: number, samples: number): void {
    this.visits++;
    if (typeof value === 'object') return value === null ? undefined : this.#addObject(value, times, samples);
    if (typeof value === 'string') {
      if (value.length < LONG_TEXT || !this.isShared(value)) this.#take(times * (HEADER + WORD + value.length));
    } else if (typeof value === 'bigint' || (typeof value === 'number' && value !== (value | 0))) {
      this.#take(times * HEADER);
    }
  }

  #take(bytes: number): void {
    this.bytes += bytes;
    this.onHeap += bytes;
  }

  #addObject(value: object, times: number, samples: number): void {
    if (ArrayBuffer.isView(value)) {
      this.#take(times * TYPED_ARRAY);
      this.bytes += times * value.byteLength;
    } else if (Array.isArray(value)) {
      this.#take(times * (OBJECT + HEADER + WORD * value.length));
      this.#addList(value.length, (place): unknown => value[place], times, samples);
    } else if (value instanceof Items) {
      this.#take(times * value.length * value.bytesEach);
      if (value.at) this.#addList(value.length, value.at, times, samples);
    } else if (value instanceof Map || value instanceof Set) {
      this.#take(times * (TABLE + ENTRY * value.size));
      // Their keys and members are nearly always held elsewhere too.
      const items = value.values();
      if (value instanceof Map) this.#addList(value.size, (): unknown => items.next().value, times, samples);
    } else if (isHolding(value)) {
      this.add(value.held(), times, samples);
    } else {
      const fields = Object.values(value);
      this.#take(times * (OBJECT + WORD * fields.length));
      for (const field of fields) this.add(field, times, samples);
    }
  }

  #addList(length: number, at: (place: number) => unknown, times: number, samples: number): void {
    const count = Math.min(length, this.visits > MOST_VISITS ? 1 : length <= FEW ? FEW : samples);
    const stretch = length / count;
    const each = length <= FEW ? samples : Math.max(2, Math.ceil(samples / count));
    // One from each stretch, at a place that follows no pattern in the data.
    for (let i = 0; i < count; i++) {
      const place = count === length ? i : Math.floor((i + (((i + 1) * GOLDEN) % 1)) * stretch);
      this.add(at(place), times * stretch, each);
    }
  }
}

/** Looks at about so many items of each part. Text that `isShared` is somebody else's. */
export function weigh(parts: readonly unknown[], samples: number, isShared: Scale['isShared']): Weight {
  const scale = new Scale(isShared);
  for (const part of parts) scale.add(part, 1, samples);
  return scale;
}
