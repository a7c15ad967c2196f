// Which of the documents' imports are met by one another. Imports are never fetched.

import type { RdfDocument, Triple } from '../../languages/rdf/document.js';
import type { Diagnostic } from '../../values/errors.js';
import type { Term } from '../../values/term.js';
import { kindOf, RDF_TYPE, textOf } from '../../values/term.js';
import { owl } from '../owl-vocabulary.js';

export interface Import {
  /** The IRI, without a last `#` or `/`, which authors are not careful with. */
  readonly name: string;
  /** The file that it names, from the document's folder, if it is written as one. */
  readonly path?: string;
  readonly document: RdfDocument;
  readonly triple: Triple;
}

interface Header {
  /** What an import may call the document: its ontology IRI or version IRI. */
  readonly names: readonly string[];
  readonly imports: readonly Import[];
}

const [ONTOLOGY, VERSION_IRI, IMPORTS] = ['Ontology', 'versionIRI', 'imports'].map(owl);
const SCHEME = /^[a-z][\w+.-]*:/i;
const headers = new WeakMap<RdfDocument, Header>();

function nameOf(term: Term): string {
  return textOf(term).replace(/[#/]$/, '');
}

/** With no base to climb from, the parsers drop the `../` that a relative IRI starts with. Its line still has it. */
function importedBy(triple: Triple, document: RdfDocument): string {
  const name = nameOf(triple.object);
  if (SCHEME.test(name)) return name;
  const rest = name.replace(/^\//, '');
  const written = document.locate(triple, 'object').excerpt?.match(/(?<=[<"'])(\.\.?\/)+[^>"']*/g);
  return written?.find((path) => path.replace(/^(\.\.?\/)+/, '') === rest) ?? name;
}

function pathOf(name: string, { base = '' }: RdfDocument): string | undefined {
  const folder = base.slice(0, base.lastIndexOf('/') + 1);
  const isBeside = folder !== '' && name.startsWith(folder) && /\.[a-z]\w*$/i.test(name.slice(folder.length));
  const path = isBeside ? name.slice(folder.length) : name.replace(/^file:(\/\/)?/, '');
  if (SCHEME.test(path)) return undefined;
  try {
    return decodeURIComponent(path);
  } catch {
    return path;
  }
}

export function headerOf(document: RdfDocument): Header {
  const known = headers.get(document);
  if (known) return known;
  const [names, imports]: [string[], Import[]] = [[], []];
  for (const triple of document.triples) {
    const { subject, predicate, object } = triple;
    if (predicate === RDF_TYPE && object === ONTOLOGY) names.push(nameOf(subject));
    if (predicate === VERSION_IRI) names.push(nameOf(object));
    if (predicate !== IMPORTS || kindOf(object) === 'blank') continue;
    const name = importedBy(triple, document);
    imports.push({ name, path: pathOf(name, document), document, triple });
  }
  headers.set(document, { names, imports });
  return { names, imports };
}

/** Those that are not the ontology IRI or version IRI of any of the documents. */
export function unmetImports(documents: readonly RdfDocument[]): Import[] {
  const all = documents.map(headerOf);
  const met = new Set(all.flatMap(({ names }) => names));
  return all.flatMap(({ imports }) => imports).filter(({ name }) => !met.has(name));
}

/** A file's name without its folder and extension, which a document keeps when a client replaces it. */
function stemOf(path: string): string {
  return path.replace(/^.*[\\/]/, '').replace(/\.\w+$/, '');
}

/** One warning for each import that is none of the documents, by its IRI or as a file. */
export function missingImports(documents: readonly RdfDocument[]): Diagnostic[] {
  const stems = new Set(documents.map(({ name }) => stemOf(name)));
  const seen = new Set<string>();
  return unmetImports(documents)
    .filter(({ name, path }) => !(path !== undefined && stems.has(stemOf(path))) && !seen.has(name) && seen.add(name))
    .map(({ name, document, triple }) => ({
      message: `the import <${SCHEME.test(name) ? textOf(triple.object) : name}> is not among the project's ontologies`,
      location: document.locate(triple, 'object'),
      hint: "Imports are never fetched. To use it, save it in the project's folder, or list its file under `ontologies`.",
    }));
}
