// Between offsets and lines of a text. A large mapping has a position for every term, so each must be cheap.

import type { Location, SourceText } from '../../values/errors.js';

export class Lines {
  readonly source: SourceText;
  readonly #starts: readonly number[];

  constructor(source: SourceText) {
    this.source = source;
    this.#starts = [0, ...Array.from(source.text.matchAll(/\r\n?|\n/g), (end) => end.index + end[0].length)];
  }

  offsetOf({ line, column }: Location): number {
    return this.#starts[line - 1] + column - 1;
  }

  locate(offset: number): Location {
    const starts = this.#starts;
    let line = 1;
    for (let last = starts.length; line < last;) {
      const middle = (line + last) >>> 1;
      if (starts[middle] <= offset) line = middle + 1;
      else last = middle;
    }
    const excerpt = this.source.text.slice(starts[line - 1], starts[line]).replace(/[\r\n]+$/, '');
    return { file: this.source.name, line, column: offset - starts[line - 1] + 1, excerpt };
  }
}
