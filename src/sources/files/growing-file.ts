// Reads one file as it grows, under whatever name it comes to have, and can tell where it stands.

import { createHash } from 'node:crypto';
import type { Stats } from 'node:fs';
import type { Diagnostic, OntideError } from '../../values/errors.js';
import type { Chunk, Clock, Mark, StreamDecoder } from '../chunk.js';
import { createStreamDecoder, createTimeDecoder } from '../decode.js';
import type { RowShape } from '../definition.js';
import { CR, LF } from '../pending-bytes.js';
import { readBlocks } from './bytes.js';
import type { StoredFile, Stretch } from './time-order.js';

export type FileEvent =
  { readonly kind: 'chunk'; readonly chunk: Chunk } | { readonly kind: 'warning'; readonly warning: Diagnostic };

/** How far a file has been read, as it is stored. */
export interface FilePlace {
  /** As the stream first had it. */
  readonly file: StoredFile;
  readonly inode: number;
  readonly position: number;
  /** A hash of the bytes before `position`. */
  readonly tail: string;
  readonly mark?: Mark;
  /** The size at which its end also ends a row, until that has been read. */
  readonly settledSize?: number;
  readonly lineTaken: boolean;
  readonly hasGivenRows: boolean;
  readonly fault?: Diagnostic;
}

/** So many of the last bytes read must still be there for the file to count as the same. */
const TAIL_SIZE = 1024;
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

export function warningOf({ message, location, hint }: Diagnostic): FileEvent & { kind: 'warning' } {
  return { kind: 'warning', warning: { message, location, hint } };
}

function hashOf(bytes: Buffer): string {
  return createHash('sha256').update(bytes).digest('base64').slice(0, 16);
}

/** The place of a file that has not been read. If it had long been left alone, its last row is taken to be whole. */
export function startOf(file: StoredFile, { ino, size, mtimeMs }: Stats, maySettle: boolean): FilePlace {
  const settledSize = maySettle && Date.now() - mtimeMs > SETTLED_MS ? size : undefined;
  const tail = hashOf(Buffer.alloc(0));
  return { file, inode: ino, position: 0, tail, settledSize, lineTaken: false, hasGivenRows: false };
}

export class GrowingFile {
  /** Where it is now. */
  path: string;
  readonly #shape: RowShape;
  readonly #clock: Clock;
  #place: FilePlace;
  #decoder: StreamDecoder | undefined;
  #tail = Buffer.alloc(0);
  /** When it was last found to hold what has been read. */
  #seen: Stats | undefined;
  #unfinished: { readonly line: number; readonly since: number; reported: boolean } | undefined;

  constructor(shape: RowShape, place: FilePlace, clock: Clock) {
    this.#shape = shape;
    this.#place = place;
    this.#clock = clock;
    this.path = place.file.bytes.path;
  }

  /** After the last chunk that was given. */
  get place(): FilePlace {
    return this.#place;
  }

  /** Whether that file holds what has been read. If so, reading goes on in it. */
  async adopt(path: string, stats: Stats): Promise<boolean> {
    const { position, tail, file } = this.#place;
    const seen = this.#seen;
    if (stats.size < position) return false;
    if (stats.ino !== seen?.ino || stats.size !== seen.size || stats.mtimeMs !== seen.mtimeMs) {
      const blocks: Buffer[] = [];
      for await (const block of readBlocks(path, file.name, Math.max(0, position - TAIL_SIZE), position)) {
        blocks.push(Buffer.from(block));
      }
      if (hashOf(Buffer.concat(blocks)) !== tail) return false;
      this.#tail = Buffer.concat(blocks);
      this.#place = { ...this.#place, inode: stats.ino };
    }
    this.#seen = stats;
    this.path = path;
    return true;
  }

  /** What `read` has yet to read, for a first pass. */
  async rest(): Promise<Stretch> {
    const { file, position, settledSize, fault } = this.#place;
    const decoder = createTimeDecoder(this.#shape, file, true);
    if (!fault) await this.#bringUp(decoder);
    const from = fault ? Number.MAX_SAFE_INTEGER : position;
    return { path: this.path, name: file.name, from, decoder, ends: !fault && settledSize === this.#seen?.size };
  }

  /** A chunk for each block up to `size`, and perhaps one for the end. Once the text is at fault, nothing more. */
  async *read(size = this.#seen?.size ?? 0): AsyncGenerator<FileEvent> {
    const { file, position, settledSize } = this.#place;
    if (position < size) {
      for await (const block of readBlocks(this.path, file.name, position, size)) {
        if (this.#place.fault) return;
        const bytes = this.#place.lineTaken ? yield* this.#skipRestOfLine(block) : block;
        yield* this.#decode(block, (decoder) => decoder.push(bytes));
      }
    }
    if (settledSize === undefined || this.#place.fault) return;
    this.#place = { ...this.#place, settledSize: undefined };
    if (this.#place.position !== settledSize) return;
    const last = this.#units(this.#tail.subarray(-2)).at(-1) ?? LF;
    this.#place = { ...this.#place, lineTaken: this.#hasLines() && last !== LF && last !== CR };
    yield* this.#decode(Buffer.alloc(0), (decoder) => decoder.end());
  }

  /** Nothing more is read of it until it is written anew. */
  giveUp(fault: OntideError): FileEvent {
    const event = warningOf(fault);
    this.#place = { ...this.#place, fault: event.warning };
    return event;
  }

  *reportUnfinished(): Generator<FileEvent> {
    const line = this.#place.fault ? undefined : this.#decoder?.unfinishedLine;
    if (line !== this.#unfinished?.line) {
      this.#unfinished = line === undefined ? undefined : { line, since: performance.now(), reported: false };
    }
    const unfinished = this.#unfinished;
    if (!unfinished || unfinished.reported || performance.now() - unfinished.since < UNFINISHED_MS) return;
    unfinished.reported = true;
    const location = { file: this.#place.file.name, line: unfinished.line, column: 1 };
    yield warningOf({ ...(this.#shape.rdf ? UNFINISHED_EVENT : UNFINISHED_ROW), location });
  }

  async *#decode(block: Buffer, step: (decoder: StreamDecoder) => Chunk | Promise<Chunk>): AsyncGenerator<FileEvent> {
    this.#decoder ??= await this.#bringUp(createStreamDecoder(this.#shape, this.#place.file, true, this.#clock));
    // It counts as read even if it is at fault, so that its being written anew is noticed.
    this.#tail = Buffer.concat([this.#tail, block.subarray(-TAIL_SIZE)]).subarray(-TAIL_SIZE);
    this.#place = { ...this.#place, position: this.#place.position + block.length, tail: hashOf(this.#tail) };
    const chunk = await step(this.#decoder);
    const hasGivenRows = this.#place.hasGivenRows || chunk.rows.size > 0;
    this.#place = { ...this.#place, mark: this.#decoder.mark, hasGivenRows };
    const warning = chunk.fault && this.giveUp(chunk.fault);
    yield { kind: 'chunk', chunk };
    if (warning) yield warning;
  }

  /** Brings a new decoder to where the last one stood. What it gives on the way was given then. */
  async #bringUp(decoder: StreamDecoder): Promise<StreamDecoder> {
    const { file, position, mark, lineTaken } = this.#place;
    if (mark) decoder.resume(mark);
    const from = mark ? position - mark.held : 0;
    if (from === position) return decoder;
    for await (const block of readBlocks(this.path, file.name, from, position)) await decoder.push(block);
    if (lineTaken) await decoder.end();
    return decoder;
  }

  #hasLines(): boolean {
    const { format } = this.#place.file;
    return this.#shape.rdf ? format === 'trig' || format === 'nquads' : format !== 'json';
  }

  /** Bytes, or their pairs in UTF-16. */
  #units(bytes: Buffer): Uint8Array | Uint16Array {
    const encoding = this.#place.mark?.text?.encoding;
    if (!encoding?.startsWith('utf-16')) return bytes;
    const unitAt = (i: number): number => (encoding === 'utf-16le' ? bytes.readUInt16LE(i) : bytes.readUInt16BE(i));
    return Uint16Array.from({ length: bytes.length >> 1 }, (_, i) => unitAt(2 * i));
  }

  *#skipRestOfLine(block: Buffer): Generator<FileEvent, Buffer> {
    const units = this.#units(block);
    if (units[0] !== LF && units[0] !== CR) {
      const { name } = this.#place.file;
      yield warningOf({
        message: `the last line of ${name} grew after it was read as a row, and the rest of it is skipped`,
      });
    }
    const end = units.findIndex((unit, i) => unit === LF || (unit === CR && units[i + 1] !== LF));
    this.#place = { ...this.#place, lineTaken: end < 0 };
    return block.subarray(end < 0 ? block.length : (end + 1) * units.BYTES_PER_ELEMENT);
  }
}
