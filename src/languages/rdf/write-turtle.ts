// Writes triples as Turtle. A blank node that is used once stands in its place, and a list in parentheses.

import { groupBy } from '../../values/collections.js';
import { spellTerm } from '../../values/spell.js';
import type { Term } from '../../values/term.js';
import { iri, kindOf, RDF_TYPE } from '../../values/term.js';
import { RDF } from '../../values/vocabulary.js';
import type { RdfDocument, Triple } from './document.js';

const [FIRST, REST, NIL] = ['first', 'rest', 'nil'].map((name) => iri(RDF + name));

/** A blank node below this depth gets a label, and a statement of its own. */
const DEEPEST = 64;

export function prefixDeclarations(prefixes: RdfDocument['prefixes']): string[] {
  return Object.entries(prefixes).map(([prefix, namespace]) => `@prefix ${prefix}: ${spellTerm(iri(namespace))} .`);
}

/** One statement for each subject, in their order. `gap` follows each semicolon between a subject's own triples. */
export function* turtleStatements(
  triples: readonly Triple[],
  prefixes: RdfDocument['prefixes'],
  gap = ' ',
): Generator<string, void> {
  const unwritten = groupBy(triples, ({ subject }) => subject);
  const uses = groupBy(
    triples.filter(({ object }) => kindOf(object) === 'blank'),
    ({ object }) => object,
  );
  const labels = new Map<Term, string>();
  const isUsedOnce = (term: Term): boolean => uses.get(term)?.length === 1 && !labels.has(term);

  function take(subject: Term): Triple[] {
    const about = unwritten.get(subject) ?? [];
    unwritten.delete(subject);
    return about;
  }

  function name(term: Term): string {
    if (kindOf(term) !== 'blank') return spellTerm(term, prefixes);
    if (!labels.has(term)) labels.set(term, `_:b${labels.size + 1}`);
    return labels.get(term) as string;
  }

  function takeList(head: Term): Term[] | undefined {
    const members = new Map<Term, Term>();
    for (let node = head; node !== NIL;) {
      const about = unwritten.get(node) ?? [];
      const [first, rest] = [FIRST, REST].map((link) => about.find(({ predicate }) => predicate === link));
      if (!first || !rest || about.length > 2 || !isUsedOnce(node) || members.has(node)) return undefined;
      members.set(node, first.object);
      node = rest.object;
    }
    for (const node of members.keys()) unwritten.delete(node);
    return [...members.values()];
  }

  function value(term: Term, depth: number): string {
    if (!isUsedOnce(term) || depth > DEEPEST) return name(term);
    const members = takeList(term);
    if (members) return `( ${members.map((member) => value(member, depth + 1)).join(' ')} )`;
    return `[ ${pairs(take(term), depth + 1).join(' ; ')} ]`;
  }

  function pairs(about: readonly Triple[], depth = 0): string[] {
    return about.map(
      ({ predicate, object }) => `${predicate === RDF_TYPE ? 'a' : name(predicate)} ${value(object, depth)}`,
    );
  }

  function statement(subject: Term): string {
    if (kindOf(subject) !== 'blank' || uses.has(subject))
      return `${name(subject)} ${pairs(take(subject)).join(` ;${gap}`)} .`;
    const all = pairs(take(subject));
    return `[ ${all.slice(0, -1).join(' ; ')} ] ${all.at(-1)} .`;
  }

  for (const subject of unwritten.keys()) if (!isUsedOnce(subject)) yield statement(subject);
  // What is left is in a cycle, or too deep.
  for (const subject of unwritten.keys()) yield statement(subject);
}
