// Writes the messages of one WebSocket. Those of one turn of the event loop leave in one call to the system, and the
// bytes of a large answer go to all its subscribers without a copy, as a fragment of each one's message.

import type { Duplex } from 'node:stream';
import type { WebSocket } from 'ws';
import { joinedIfShort, type MessageParts } from '../../runtime/answers/answer-text.js';

/** Messages are not held back for others once they come to so many bytes. */
const MOST_HELD = 1 << 16;

const LAST = { binary: false, fin: true };
const NOT_LAST = { binary: false, fin: false };

export class SocketWriter {
  readonly #socket: WebSocket;
  readonly #wire: Duplex;
  #isHolding = false;

  /** `wire` is the connection that the socket runs on. */
  constructor(socket: WebSocket, wire: Duplex) {
    this.#socket = socket;
    this.#wire = wire;
  }

  get isOpen(): boolean {
    return this.#socket.readyState === this.#socket.OPEN;
  }

  /** The bytes that have been sent and are still in this process. */
  get backlog(): number {
    return this.isOpen ? this.#socket.bufferedAmount : 0;
  }

  send(message: MessageParts): void {
    if (!this.isOpen) return;
    this.#hold();
    const parts = joinedIfShort(message);
    parts.forEach((part, i) => this.#socket.send(part, i === parts.length - 1 ? LAST : NOT_LAST));
    if (this.#wire.writableLength >= MOST_HELD) this.#flush();
  }

  #hold(): void {
    if (this.#isHolding) return;
    this.#isHolding = true;
    this.#wire.cork();
    process.nextTick(this.#flush);
  }

  readonly #flush = (): void => {
    if (!this.#isHolding) return;
    this.#isHolding = false;
    this.#wire.uncork();
  };
}
