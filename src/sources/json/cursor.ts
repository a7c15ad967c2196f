// Walks through the bytes of JSON that may be cut anywhere, and keeps track of the line, the column and strings.

import { CR, LF, PendingBytes, QUOTE } from '../pending-bytes.js';

export const [COMMA, OPEN_ARRAY, CLOSE_ARRAY, OPEN_OBJECT, CLOSE_OBJECT] = Buffer.from(',[]{}');
const [SPACE, TAB, BACKSLASH] = Buffer.from(' \t\\');

export function isSpace(byte: number): boolean {
  return byte === SPACE || byte === LF || byte === CR || byte === TAB;
}

/** Where a value begins. `from` is its place among the pending bytes. */
export interface Start {
  from: number;
  readonly line: number;
  readonly column: number;
}

export class JsonCursor {
  readonly pending: PendingBytes;
  /** The byte that is being visited, or else the next. */
  at = 0;
  line = 1;
  column = 1;
  inString = false;
  isAfterReturn = false;
  #escaped = false;

  constructor(name: string) {
    this.pending = new PendingBytes(name);
  }

  get here(): Start {
    return { from: this.at, line: this.line, column: this.column };
  }

  /** The character that is being visited, in quotes. */
  get quoted(): string {
    return JSON.stringify(this.pending.bytes.toString('utf8', this.at, this.at + 4)[0]);
  }

  walk(bytes: Buffer, visit: (byte: number) => void): void {
    const { pending } = this;
    pending.append(bytes);
    if (pending.undecided) return;
    for (; this.at < pending.length; this.at++) {
      const byte = pending.bytes[this.at];
      visit(byte);
      if (byte === LF || byte === CR) {
        if (byte === CR || !this.isAfterReturn) this.line++;
        this.column = 1;
      } else if (byte >> 6 !== 0b10) {
        this.column++;
      }
      this.isAfterReturn = byte === CR;
    }
  }

  /** Whether this byte is part of a string, its quotes included. It must be asked of each byte of a value. */
  takesAsString(byte: number): boolean {
    if (!this.inString) return (this.inString = byte === QUOTE);
    this.inString = this.#escaped || byte !== QUOTE;
    this.#escaped = !this.#escaped && byte === BACKSLASH;
    return true;
  }

  /** Lets go of the bytes before the value that is still open, and moves it and the one within it to match. */
  release(open: Start | undefined, inner?: Start): void {
    const done = open?.from ?? this.at;
    this.pending.consume(done);
    this.at -= done;
    if (open) open.from = 0;
    if (inner) inner.from -= done;
  }
}
