// For each group, a bag of items in order: the state of an aggregate that must keep all that may be retracted.

import { SortedBag } from '../state/sorted-bag.js';

export class Bags<Item> {
  readonly #compare: (a: Item, b: Item) => number;
  readonly #bags: (SortedBag<Item> | undefined)[] = [];

  constructor(compare: (a: Item, b: Item) => number) {
    this.#compare = compare;
  }

  reserve(limit: number): void {
    while (this.#bags.length < limit) this.#bags.push(undefined);
  }

  of(group: number): SortedBag<Item> {
    return (this.#bags[group] ??= new SortedBag(this.#compare));
  }

  /** Undefined if it is empty. */
  filled(group: number): SortedBag<Item> | undefined {
    const bag = this.#bags[group];
    return bag && bag.size > 0 ? bag : undefined;
  }

  change(group: number, item: Item, sign: number): void {
    if (sign > 0) this.of(group).add(item);
    else this.of(group).remove(item);
  }

  save(): Item[][] {
    return this.#bags.map((bag) => bag?.slice() ?? []);
  }

  restore(state: readonly (readonly Item[])[]): void {
    this.reserve(state.length);
    state.forEach((items, group) => items.forEach((item) => this.of(group).add(item)));
  }

  held(): unknown {
    return this.#bags;
  }
}
