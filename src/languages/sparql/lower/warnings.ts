// The warnings about one query, each given once.

import type { Diagnostic, SourceText } from '../../../values/errors.js';
import { locate } from '../../../values/errors.js';
import type { Token } from '../syntax/scanner.js';

const MOST_WARNINGS = 50;

export class Warnings {
  readonly list: Diagnostic[] = [];
  readonly #source: SourceText;

  constructor(source: SourceText) {
    this.#source = source;
  }

  add(token: Pick<Token, 'offset'>, message: string, hint?: string): void {
    if (this.list.length >= MOST_WARNINGS || this.list.some((given) => given.message === message)) return;
    this.list.push({ message, location: locate(this.#source, token.offset), hint });
  }
}
