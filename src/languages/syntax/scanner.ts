// Cuts a text into tokens, by the rules of a language.

import type { Location } from '../../values/errors.js';
import { OntideError } from '../../values/errors.js';
import { checkHeap } from '../../values/heap.js';

/** Where an offset in a text is, which may be a place in a file that quotes the text. */
export type Locate = (offset: number) => Location;

export interface Token<Kind extends string> {
  readonly kind: Kind | 'end';
  readonly text: string;
  /** What a grammar knows a keyword or a symbol by. Empty for other tokens. */
  readonly key: string;
  readonly offset: number;
}

/** Patterns are sticky, and never match an empty text. */
export type Rule<Kind extends string> =
  | { readonly pattern: RegExp; readonly kind: Kind; readonly key?: (text: string) => string }
  | { readonly pattern: RegExp; readonly skip: true }
  | { readonly pattern: RegExp; readonly fault: string; readonly hint?: string };

/** With the tree and the plan that are made of it. */
const TOKEN_BYTES = 1000;

/** At each place the first rule that matches wins. */
export function* eachToken<Kind extends string>(
  source: string,
  rules: readonly Rule<Kind>[],
  locate: Locate,
): Generator<Token<Kind>, void> {
  let [offset, count] = [0, 0];
  const matchesHere = ({ pattern }: Rule<Kind>): boolean => {
    pattern.lastIndex = offset;
    return pattern.test(source);
  };
  while (offset < source.length) {
    const rule = rules.find(matchesHere);
    if (!rule) {
      const [character] = source.slice(offset, offset + 2);
      throw new OntideError('syntax', `unexpected character ${character}`, locate(offset));
    }
    if ('fault' in rule) throw new OntideError('syntax', rule.fault, locate(offset), rule.hint);
    const text = source.slice(offset, rule.pattern.lastIndex);
    if ('kind' in rule) {
      if (++count % 1024 === 0) checkHeap('this text', count * TOKEN_BYTES);
      yield { kind: rule.kind, text, key: rule.key?.(text) ?? '', offset };
    }
    offset += text.length;
  }
}

/** The last token is the end. */
export function scanTokens<Kind extends string>(
  source: string,
  rules: readonly Rule<Kind>[],
  locate: Locate,
): Token<Kind>[] {
  return [...eachToken(source, rules, locate), { kind: 'end', text: '', key: '', offset: source.trimEnd().length }];
}
