// Cuts an input of any size into bodies that a server reads as it would read the whole. It comes as UTF-8.

import { CR, LF } from '../../sources/pending-bytes.js';

export interface Part {
  /** Its media type. */
  readonly type: string;
  readonly body: Buffer<ArrayBuffer>;
  /** The line of the input on which its first row may begin. */
  readonly firstLine: number;
  /** The line of the input that a line of the body is. */
  lineOf(line: number): number;
}

/** `push` and `end` throw at a fault after which nothing can be read. What came before it can still be taken. */
export interface Cutter {
  /** It keeps no hold on the bytes. */
  push(bytes: Buffer): void | Promise<void>;
  end(): void | Promise<void>;
  /** The whole rows so far, if there are any. When it `must`, it gives up on those that wait for a later line. */
  take(must: boolean): Part | undefined;
}

export function countLines(bytes: Buffer): number {
  let lines = 0;
  for (let at = -1; (at = bytes.indexOf(LF, at + 1)) >= 0;) lines++;
  for (let at = -1; (at = bytes.indexOf(CR, at + 1)) >= 0;) if (bytes[at + 1] !== LF) lines++;
  return lines;
}

/** The bytes that have been read and are in no part yet. */
export class Uncut {
  length = 0;
  /** On which they begin. */
  line = 1;
  readonly #type: string;
  #blocks: Buffer[] = [];

  constructor(type: string) {
    this.#type = type;
  }

  add(bytes: Buffer): void {
    this.#blocks.push(Buffer.from(bytes));
    this.length += bytes.length;
  }

  /** The first so many, after which the line `nextLine` begins. The `opening` goes before them. */
  cut(count: number, nextLine: number, opening: Buffer = Buffer.alloc(0), openingLines = 0): Part | undefined {
    if (count === 0) return undefined;
    const all = Buffer.concat([opening, ...this.#blocks]);
    const firstLine = this.line;
    this.#blocks = [all.subarray(opening.length + count)];
    this.length -= count;
    this.line = nextLine;
    return {
      type: this.#type,
      body: all.subarray(0, opening.length + count),
      firstLine,
      lineOf: (line) => (line <= openingLines ? line : line - openingLines - 1 + firstLine),
    };
  }
}

/** Rows that have been parsed, written anew with one on each line. */
export class Respelled {
  readonly #type: string;
  readonly #texts: string[] = [];
  readonly #lines: number[] = [];

  constructor(type: string) {
    this.#type = type;
  }

  get size(): number {
    return this.#texts.length;
  }

  add(text: string, line: number): void {
    this.#texts.push(text);
    this.#lines.push(line);
  }

  cut(count: number): Part | undefined {
    if (count === 0) return undefined;
    const lines = this.#lines.splice(0, count);
    const body = Buffer.from(`${this.#texts.splice(0, count).join('\n')}\n`);
    return { type: this.#type, body, firstLine: lines[0], lineOf: (line) => lines[Math.min(line, count) - 1] };
  }
}
