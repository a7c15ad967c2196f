// Standard input and FIFOs. They are opened on first use, and keep the process alive only while it waits for them.

import { constants, openSync } from 'node:fs';
import { Socket } from 'node:net';
import type { Readable } from 'node:stream';
import type { Pipe } from '../definition.js';
import { asReadError } from './bytes.js';

const EVENTS = ['readable', 'end', 'close', 'error'];

/** Standard input that is redirected from a file has neither method. */
type PipeStream = Readable & Partial<Pick<Socket, 'ref' | 'unref'>>;

class StreamPipe implements Pipe {
  readonly kind = 'pipe';
  readonly #name: string;
  readonly #open: () => PipeStream;
  readonly #peeked: Buffer[] = [];
  #stream: PipeStream | undefined;
  #wake: (() => void) | undefined;

  constructor(name: string, open: () => PipeStream) {
    this.#name = name;
    this.#open = open;
  }

  async *peek(signal?: AbortSignal): AsyncGenerator<Buffer> {
    yield* [...this.#peeked];
    for (let bytes; (bytes = await this.#next(signal));) {
      this.#peeked.push(bytes);
      yield bytes;
    }
  }

  async *read(signal?: AbortSignal): AsyncGenerator<Buffer> {
    for (let bytes; (bytes = this.#peeked.shift() ?? (await this.#next(signal)));) yield bytes;
  }

  /** Undefined at the end, and after the signal. */
  async #next(signal: AbortSignal | undefined): Promise<Buffer | undefined> {
    try {
      const stream = (this.#stream ??= this.#start());
      while (!signal?.aborted) {
        if (stream.errored) throw stream.errored;
        const bytes = stream.read() as Buffer | null;
        if (bytes) return bytes;
        if (stream.readableEnded || stream.destroyed) break;
        await this.#change(stream, signal);
      }
      return undefined;
    } catch (error) {
      throw asReadError(error, this.#name);
    }
  }

  #start(): PipeStream {
    const stream = this.#open();
    for (const event of EVENTS) stream.on(event, () => this.#wake?.());
    return stream;
  }

  async #change(stream: PipeStream, signal: AbortSignal | undefined): Promise<void> {
    const wake = (): void => this.#wake?.();
    signal?.addEventListener('abort', wake);
    stream.ref?.();
    await new Promise<void>((resolve) => (this.#wake = resolve));
    if (!stream.destroyed) stream.unref?.();
    signal?.removeEventListener('abort', wake);
  }
}

export function standardInput(name: string): Pipe {
  return new StreamPipe(name, () => process.stdin);
}

/** A blocking open would hold a thread, and with it the process, until a writer came. */
export function fifo(path: string, name: string): Pipe {
  const flags = constants.O_RDONLY | constants.O_NONBLOCK;
  return new StreamPipe(name, () => new Socket({ fd: openSync(path, flags), writable: false }));
}
