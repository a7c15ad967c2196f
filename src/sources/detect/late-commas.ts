// Finds the first number with a comma in an input whose start has shown no decimal mark, such as a meter's that passes
// 999. To search the bytes costs far less than to weigh every cell.

import type { Scan } from '../files/scan.js';

const MOST_BYTES = 64 * 1024 * 1024;
/** No such number is longer, so none is lost between two pieces. */
const OVERLAP = 64;
const QUOTED = /"[^\d"]?\d[\d.\s]{0,20},\d[\d.,]{0,20}\s?"/;
const BARE = /\d,\d/;

export class LateCommas implements Scan {
  /** How many bytes hold that number and what is before it, or 0. */
  reach = 0;
  readonly #areQuoted: boolean;
  #seen = 0;
  #tail: Buffer = Buffer.alloc(0);

  /** JSON has no separator. */
  constructor(separator = ',') {
    this.#areQuoted = separator === ',';
  }

  push(bytes: Buffer): void {
    const [sign, pattern] = this.#areQuoted ? ['"', QUOTED] : [',', BARE];
    if (this.reach === 0 && (bytes.includes(sign) || this.#tail.includes(sign))) {
      const match = pattern.exec(this.#tail.toString('latin1') + bytes.toString('latin1'));
      if (match) this.reach = this.#seen - this.#tail.length + match.index + match[0].length;
    }
    this.#seen += bytes.length;
    this.#tail = Buffer.from(bytes.subarray(-OVERLAP));
  }

  end(): void {}

  satisfied(): boolean {
    return this.reach > 0 || this.#seen >= MOST_BYTES;
  }

  hasRow(): boolean {
    return true;
  }
}
