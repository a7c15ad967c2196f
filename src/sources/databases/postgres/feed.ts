// The replication connection while it streams: messages come at the reader's pace, and positions are confirmed back.

import type { Duplex } from 'node:stream';
import { OntideError } from '../../../values/errors.js';
import type { Address } from '../../address.js';
import { Unreachable } from '../driver.js';
import { decodeMessage, encodeStatus } from './pgoutput.js';
import type { Lsn, Message } from './pgoutput.js';
import type { PostgresSession } from './session.js';

const MOST_BYTES = 1 << 20;
const STATUS_MS = 250;
/** Each status asks for a reply. A server that is busy decoding gives one only now and then. */
const LONGEST_SILENCE_MS = 90_000;

interface CopyConnection {
  readonly stream: Duplex;
  sendCopyFromChunk(chunk: Buffer): void;
}

export class Feed {
  readonly #connection: CopyConnection;
  readonly #timer: NodeJS.Timeout;
  #messages: Message[] = [];
  #bytes = 0;
  #confirmed: Lsn;
  #silence = 0;
  #fault: Error | undefined;
  #wake = (): void => undefined;

  /** `command` starts the replication, from the position that is `confirmed`. */
  constructor(session: PostgresSession, address: Address, command: string, confirmed: Lsn) {
    const { connection } = session.client;
    this.#connection = connection as unknown as CopyConnection;
    this.#confirmed = confirmed;
    let isStreaming = false;
    connection.once('replicationStart', () => {
      isStreaming = true;
      this.#report(true);
    });
    connection.on('copyData', ({ chunk }: { chunk: Buffer }) => {
      try {
        // What follows a message that was lost would leave a gap.
        if (!this.#fault) this.#hear(chunk);
      } catch (error) {
        this.#fail(error instanceof OntideError ? new Unreachable(address, error) : (error as Error));
      }
    });
    session.run(command).then(
      () => this.#fail(new Unreachable(address, 'the server has ended the replication')),
      (error: Error) => this.#fail(error),
    );
    this.#timer = setInterval(() => {
      this.#silence = this.#connection.stream.isPaused() ? 0 : this.#silence + STATUS_MS;
      if (this.#silence > LONGEST_SILENCE_MS) this.#fail(new Unreachable(address, 'the server does not answer'));
      else if (isStreaming) this.#report(this.#bytes < MOST_BYTES);
    }, STATUS_MS);
  }

  /** All that have come, once there are any. */
  async take(): Promise<Message[]> {
    while (this.#messages.length === 0) {
      if (this.#fault) throw this.#fault;
      await new Promise<void>((resolve) => (this.#wake = resolve));
    }
    // What the socket has ready is taken together, for fewer and larger chunks.
    await new Promise(setImmediate);
    const messages = this.#messages;
    this.#messages = [];
    this.#bytes = 0;
    this.#connection.stream.resume();
    return messages;
  }

  /** The server hears of it with the next status. */
  confirm(lsn: Lsn): void {
    if (lsn > this.#confirmed) this.#confirmed = lsn;
  }

  stop(): void {
    clearInterval(this.#timer);
  }

  #hear(bytes: Buffer): void {
    const message = decodeMessage(bytes);
    this.#silence = 0;
    if (!message) return;
    if (message.kind === 'keepalive') {
      if (message.wantsReply) this.#report(false);
      // A server that is stopping asks over and over, until all is confirmed.
      if (this.#messages.at(-1)?.kind === 'keepalive') this.#messages.pop();
    }
    this.#messages.push(message);
    this.#bytes += bytes.length;
    if (this.#bytes >= MOST_BYTES) this.#connection.stream.pause();
    this.#wake();
  }

  #report(wantsReply: boolean): void {
    this.#connection.sendCopyFromChunk(encodeStatus(this.#confirmed, wantsReply));
  }

  #fail(error: Error): void {
    this.#fault ??= error;
    this.#wake();
  }
}
