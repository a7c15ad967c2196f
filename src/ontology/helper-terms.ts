// Helper classes and properties, which stand for expressions. Each is named by what it means, so equal expressions
// are one helper, and it stays the same from one version of the ontology to the next. None ever shows in an answer.

import { spellTerm } from '../values/spell.js';
import type { Term } from '../values/term.js';
import { blank, kindOf, textOf } from '../values/term.js';
import type { Role } from './axiom.js';

/** No document or mapping makes a blank node with this label. */
const MARK = '\u{2}';

type Part = string | { readonly term: Term } | Role;

function encode(part: Part): unknown {
  if (typeof part === 'string') return part;
  if ('property' in part)
    return part.inverse ? ['inverse', encode({ term: part.property })] : encode({ term: part.property });
  return isHelper(part.term) ? JSON.parse(textOf(part.term).slice(MARK.length)) : part;
}

/** From words, terms and roles in reading order, as in `helper(role, 'some', { term: filler })`. */
export function helper(...parts: readonly Part[]): Term {
  return blank(MARK + JSON.stringify(parts.map(encode)));
}

export function isHelper(term: Term): boolean {
  return term[1] === MARK && kindOf(term) === 'blank';
}

type Encoded = string | { readonly term: Term } | readonly Encoded[];

/** A class or property for a message. A helper is spelt as its expression, in brackets. */
export function spellName(term: Term, prefixes: Readonly<Record<string, string>> = {}): string {
  const spell = (part: Encoded): string => {
    if (typeof part === 'string') return part;
    return 'term' in part ? spellTerm(part.term, prefixes) : `(${part.map(spell).join(' ')})`;
  };
  return spell(encode({ term }) as Encoded);
}
