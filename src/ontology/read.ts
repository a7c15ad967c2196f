// Reads a project's ontology files: the axioms that reasoning uses, facts about individuals, and what is left out.

import type { RdfDocument, Triple } from '../languages/rdf/document.js';
import type { Diagnostic } from '../values/errors.js';
import type { Axiom, Constraint } from './axiom.js';
import { readDocuments } from './read/document.js';
import { missingImports } from './read/imports.js';
import type { Usage } from './read/usage.js';

export interface Ontology {
  /** Of an axiom that is stated twice, the first. Those of a document that has not changed are the same objects. */
  readonly axioms: Axiom[];
  readonly constraints: Constraint[];
  readonly documents: readonly RdfDocument[];
  /** Assertions about individuals, which join the static data. They too stay the same objects. */
  readonly facts: Triple[];
  /** One for each written axiom. */
  readonly usages: readonly Usage[];
  /** For the user: what is not used, summed up for each file, misspelt terms and missing imports. */
  readonly warnings: Diagnostic[];
}

function firstOfEach<Item>(maps: readonly ReadonlyMap<string, Item>[]): Item[] {
  const first = new Map<string, Item>();
  for (const map of maps) for (const [key, item] of map) if (!first.has(key)) first.set(key, item);
  return [...first.values()];
}

export function readOntology(documents: readonly RdfDocument[]): Ontology {
  const readings = readDocuments(documents);
  return {
    axioms: firstOfEach(readings.map(({ axioms }) => axioms)),
    constraints: firstOfEach(readings.map(({ constraints }) => constraints)),
    documents,
    facts: readings.flatMap(({ facts }) => facts),
    usages: readings.flatMap(({ usages }) => usages),
    warnings: [...readings.flatMap(({ warnings }) => warnings), ...missingImports(documents)],
  };
}
