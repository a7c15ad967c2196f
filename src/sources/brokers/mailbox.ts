// Holds the messages that a client has received until the connector takes them, all at once. It is bounded, as long as
// the client waits when it is told to.

import { setImmediate as nextTurn } from 'node:timers/promises';
import { unless } from '../../waiting/pause.js';

const MOST = { messages: 5000, bytes: 8 * 2 ** 20 };

export class Mailbox<Item> {
  #items: Item[] = [];
  #bytes = 0;
  #hasNews = false;
  #fault: Error | undefined;
  #onNews: (() => void) | undefined;
  #onRoom: (() => void) | undefined;

  /** `goOn` is called once there is room for another. */
  put(item: Item, bytes: number, goOn: () => void): void {
    this.#items.push(item);
    this.#bytes += bytes;
    this.wake();
    if (this.#items.length < MOST.messages && this.#bytes < MOST.bytes) goOn();
    else this.#onRoom = goOn;
  }

  /** Lets the next `take` give what there is, even if that is nothing. */
  wake(): void {
    this.#hasNews = true;
    this.#onNews?.();
  }

  /** The first is thrown, once the messages before it have been taken. */
  fail(fault: unknown): void {
    this.#fault ??= fault instanceof Error ? fault : new Error(String(fault));
    this.wake();
  }

  async take(signal: AbortSignal): Promise<Item[]> {
    if (!this.#hasNews && !this.#fault) {
      await unless(signal, new Promise<void>((resolve) => (this.#onNews = resolve)));
    }
    // Those that came with the first are still being parsed.
    await nextTurn();
    const [items, goOn] = [this.#items, this.#onRoom];
    if (items.length === 0 && this.#fault) throw this.#fault;
    this.#items = [];
    this.#bytes = 0;
    this.#hasNews = false;
    this.#onRoom = undefined;
    goOn?.();
    return items;
  }
}
