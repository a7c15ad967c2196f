// The warnings about one query, each given once.

import type { Diagnostic, SourceText } from '../../values/errors.js';
import { locate } from '../../values/errors.js';

const MOST_WARNINGS = 50;

export class Warnings {
  readonly list: Diagnostic[] = [];
  readonly #source: SourceText;

  constructor(source: SourceText) {
    this.#source = source;
  }

  add(at: { readonly offset: number }, message: string, hint?: string): void {
    if (this.list.length >= MOST_WARNINGS || this.list.some((given) => given.message === message)) return;
    this.list.push({ message, location: locate(this.#source, at.offset), hint });
  }
}
