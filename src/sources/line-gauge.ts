// Holds the lines of an input to `limits.line`. It looks only at the ends of a block, unless that is longer than the limit.

import { limitOf, tooLarge, type Limited } from '../values/limits.js';
import type { Format } from './definition.js';
import { CR, LF } from './pending-bytes.js';

interface Gauged extends Limited {
  readonly name: string;
  readonly format: Format;
}

/** The place after the last line end, or 0. */
function afterLastLine(bytes: Buffer): number {
  const from = bytes.lastIndexOf(LF) + 1;
  return from + bytes.subarray(from).lastIndexOf(CR) + 1;
}

function linesIn(bytes: Buffer): number {
  let lines = 0;
  for (let at = 0; at < bytes.length; at++) if (bytes[at] === LF || (bytes[at] === CR && bytes[at + 1] !== LF)) lines++;
  return lines;
}

export class LineGauge {
  readonly #input: Gauged;
  readonly #longest: number;
  /** The bytes of the line that is not complete. */
  #held = 0;
  #seen = 0;

  constructor(input: Gauged) {
    this.#input = input;
    // A JSON array is often one line, and is read a member at a time.
    this.#longest = input.format === 'json' || input.format === 'jsonld' ? Infinity : limitOf(input, 'line');
  }

  /** Gives the bytes back. `lineNow` tells the line that they go on with. */
  pass(bytes: Buffer, lineNow = (): number | undefined => (this.#seen === 0 ? 1 : undefined)): Buffer {
    if (this.#longest === Infinity) return bytes;
    for (let start = -this.#held; bytes.length - start > this.#longest;) {
      const from = Math.max(0, start);
      const length = afterLastLine(bytes.subarray(from, start + this.#longest + 1));
      if (length === 0) this.#refuse(bytes.subarray(0, from), this.#seen + start, lineNow());
      start = from + length;
    }
    const end = afterLastLine(bytes);
    this.#held = end > 0 ? bytes.length - end : this.#held + bytes.length;
    this.#seen += bytes.length;
    return bytes;
  }

  #refuse(before: Buffer, offset: number, line: number | undefined): never {
    const { name: file } = this.#input;
    if (line === undefined) throw tooLarge(this.#input, 'line', `the line from byte ${offset} of ${file}`);
    throw tooLarge(this.#input, 'line', 'this line', { file, line: line + linesIn(before), column: 1 });
  }
}
