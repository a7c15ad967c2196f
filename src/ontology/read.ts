// Reads a project's ontology files: the axioms that reasoning uses, facts about individuals, and a list of the rest.

import type { RdfDocument, Triple } from '../languages/rdf/document.js';
import { Graph } from '../languages/rdf/graph.js';
import type { Diagnostic } from '../values/errors.js';
import type { Term } from '../values/term.js';
import { kindOf, RDF_TYPE, textOf } from '../values/term.js';
import type { Axiom, Constraint } from './axiom.js';
import { Declarations } from './declarations.js';
import type { Unused } from './owl-axioms.js';
import { readAxioms } from './owl-axioms.js';
import { intendedTerm, isMisspelt, owl } from './owl-vocabulary.js';

export interface Ontology {
  readonly axioms: Axiom[];
  readonly constraints: Constraint[];
  readonly documents: readonly RdfDocument[];
  /** Assertions about individuals, which join the static data. */
  readonly facts: Triple[];
  /** One for each axiom, or part of one, that is not used. */
  readonly unused: Diagnostic[];
  /** For the user: `unused` summed up for each file, misspelt terms and missing imports. */
  readonly warnings: Diagnostic[];
}

/** A file with more unused axioms than this has them counted by kind. */
const MOST_LISTED = 10;
const SPELLING_DEPTH = 2;

function spellAxiom(graph: Graph, { subject, predicate, object }: Triple): string {
  return [subject, predicate, object].map((term) => graph.spell(term, SPELLING_DEPTH)).join(' ');
}

function describeUnused(graph: Graph, { triple, kind }: Unused): Diagnostic {
  const location = graph.document.locate(triple, 'object');
  return { message: `reasoning does not use ${kind}: ${spellAxiom(graph, triple)}`, location };
}

/** One warning for a whole file, since a published ontology has hundreds of such axioms. */
function summarise(graph: Graph, unused: readonly Unused[]): Diagnostic[] {
  if (unused.length === 0) return [];
  const { locate } = graph.document;
  const isShort = unused.length <= MOST_LISTED;
  const kinds = [...new Set(unused.map(({ kind }) => kind))];
  const lines = kinds.flatMap((kind) => {
    const triples = unused.filter((entry) => entry.kind === kind).map(({ triple }) => triple);
    const { line } = locate(triples[0], 'object');
    if (!isShort) return `  ${kind} (${triples.length}, from line ${line})`;
    return triples.map((triple) => `  line ${locate(triple, 'object').line}, ${kind}: ${spellAxiom(graph, triple)}`);
  });
  const count = `${unused.length} ${unused.length === 1 ? 'axiom' : 'axioms'}`;
  return [
    {
      message: `reasoning does not use ${count} of this file in full, so answers may be missing`,
      location: locate(unused[0].triple, 'object'),
      hint: [isShort ? 'Not used:' : 'Not used, as `ontide check` lists one by one:', ...lines].join('\n'),
    },
  ];
}

function misspellings(graph: Graph): Diagnostic[] {
  const found = new Map<Term, Diagnostic>();
  for (const triple of graph.document.triples) {
    for (const part of ['predicate', 'object'] as const) {
      const term = triple[part];
      if (!isMisspelt(term) || found.has(term)) continue;
      const intended = intendedTerm(term);
      found.set(term, {
        message: `${graph.spell(term)} is not a term of RDFS or OWL, so it has no effect`,
        location: graph.document.locate(triple, part),
        hint: intended && `Did you mean ${graph.spell(intended)}?`,
      });
    }
  }
  return [...found.values()];
}

/** Imports are never fetched. One is met by any given file with that ontology or version IRI. */
function missingImports(graphs: readonly Graph[]): Diagnostic[] {
  const nameOf = (term: Term): string => textOf(term).replace(/[#/]$/, '');
  const [ontology, versionIri, imports] = ['Ontology', 'versionIRI', 'imports'].map(owl);
  const met = new Set<string>();
  for (const { subject, predicate, object } of graphs.flatMap(({ document }) => document.triples)) {
    if (predicate === RDF_TYPE && object === ontology) met.add(nameOf(subject));
    if (predicate === versionIri) met.add(nameOf(object));
  }
  const warnings: Diagnostic[] = [];
  for (const { document } of graphs) {
    for (const triple of document.triples) {
      if (triple.predicate !== imports || kindOf(triple.object) === 'blank' || met.has(nameOf(triple.object))) continue;
      met.add(nameOf(triple.object));
      warnings.push({
        message: `the import <${textOf(triple.object)}> is not among the project's ontologies`,
        location: document.locate(triple, 'object'),
        hint: 'Imports are never fetched. To use it, save it as a file and list it under `ontologies`.',
      });
    }
  }
  return warnings;
}

export function readOntology(documents: readonly RdfDocument[]): Ontology {
  const graphs = documents.map((document) => new Graph(document));
  const declarations = new Declarations(graphs);
  const files = graphs.map((graph) => ({ graph, ...readAxioms(graph, declarations) }));
  const axioms = new Map(files.flatMap((file) => file.axioms).map((axiom) => [JSON.stringify(axiom), axiom]));
  const misspelt = graphs.flatMap(misspellings);
  const described = files.flatMap(({ graph, unused }) => unused.map((entry) => describeUnused(graph, entry)));
  return {
    axioms: [...axioms.values()],
    constraints: [],
    documents,
    facts: files.flatMap(({ graph, facts }) => [...declarations.factsIn(graph), ...facts]),
    unused: described,
    warnings: [
      ...misspelt,
      ...missingImports(graphs),
      ...files.flatMap(({ graph, unused }) => summarise(graph, unused)),
    ],
  };
}
