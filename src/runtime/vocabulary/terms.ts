// The classes, properties and individuals of a project: what they are called, what is above them, and what feeds them.

import type { Triple } from '../../languages/rdf/document.js';
import { THING, type Axiom } from '../../ontology/axiom.js';
import { termsOf } from '../../ontology/dependencies.js';
import { isOwnName, sortsIn } from '../../ontology/own-triples.js';
import { rdfs } from '../../ontology/owl-vocabulary.js';
import { STATIC_TRIPLES } from '../../plan/catalog.js';
import { shortened } from '../../values/phrases.js';
import type { Term } from '../../values/term.js';
import { iri, kindOf, languageOf, RDF_TYPE, textOf } from '../../values/term.js';
import type { Project } from '../project/project.js';
import { STRIDE, type Work } from '../work.js';
import { mappedBy, type Mapped, type Sort } from './mapped.js';

export interface TermEntry {
  readonly iri: string;
  readonly label?: string;
  readonly comment?: string;
  readonly parents: string[];
  readonly sources: string[];
  readonly possibleSources: string[];
  readonly inData?: true;
}

export interface Terms {
  readonly classes: readonly TermEntry[];
  readonly properties: readonly TermEntry[];
  readonly individuals: readonly Pick<TermEntry, 'iri' | 'label'>[];
  readonly shapes: Mapped['shapes'];
}

const MOST_INDIVIDUALS = 1000;
const LONGEST_COMMENT = 500;

const SKOS = 'http://www.w3.org/2004/02/skos/core#';
const ANNOTATIONS = new Map<Term, 'label' | 'comment'>([
  [rdfs('label'), 'label'],
  [iri(`${SKOS}prefLabel`), 'label'],
  [rdfs('comment'), 'comment'],
  [iri(`${SKOS}definition`), 'comment'],
]);

/** Sets by term. */
class Links<Item> extends Map<Term, Set<Item>> {
  /** Whether it is new. */
  add(term: Term, item: Item): boolean {
    const items = this.get(term) ?? new Set();
    const { size } = items;
    this.set(term, items.add(item));
    return items.size > size;
  }
}

function* each<Item>(items: Iterable<Item>, visit: (item: Item) => void): Work<void> {
  let count = 0;
  for (const item of items) {
    visit(item);
    if (++count % (STRIDE / 8) === 0) yield;
  }
}

function* staticTriples({ tables }: Project): Generator<Triple> {
  const { size = 0, vectors = [] } = tables.get(STATIC_TRIPLES.name) ?? {};
  const [subjects, predicates, objects] = vectors as Term[][];
  for (let row = 0; row < size; row++)
    yield { subject: subjects[row], predicate: predicates[row], object: objects[row] };
}

/** Passes each term's sources on to what follows from it, by the axioms whose premises are all fed. */
function* spread(fed: Links<string>, readers: Links<Axiom>): Work<void> {
  const changed = new Set(fed.keys());
  yield* each(changed, (term) => {
    changed.delete(term);
    for (const axiom of readers.get(term) ?? []) {
      const { premises, conclusions } = termsOf(axiom);
      if (!premises.every((premise) => premise === THING || fed.has(premise))) continue;
      const sources = premises.flatMap((premise) => [...(fed.get(premise) ?? [])]);
      for (const next of conclusions.filter((conclusion) => conclusion !== THING)) {
        for (const source of sources) if (fed.add(next, source)) changed.add(next);
      }
    }
  });
}

function isEnglish(text: Term): boolean {
  return /^(en\b|$)/.test(languageOf(text));
}

export function* termsIn(project: Project): Work<Terms> {
  const named: Record<Sort, Set<Term>> = { class: new Set(), property: new Set() };
  const words = { label: new Map<Term, Term>(), comment: new Map<Term, Term>() };
  const individuals = new Set<Term>();
  const [sure, possible, parents, readers] = [
    new Links<string>(),
    new Links<string>(),
    new Links<Term>(),
    new Links<Axiom>(),
  ];
  const note = (term: Term, sort: Sort | undefined): unknown => sort && named[sort].add(term);
  const give = (source: string, sort: Sort, term: Term): void => {
    note(term, sort);
    for (const fed of [sure, possible]) fed.add(term, source);
  };
  const annotate = ({ subject, predicate, object }: Triple): void => {
    const kind = ANNOTATIONS.get(predicate);
    if (!kind || kindOf(object) !== 'literal') return;
    const known = words[kind].get(subject);
    if (!known || (!isEnglish(known) && isEnglish(object))) words[kind].set(subject, object);
  };

  for (const { triples } of project.ontology.documents) {
    yield* each(triples, (triple) => {
      const [ofSubject, ofObject] = sortsIn(triple);
      note(triple.subject, ofSubject);
      note(triple.object, ofObject);
      annotate(triple);
    });
  }
  yield* each(project.ontology.axioms, (axiom) => {
    for (const premise of termsOf(axiom).premises) readers.add(premise, axiom);
    if (axiom.kind === 'subclass') {
      parents.add(axiom.sub, axiom.sup);
      for (const term of [axiom.sub, axiom.sup]) note(term, 'class');
    } else if (axiom.kind === 'subrole' && axiom.sub.inverse === axiom.sup.inverse) {
      parents.add(axiom.sub.property, axiom.sup.property);
      for (const { property } of [axiom.sub, axiom.sup]) note(property, 'property');
    }
  });
  const mapped = yield* mappedBy(project);
  yield* each(mapped.given, ({ source, sort, term }) => give(source, sort, term));
  yield* each(staticTriples(project), (triple) => {
    const { subject, predicate, object } = triple;
    if (predicate === RDF_TYPE) give(STATIC_TRIPLES.name, 'class', object);
    else give(STATIC_TRIPLES.name, 'property', predicate);
    if (individuals.size < MOST_INDIVIDUALS && kindOf(subject) === 'iri') individuals.add(subject);
    if (individuals.has(subject) || named.class.has(subject) || named.property.has(subject)) annotate(triple);
  });
  for (const { source, sort, admits } of mapped.open) {
    yield* each(named[sort], (term) => admits(term) && possible.add(term, source));
  }
  for (const fed of [sure, possible]) yield* spread(fed, readers);

  const wordFor = (kind: keyof typeof words, term: Term): string | undefined => {
    const text = words[kind].get(term);
    return text && shortened(textOf(text), LONGEST_COMMENT);
  };
  const sourcesOf = (fed: Links<string>, term: Term): string[] =>
    [...(fed.get(term) ?? [])].filter((source) => source !== STATIC_TRIPLES.name).sort();
  const entries: Record<Sort, TermEntry[]> = { class: [], property: [] };
  for (const sort of ['class', 'property'] as const) {
    yield* each(named[sort], (term) => {
      if (!isOwnName(term)) return;
      entries[sort].push({
        iri: textOf(term),
        label: wordFor('label', term),
        comment: wordFor('comment', term),
        parents: [...(parents.get(term) ?? [])].filter((parent) => parent !== term && isOwnName(parent)).map(textOf),
        sources: sourcesOf(sure, term),
        possibleSources: sourcesOf(possible, term).filter((source) => !sure.get(term)?.has(source)),
        inData: sure.get(term)?.has(STATIC_TRIPLES.name) || undefined,
      });
    });
  }
  return {
    classes: entries.class,
    properties: entries.property,
    individuals: Array.from(individuals, (term) => ({ iri: textOf(term), label: wordFor('label', term) })),
    shapes: mapped.shapes,
  };
}
