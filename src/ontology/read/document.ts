// Reads one document of an ontology, and remembers the result, so that a live change costs only what it changes.

import type { RdfDocument, Triple } from '../../languages/rdf/document.js';
import { Graph } from '../../languages/rdf/graph.js';
import type { Diagnostic } from '../../values/errors.js';
import type { Term } from '../../values/term.js';
import { RDF_TYPE } from '../../values/term.js';
import type { Axiom, Constraint, Prohibition, Statement } from '../axiom.js';
import { termsOf } from '../dependencies.js';
import { isTemporal } from '../temporal/strata.js';
import type { Declared } from './declarations.js';
import { Declarations, declaredIn } from './declarations.js';
import { factsIn } from './facts.js';
import type { NormalForm } from './normal-form.js';
import { AxiomReader } from './owl-axioms.js';
import { WrittenStatement } from './statement.js';
import type { Usage } from './usage.js';
import { misspellings, summariseOmissions } from './warnings.js';

export interface DocumentReading {
  /** Each under a key that is the same wherever it is stated. */
  readonly axioms: ReadonlyMap<string, Axiom>;
  readonly constraints: ReadonlyMap<string, Constraint>;
  readonly usages: readonly Usage[];
  readonly facts: readonly Triple[];
  readonly warnings: readonly Diagnostic[];
}

interface Memory {
  readonly declared: Declared;
  latest?: { readonly reading: DocumentReading; readonly holdsAmong: (all: readonly Declared[]) => boolean };
}

const memories = new WeakMap<RdfDocument, Memory>();

function checkedBy(constraint: Prohibition): readonly Term[] {
  if (constraint.kind === 'disjointClasses') return constraint.classes;
  if (constraint.kind === 'disjointRoles') return constraint.roles.map(({ property }) => property);
  return [constraint.kind === 'functional' ? constraint.role.property : constraint.property];
}

function usageOf(statement: Statement, { axioms, constraints, facts, omissions }: NormalForm): Usage {
  const terms = [
    ...axioms.flatMap((axiom) => termsOf(axiom).conclusions),
    ...constraints.flatMap(checkedBy),
    ...facts.map(({ predicate, object }) => (predicate === RDF_TYPE ? object : predicate)),
  ];
  return { statement, terms, omissions, temporal: axioms.some(isTemporal) ? axioms : undefined };
}

function addNew<Item>(known: Map<string, Item & { statement: Statement }>, items: Item[], statement: Statement): void {
  for (const item of items) {
    const key = JSON.stringify(item);
    if (!known.has(key)) known.set(key, { ...item, statement });
  }
}

function read(document: RdfDocument, declarations: Declarations): DocumentReading {
  const graph = new Graph(document);
  const reader = new AxiomReader(graph, declarations);
  const [axioms, constraints] = [new Map<string, Axiom>(), new Map<string, Constraint>()];
  const facts = new Set(factsIn(graph, declarations));
  const usages: Usage[] = [];
  for (const triple of document.triples) {
    const found = reader.read(triple);
    if (!found) continue;
    const statement = new WrittenStatement(found.kind, graph, triple);
    addNew(axioms, found.form.axioms, statement);
    addNew(constraints, found.form.constraints, statement);
    for (const fact of found.form.facts) facts.add(fact);
    usages.push(usageOf(statement, found.form));
  }
  const warnings = [...misspellings(graph), ...summariseOmissions(usages)];
  return { axioms, constraints, usages, facts: [...facts], warnings };
}

/** A document is read again only if the others have changed what one of its terms is declared to be. */
export function readDocuments(documents: readonly RdfDocument[]): DocumentReading[] {
  const known = documents.map((document) => {
    const memory = memories.get(document) ?? { declared: declaredIn(document) };
    memories.set(document, memory);
    return memory;
  });
  const all = known.map(({ declared }) => declared);
  return known.map((memory, i) => {
    if (!memory.latest?.holdsAmong(all)) {
      const declarations = new Declarations(memory.declared, all);
      memory.latest = { reading: read(documents[i], declarations), holdsAmong: declarations.agreement };
    }
    return memory.latest.reading;
  });
}
