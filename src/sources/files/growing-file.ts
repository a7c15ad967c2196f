// Follows one file as it grows, and notices when it is truncated, rewritten or replaced.

import type { Stats } from 'node:fs';
import { stat } from 'node:fs/promises';
import { OntideError } from '../../values/errors.js';
import type { Diagnostic } from '../../values/errors.js';
import type { Chunk, Clock, StreamDecoder } from '../chunk.js';
import { createStreamDecoder } from '../decode.js';
import type { RowShape } from '../definition.js';
import { asReadError, readBlocks } from './bytes.js';
import { CR, LF } from '../pending-bytes.js';
import type { StoredFile } from './time-order.js';

export type FileEvent =
  { readonly kind: 'chunk'; readonly chunk: Chunk } | { readonly kind: 'warning'; readonly warning: Diagnostic };

/** So many of the last bytes read must still be there for the file to count as the same. */
const TAIL_SIZE = 256;
const SETTLED_MS = 60_000;
/** A row that stays unfinished for this long is reported. */
const UNFINISHED_MS = 2000;
const UNFINISHED_ROW = {
  message: 'this row is not complete, and is held back with all that follows it',
  hint: 'A row is read once its quotes are closed and its line has ended.',
};
const UNFINISHED_EVENT = {
  message: 'this event is not complete, and is held back',
  hint: 'An event is read once its graph and its last line have ended, and its time has come.',
};

export function warningOf({ message, location, hint }: OntideError): FileEvent {
  return { kind: 'warning', warning: { message, location, hint } };
}

export class GrowingFile {
  readonly #shape: RowShape;
  readonly #file: StoredFile;
  readonly #clock: Clock;
  #decoder: StreamDecoder;
  #position = 0;
  #tail = Buffer.alloc(0);
  #seen: Stats | undefined;
  #settled: boolean | undefined;
  /** Whether the last line was taken as complete without its line end. */
  #lineTaken = false;
  #unfinished: { readonly line: number; readonly since: number; reported: boolean } | undefined;
  /** The fault that was reported last, while it lasts. */
  #fault: string | undefined;
  /** Whether the text is at fault, so that nothing more can be read until the file is written anew. */
  #broken = false;

  constructor(shape: RowShape, file: StoredFile, clock: Clock) {
    this.#shape = shape;
    this.#file = file;
    this.#clock = clock;
    this.#decoder = createStreamDecoder(shape, file, true, clock);
  }

  /** Whether the file had long been left alone when this was first asked. Its last row is then taken to be whole. */
  async isSettled(): Promise<boolean> {
    this.#seen ??= await this.#stat();
    return (this.#settled ??= Date.now() - this.#seen.mtimeMs > SETTLED_MS);
  }

  /** A chunk for each block up to `size`, and perhaps one for the end. */
  async *catchUp(size = Infinity): AsyncGenerator<Chunk> {
    const settled = await this.isSettled();
    for await (const block of this.#readBlocks(size)) {
      const chunk = await this.#decoder.push(block);
      this.#broken = chunk.fault !== undefined;
      yield chunk;
      if (this.#broken) return;
    }
    if (!settled || this.#position !== this.#seen?.size) return;
    const lastByte = this.#tail.at(-1) ?? LF;
    this.#lineTaken = this.#hasLines() && lastByte !== LF && lastByte !== CR;
    const last = await this.#decoder.end();
    this.#broken = last.fault !== undefined;
    yield last;
  }

  /** What has happened since the last call. Faults come as warnings, since the file may yet be mended. */
  async *poll(): AsyncGenerator<FileEvent> {
    try {
      yield* this.#readChanges();
      this.#fault = undefined;
      yield* this.#reportUnfinished();
    } catch (error) {
      if (!(error instanceof OntideError)) throw error;
      this.#broken ||= error.code !== 'io';
      if (this.#fault !== error.message) yield warningOf(error);
      this.#fault = error.message;
    }
  }

  async *#readChanges(): AsyncGenerator<FileEvent> {
    const now = await this.#stat();
    const sameFile = now.ino === this.#seen?.ino;
    if (sameFile && now.size === this.#position && now.mtimeMs === this.#seen?.mtimeMs) return;
    if (!sameFile || !(await this.#tailIsThere())) {
      const change = !sameFile ? 'replaced' : now.size < this.#position ? 'truncated' : 'rewritten';
      yield { kind: 'warning', warning: { message: `${this.#file.name} was ${change}, and is read from its start` } };
      this.#restart();
    }
    this.#seen = now;
    for await (const block of this.#readBlocks(Infinity)) {
      if (this.#broken) continue;
      const bytes = this.#lineTaken ? yield* this.#skipRestOfLine(block) : block;
      const chunk = await this.#decoder.push(bytes);
      yield { kind: 'chunk', chunk };
      if (chunk.fault) throw chunk.fault;
    }
  }

  #hasLines(): boolean {
    const { format } = this.#file;
    return this.#shape.rdf ? format === 'trig' || format === 'nquads' : format !== 'json';
  }

  *#skipRestOfLine(block: Buffer): Generator<FileEvent, Buffer> {
    if (block[0] !== LF && block[0] !== CR) {
      const message = `the last line of ${this.#file.name} grew after it was read as a row, and the rest of it is skipped`;
      yield { kind: 'warning', warning: { message } };
    }
    const end = block.indexOf(LF);
    this.#lineTaken = end < 0;
    return block.subarray(end < 0 ? block.length : end + 1);
  }

  *#reportUnfinished(): Generator<FileEvent> {
    const line = this.#broken ? undefined : this.#decoder.unfinishedLine;
    if (line !== this.#unfinished?.line) {
      this.#unfinished = line === undefined ? undefined : { line, since: performance.now(), reported: false };
    }
    const unfinished = this.#unfinished;
    if (!unfinished || unfinished.reported || performance.now() - unfinished.since < UNFINISHED_MS) return;
    unfinished.reported = true;
    const location = { file: this.#file.name, line: unfinished.line, column: 1 };
    yield { kind: 'warning', warning: { ...(this.#shape.rdf ? UNFINISHED_EVENT : UNFINISHED_ROW), location } };
  }

  async *#readBlocks(to: number): AsyncGenerator<Buffer> {
    for await (const block of readBlocks(this.#file.bytes.path, this.#file.name, this.#position, to)) {
      this.#position += block.length;
      this.#tail = Buffer.concat([this.#tail, block.subarray(-TAIL_SIZE)]).subarray(-TAIL_SIZE);
      yield block;
    }
  }

  async #tailIsThere(): Promise<boolean> {
    const from = this.#position - this.#tail.length;
    for await (const block of readBlocks(this.#file.bytes.path, this.#file.name, from, this.#position)) {
      return block.equals(this.#tail);
    }
    return this.#tail.length === 0;
  }

  #restart(): void {
    this.#decoder = createStreamDecoder(this.#shape, this.#file, true, this.#clock);
    this.#position = 0;
    this.#tail = Buffer.alloc(0);
    this.#lineTaken = this.#broken = false;
    this.#unfinished = undefined;
  }

  async #stat(): Promise<Stats> {
    try {
      return await stat(this.#file.bytes.path);
    } catch (error) {
      throw asReadError(error, this.#file.name);
    }
  }
}
