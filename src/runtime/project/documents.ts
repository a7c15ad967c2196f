// The named documents that hold a project's ontology and static data: its own files, and those that it is sent.

import { basename, extname } from 'node:path';
import { blankPrefixOf, type RdfDocument, type RdfOptions } from '../../languages/rdf/document.js';
import { loadRdf } from '../../languages/rdf/load.js';
import { syntaxOf, type Syntax } from '../../languages/rdf/syntax.js';
import { encodingWarnings } from '../../sources/transcoder.js';
import { OntideError, type Diagnostic, type SourceText } from '../../values/errors.js';
import { checkSize, type Limits } from '../../values/limits.js';
import { choices } from '../../values/suggest.js';
import { readText, type FoundFile } from './files.js';

export type DocumentKind = 'ontology' | 'data';

export interface ProjectDocument {
  readonly kind: DocumentKind;
  /** No other of its kind has it. */
  readonly name: string;
  /** For one that began as a file of the project: that file's name, by which it is found too. */
  readonly fileName?: string;
  /** The IRI of the graph that takes its default graph. */
  readonly graph?: string;
  readonly text: string;
  /** About how its file was read. */
  readonly warnings?: readonly Diagnostic[];
  readonly syntax: Syntax;
  /** It passes to the document that replaces it, whose blank nodes then keep their labels. */
  readonly blankPrefix: string;
  readonly rdf: RdfDocument;
}

export interface DocumentFile {
  readonly file: FoundFile;
  readonly graph?: string;
}

/** A document as a client gives it. With no `syntax`, that is told from the text. */
export interface SentDocument {
  readonly text: string;
  readonly syntax?: Syntax;
  readonly graph?: string;
}

/** Each is named after its file, without the extension. Where that is taken, a number follows. */
export async function loadDocuments(
  kind: DocumentKind,
  files: readonly DocumentFile[],
  limits: Limits,
  earlier: readonly ProjectDocument[] = [],
): Promise<ProjectDocument[]> {
  const documents = new Map(earlier.map((document) => [document.name, document]));
  for (const { file, graph } of files) {
    const fileName = basename(file.path);
    const stem = basename(fileName, extname(fileName));
    let name = stem;
    for (let copy = 2; documents.has(name); copy++) name = `${stem}-${copy}`;
    const source = readText(file, limits);
    const blankPrefix = blankPrefixOf(source, graph);
    const rdf = await loadRdf(source, { base: graph, blankPrefix });
    const [syntax, warnings] = [syntaxOf(source), encodingWarnings([source])];
    documents.set(name, { kind, name, fileName, graph, text: source.text, warnings, syntax, blankPrefix, rdf });
  }
  return [...documents.values()];
}

export function findDocument(
  documents: readonly ProjectDocument[],
  kind: DocumentKind,
  name: string,
): ProjectDocument | undefined {
  const ofKind = documents.filter((document) => document.kind === kind);
  return ofKind.find((document) => document.name === name) ?? ofKind.find(({ fileName }) => fileName === name);
}

export function documentNamed(
  documents: readonly ProjectDocument[],
  kind: DocumentKind,
  name: string,
): ProjectDocument {
  const found = findDocument(documents, kind, name);
  if (found) return found;
  const names = documents.filter((document) => document.kind === kind).map((document) => document.name);
  throw new OntideError(
    'unknown',
    `unknown ${kind} document ${name}`,
    undefined,
    choices('This project has', name, names),
  );
}

/** Nothing in the opening of TriG or N-Quads tells it from Turtle, so the syntax that reads furthest is the one meant. */
async function loadUnlabelled(source: SourceText, options: RdfOptions): Promise<{ rdf: RdfDocument; syntax: Syntax }> {
  const guess = syntaxOf(source);
  const faults: OntideError[] = [];
  for (const syntax of guess === 'turtle' ? (['turtle', 'trig', 'nquads'] as const) : [guess]) {
    try {
      return { rdf: await loadRdf(source, { ...options, syntax }), syntax };
    } catch (error) {
      if (!(error instanceof OntideError)) throw error;
      faults.push(error);
    }
  }
  const isFurther = ({ location: a }: OntideError, { location: b }: OntideError): boolean =>
    a !== undefined && b !== undefined && (a.line - b.line || a.column - b.column) > 0;
  throw faults.reduce((best, fault) => (isFurther(fault, best) ? fault : best));
}

/** Gives `old` itself if it is sent again. `pause` is awaited between the pieces of a long text. */
export async function readSent(
  place: { readonly kind: DocumentKind; readonly name: string; readonly old: ProjectDocument | undefined },
  sent: SentDocument,
  limits: Limits,
  pause: () => Promise<void>,
): Promise<ProjectDocument> {
  const { kind, old } = place;
  const name = old?.name ?? place.name;
  const graph = sent.graph ?? old?.graph;
  checkSize({ limits }, 'document', 'the document', Buffer.byteLength(sent.text));
  const text = sent.text.replace(/^\uFEFF/, '');
  if (old?.text === text && old.graph === graph && (sent.syntax ?? old.syntax) === old.syntax) return old;
  const source = { name: `/${kind}/${name}`, text, limits };
  const blankPrefix = old?.blankPrefix ?? blankPrefixOf({ name: source.name, text: '' }, undefined);
  const options = { base: graph, blankPrefix, pause, syntax: sent.syntax };
  const read = sent.syntax
    ? { rdf: await loadRdf(source, options), syntax: sent.syntax }
    : await loadUnlabelled(source, options);
  return { kind, name, fileName: old?.fileName, graph, text, blankPrefix, ...read };
}
