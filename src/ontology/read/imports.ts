// Which of the documents' imports are met by one another. Imports are never fetched.

import type { RdfDocument, Triple } from '../../languages/rdf/document.js';
import type { Diagnostic } from '../../values/errors.js';
import type { Term } from '../../values/term.js';
import { kindOf, RDF_TYPE, textOf } from '../../values/term.js';
import { owl } from '../owl-vocabulary.js';

export interface Import {
  /** The IRI, without a last `#` or `/`, which authors are not careful with. */
  readonly name: string;
  readonly document: RdfDocument;
  readonly triple: Triple;
}

interface Header {
  /** What an import may call the document: its ontology IRI or version IRI. */
  readonly names: readonly string[];
  readonly imports: readonly Import[];
}

const [ONTOLOGY, VERSION_IRI, IMPORTS] = ['Ontology', 'versionIRI', 'imports'].map(owl);
const headers = new WeakMap<RdfDocument, Header>();

function nameOf(term: Term): string {
  return textOf(term).replace(/[#/]$/, '');
}

export function headerOf(document: RdfDocument): Header {
  const known = headers.get(document);
  if (known) return known;
  const [names, imports]: [string[], Import[]] = [[], []];
  for (const triple of document.triples) {
    const { subject, predicate, object } = triple;
    if (predicate === RDF_TYPE && object === ONTOLOGY) names.push(nameOf(subject));
    if (predicate === VERSION_IRI) names.push(nameOf(object));
    if (predicate === IMPORTS && kindOf(object) !== 'blank') imports.push({ name: nameOf(object), document, triple });
  }
  headers.set(document, { names, imports });
  return { names, imports };
}

/** The first import of each name that none of the documents has. */
export function unmetImports(documents: readonly RdfDocument[]): Import[] {
  const all = documents.map(headerOf);
  const seen = new Set(all.flatMap(({ names }) => names));
  return all.flatMap(({ imports }) => imports).filter(({ name }) => !seen.has(name) && seen.add(name));
}

export function missingImport({ document, triple }: Import): Diagnostic {
  return {
    message: `the import <${textOf(triple.object)}> is not among the project's ontologies`,
    location: document.locate(triple, 'object'),
    hint: 'Imports are never fetched. To use it, save it as a file and list it under `ontologies`.',
  };
}
