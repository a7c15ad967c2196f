// Looks up a document's triples by subject, for the readers of mappings and ontologies.

import { uniqueBy } from '../../values/collections.js';
import { spellTerm } from '../../values/spell.js';
import type { Term } from '../../values/term.js';
import { iri, kindOf, RDF_TYPE } from '../../values/term.js';
import { RDF } from '../../values/vocabulary.js';
import type { RdfDocument, Triple } from './document.js';

const FIRST = iri(`${RDF}first`);
const REST = iri(`${RDF}rest`);
const NIL = iri(`${RDF}nil`);

const MOST_SPELT = 4;

export class Graph {
  readonly #bySubject = new Map<Term, Triple[]>();
  readonly #spellings = new Map<Term, string>([[RDF_TYPE, 'a']]);

  constructor(readonly document: RdfDocument) {
    for (const triple of document.triples) {
      const known = this.#bySubject.get(triple.subject);
      if (known) known.push(triple);
      else this.#bySubject.set(triple.subject, [triple]);
    }
  }

  /** In the order written. */
  about(subject: Term): readonly Triple[] {
    return this.#bySubject.get(subject) ?? [];
  }

  /** A triple that is written twice is given once. */
  find(subject: Term, predicate: Term): Triple[] {
    const found = this.about(subject).filter((triple) => triple.predicate === predicate);
    return found.length < 2 ? found : uniqueBy(found, ({ object }) => object);
  }

  object(subject: Term, predicate: Term): Term | undefined {
    return this.about(subject).find((triple) => triple.predicate === predicate)?.object;
  }

  /** The members of an RDF list; undefined if it is broken or circular. */
  list(head: Term): Term[] | undefined {
    const members: Term[] = [];
    const seen = new Set<Term>();
    for (let node = head; node !== NIL;) {
      const first = this.object(node, FIRST);
      const rest = this.object(node, REST);
      if (first === undefined || rest === undefined || seen.has(node)) return undefined;
      seen.add(node);
      members.push(first);
      node = rest;
    }
    return members;
  }

  /** As the document would write it, with blank nodes opened to the given depth. */
  spell(term: Term, depth = 0): string {
    if (kindOf(term) !== 'blank') {
      const spelling = this.#spellings.get(term) ?? spellTerm(term, this.document.prefixes);
      this.#spellings.set(term, spelling);
      return spelling;
    }
    if (depth === 0) return '[ … ]';
    const some = <Item>(items: readonly Item[], spell: (item: Item) => string): string[] => [
      ...items.slice(0, MOST_SPELT).map(spell),
      ...(items.length > MOST_SPELT ? ['…'] : []),
    ];
    const members = this.list(term);
    if (members) return `( ${some(members, (member) => this.spell(member, depth - 1)).join(' ')} )`;
    const described = this.about(term).filter(({ predicate }) => predicate !== RDF_TYPE);
    const parts = some(
      described,
      ({ predicate, object }) => `${this.spell(predicate)} ${this.spell(object, depth - 1)}`,
    );
    return `[ ${parts.join(' ; ')} ]`;
  }
}
