// Turns the bytes of a text into UTF-8, wherever they are cut.
//
// A byte order mark tells the encoding. Without one, and unless it is declared, a zero among the first two bytes means
// UTF-16, and the first run of bytes beyond ASCII decides between UTF-8 and Windows-1252.

import { isAscii, isUtf8 } from 'node:buffer';
import { TextDecoder } from 'node:util';
import { locate, OntideError } from '../values/errors.js';
import type { Diagnostic, SourceText } from '../values/errors.js';
import type { Encoding } from './dialect.js';
import { warningAbout, type Note } from './notes.js';

const NO_BYTES: Buffer = Buffer.alloc(0);
const BEYOND_ASCII = /[\x80-\xff]+/g;
/** Western text has no more such bytes in a row. Cyrillic or Chinese must not pass for it. */
const LONGEST_WESTERN_RUN = 3;
/** A longer run is not waited for. */
const LONGEST_RUN = 4096;

let western: TextDecoder | undefined;

/** Without `stream`, some versions of Node read Windows-1252 as Latin-1, which has no €. */
function fromWestern(bytes: Buffer): string {
  return (western ??= new TextDecoder('windows-1252')).decode(bytes, { stream: true });
}

/** A file that two programs have written to may have both. */
function fromEither(run: string): string {
  const bytes = Buffer.from(run, 'latin1');
  return (bytes[0] <= 0xc5 || bytes.length > 2) && isUtf8(bytes) ? bytes.toString() : fromWestern(bytes);
}

function encodingAtStart(start: Buffer, declared: Encoding | undefined): Encoding | undefined {
  const mark = start.toString('hex', 0, 3);
  if (mark === 'efbbbf') return 'utf-8';
  if (/^(fffe|feff)/.test(mark)) return start[0] === 0xff ? 'utf-16le' : 'utf-16be';
  if (declared || start.length < 2 || (start[0] === 0) === (start[1] === 0)) return declared;
  return start[1] === 0 ? 'utf-16le' : 'utf-16be';
}

export class Transcoder {
  /** Undefined while there has been only ASCII. */
  encoding: Encoding | undefined;
  isAtStart = true;
  readonly #declared: Encoding | undefined;
  /** Bytes whose meaning depends on those that follow. */
  #rest = NO_BYTES;

  constructor(declared?: Encoding) {
    this.#declared = declared;
  }

  /** How many of the bytes that were pushed have given nothing yet. */
  get held(): number {
    return this.#rest.length;
  }

  get changesBytes(): boolean {
    return this.encoding !== undefined && this.encoding !== 'utf-8';
  }

  get note(): Note | undefined {
    const { encoding } = this;
    if (encoding === undefined || encoding === (this.#declared ?? 'utf-8')) return undefined;
    return { kind: 'encoding', what: `the encoding ${encoding}`, setting: `encoding: ${encoding}` };
  }

  push(bytes: Buffer): Buffer {
    return this.#convert(bytes, false);
  }

  /** More may follow even so. */
  end(bytes = NO_BYTES): Buffer {
    return this.#convert(bytes, true);
  }

  #convert(bytes: Buffer, isLast: boolean): Buffer {
    const all = this.#rest.length > 0 ? Buffer.concat([this.#rest, bytes]) : bytes;
    if (this.isAtStart) {
      if (all.length === 0 || (!isLast && all.length < (all[0] === 0xef ? 3 : 2))) return this.#holdFrom(all, 0);
      this.encoding = encodingAtStart(all, this.#declared);
      this.isAtStart = false;
    }
    const { encoding } = this;
    if (encoding === 'utf-16le' || encoding === 'utf-16be') {
      let end = all.length - (all.length % 2);
      if ((all[end - (encoding === 'utf-16le' ? 1 : 2)] & 0xfc) === 0xd8) end -= 2;
      const whole = this.#holdFrom(all, isLast ? all.length : end);
      return Buffer.from(new TextDecoder(encoding, { ignoreBOM: true }).decode(whole));
    }
    if (encoding === 'utf-8' || isAscii(all)) return this.#holdFrom(all, all.length);
    if (this.#declared) return Buffer.from(fromWestern(this.#holdFrom(all, all.length)));
    let end = all.length;
    while (!isLast && end > 0 && all[end - 1] >= 0x80) end--;
    return this.#fromUndeclared(this.#holdFrom(all, all.length - end > LONGEST_RUN ? all.length : end));
  }

  #fromUndeclared(bytes: Buffer): Buffer {
    const text = bytes.toString('latin1');
    if (this.encoding === undefined) {
      const run = new RegExp(BEYOND_ASCII).exec(text)?.[0];
      if (run === undefined) return bytes;
      const isWestern = run.length <= LONGEST_WESTERN_RUN && !isUtf8(Buffer.from(run, 'latin1'));
      this.encoding = isWestern ? 'windows-1252' : 'utf-8';
    }
    return this.encoding === 'utf-8' ? bytes : Buffer.from(text.replace(BEYOND_ASCII, fromEither));
  }

  /** Gives the bytes before that place. */
  #holdFrom(all: Buffer, end: number): Buffer {
    this.#rest = end < all.length ? Buffer.from(all.subarray(end)) : NO_BYTES;
    return end < all.length ? all.subarray(0, end) : all;
  }
}

export interface DecodedText extends SourceText {
  /** Only for an encoding that is a guess. */
  readonly note?: Note;
}

/** A text that is all at hand, without its byte order mark. */
export function decodeDocument(name: string, written: Buffer, declared?: Encoding): DecodedText {
  const transcoder = new Transcoder(declared);
  const bytes = transcoder.end(written);
  const source = { name, text: bytes.toString().replace(/^\uFEFF/, '') };
  if (isUtf8(bytes)) return transcoder.encoding === 'windows-1252' ? { ...source, note: transcoder.note } : source;
  const place = locate(source, source.text.indexOf('\uFFFD'));
  throw new OntideError('syntax', 'this is not UTF-8', place, 'Save the text as UTF-8.');
}

export function encodingWarnings(texts: readonly Pick<DecodedText, 'name' | 'note'>[]): Diagnostic[] {
  return texts.flatMap(({ name, note }) => warningAbout(name, note && [note]) ?? []);
}
