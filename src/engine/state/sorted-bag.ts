// A bag kept in order, in short runs so that adding or removing an item moves few others.

const LONGEST_RUN = 512;

export class SortedBag<T> {
  size = 0;
  readonly #compare: (a: T, b: T) => number;
  /** None is empty. */
  readonly #runs: T[][] = [];

  /** `compare` gives 0 only for items that can stand for each other. */
  constructor(compare: (a: T, b: T) => number) {
    this.#compare = compare;
  }

  add(item: T): void {
    if (this.size++ === 0) {
      this.#runs.push([item]);
      return;
    }
    const index = this.#runOf(item);
    const run = this.#runs[index];
    run.splice(this.#placeIn(run, item), 0, item);
    if (run.length > LONGEST_RUN) this.#runs.splice(index + 1, 0, run.splice(LONGEST_RUN / 2));
  }

  /** The item must be there. */
  remove(item: T): void {
    const index = this.#runOf(item);
    const run = this.#runs[index];
    if (run.length === 1) this.#runs.splice(index, 1);
    else run.splice(this.#placeIn(run, item), 1);
    this.size--;
  }

  get first(): T {
    return this.#runs[0][0];
  }

  get last(): T {
    const run = this.#runs[this.#runs.length - 1];
    return run[run.length - 1];
  }

  /** Ranks count from 0, and this one must be below the size. */
  at(rank: number): T {
    let index = 0;
    let place = rank;
    while (place >= this.#runs[index].length) place -= this.#runs[index++].length;
    return this.#runs[index][place];
  }

  /** The two that the item would come between, if it were added. */
  around(item: T): { readonly before: T | undefined; readonly after: T | undefined } {
    if (this.size === 0) return { before: undefined, after: undefined };
    const index = this.#runOf(item);
    const run = this.#runs[index];
    const place = this.#placeIn(run, item);
    const before = place > 0 ? run[place - 1] : index > 0 ? this.#runs[index - 1].at(-1) : undefined;
    return { before, after: run.at(place) };
  }

  /** The items whose rank is in `from..to`. */
  slice(from = 0, to = this.size): T[] {
    const items: T[] = [];
    let rank = 0;
    for (const run of this.#runs) {
      if (rank >= to) break;
      if (rank + run.length > from) items.push(...run.slice(Math.max(0, from - rank), to - rank));
      rank += run.length;
    }
    return items;
  }

  held(): unknown {
    return this.#runs;
  }

  /** The first run that ends at or after the item, or else the last. */
  #runOf(item: T): number {
    let low = 0;
    let high = this.#runs.length - 1;
    while (low < high) {
      const middle = (low + high) >>> 1;
      const run = this.#runs[middle];
      if (this.#compare(run[run.length - 1], item) < 0) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  #placeIn(run: readonly T[], item: T): number {
    let low = 0;
    let high = run.length;
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (this.#compare(run[middle], item) < 0) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}
