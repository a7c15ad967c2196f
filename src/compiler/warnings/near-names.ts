// Classes and properties that are nearly the one that a pattern asks for.

import { isHelper } from '../../ontology/helper-terms.js';
import type { Hierarchy } from '../../ontology/hierarchy.js';
import { groupBy } from '../../values/collections.js';
import { distance, nearest } from '../../values/suggest.js';
import type { Term } from '../../values/term.js';
import { kindOf, textOf } from '../../values/term.js';

const LONGEST_COMPARED = 64;

export interface Sought {
  readonly name: Term;
  readonly isClass: boolean;
}

export function localName(term: Term): string {
  return textOf(term).replace(/^.*[#/:]/, '');
}

/** Of several with one local name, such as a class and a tag, the one whose namespace is likeliest to be meant. */
function mostLike(name: Term, terms: readonly Term[]): Term {
  const namespaceOf = (term: Term): string => textOf(term).slice(0, -localName(term).length).slice(-LONGEST_COMPARED);
  const edits = (term: Term): number => distance(namespaceOf(name), namespaceOf(term));
  return terms.reduce((best, term) => (edits(term) < edits(best) ? term : best));
}

/** The other classes and properties that the hierarchy lets give it. */
export function namesBelow({ name, isClass }: Sought, hierarchy: Hierarchy): Term[] {
  const { classes, forward, backward } = isClass ? hierarchy.belowClass(name) : hierarchy.belowProperty(name);
  return [...new Set([...classes, ...forward, ...backward])].filter((term) => term !== name && !isHelper(term));
}

/** In sentences, for a name that nothing gives. `given` are those that mappings or data do have. */
export function nearMiss(
  sought: Sought,
  given: readonly Term[],
  hierarchy: Hierarchy,
  spell: (term: Term) => string,
): string | undefined {
  const { name } = sought;
  const below = namesBelow(sought, hierarchy);
  const own = new Set([name, ...below]);
  const byName = (terms: readonly Term[]): Map<string, Term> => {
    const others = [...new Set(terms)].filter((term) => kindOf(term) === 'iri' && !own.has(term));
    return new Map(Array.from(groupBy(others, localName), ([local, alike]) => [local, mostLike(name, alike)]));
  };
  const inData = byName(given);
  const { vocabulary } = hierarchy;
  // A term that the ontology has is spelt as it was meant, unless the data has it in another namespace.
  const known = vocabulary.includes(name) ? undefined : new Map([...byName(vocabulary), ...inData]);

  const namesake = (known ?? inData).get(localName(name));
  if (namesake) return `The namespaces differ. Did you mean ${spell(namesake)}?`;
  const stray = below.find((term) => inData.has(localName(term)));
  if (stray) {
    const made = spell(inData.get(localName(stray)) as Term);
    return `It follows from ${spell(stray)}, but the data has ${made}. The namespaces differ: check the prefixes of both.`;
  }
  const near = known?.get(nearest(localName(name), known.keys()) ?? '');
  return near && localName(near) !== '' ? `Did you mean ${spell(near)}?` : undefined;
}
