// First in, first out, in constant time at any length.

import { Items } from './weight.js';

/** With fewer places than this, an empty queue keeps its array. Many hold one item at a time, millions of times. */
const FEW = 32;

export class Queue<T> {
  #items: (T | undefined)[] = [];
  #head = 0;
  #end = 0;

  get length(): number {
    return this.#end - this.#head;
  }

  get first(): T | undefined {
    return this.#end === this.#head ? undefined : this.#items[this.#head];
  }

  get last(): T | undefined {
    return this.#end === this.#head ? undefined : this.#items[this.#end - 1];
  }

  /** Counted from the first, and below the length. */
  at(place: number): T {
    return this.#items[this.#head + place] as T;
  }

  push(item: T): void {
    this.#items[this.#end++] = item;
  }

  pop(): void {
    this.#items[--this.#end] = undefined;
  }

  shift(): void {
    this.#items[this.#head++] = undefined;
    if (this.#head < FEW ? this.#head < this.#end : this.#head * 2 < this.#end) return;
    if (this.#head >= FEW) this.#items = this.#items.slice(this.#head, this.#end);
    this.#end -= this.#head;
    this.#head = 0;
  }

  toArray(): T[] {
    return this.#items.slice(this.#head, this.#end) as T[];
  }

  held(): unknown {
    return [new Items(this.length, 16, (place) => this.at(place))];
  }
}
