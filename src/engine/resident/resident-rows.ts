// Gives the rows of a table that stays in a database at the first instant, a batch at a time, for good.

import type { Batch } from '../../values/batch.js';
import type { Awaiting } from '../awaiting.js';
import { Errand } from '../awaiting.js';
import type { Operator, Sink } from '../operator.js';
import { added } from '../operator.js';

export class ResidentRows implements Operator, Awaiting {
  isBlocked = false;
  readonly #read: () => AsyncIterable<Batch>;
  readonly #sink: Sink;
  readonly #errand = new Errand();
  #batches: AsyncIterator<Batch> | undefined;
  #arrived: IteratorResult<Batch> | undefined;

  constructor(read: () => AsyncIterable<Batch>, sink: Sink) {
    this.#read = read;
    this.#sink = sink;
  }

  get ready(): Promise<void> | undefined {
    return this.#errand.ready;
  }

  open(): void {
    if (this.#batches) return;
    this.#batches = this.#read()[Symbol.asyncIterator]();
    this.isBlocked = true;
    this.resume();
  }

  resume(): void {
    const batches = this.#batches;
    if (!batches || !this.isBlocked || this.#errand.isUnderWay()) return;
    const arrived = this.#arrived;
    this.isBlocked = !arrived?.done;
    if (arrived?.done) return;
    this.#errand.start(async () => void (this.#arrived = await batches.next()));
    if (arrived && arrived.value.size > 0) this.#sink(added(arrived.value));
  }
}
