// Takes statements out of the ontology document that has them. What is left of it is written anew, as Turtle.

import { readRdf, type RdfDocument, type Triple } from '../../languages/rdf/document.js';
import { prefixDeclarations, turtleStatements } from '../../languages/rdf/write-turtle.js';
import { readOntology } from '../../ontology/read.js';
import { WrittenDocument } from '../../ontology/read/written.js';
import { OntideError } from '../../values/errors.js';
import { groupBy } from '../../values/collections.js';
import { listSome } from '../../values/phrases.js';
import { kindOf } from '../../values/term.js';
import { documentNamed, type ProjectDocument } from '../project/documents.js';
import type { Project } from '../project/project.js';
import { STRIDE, type Work } from '../work.js';
import { prefixesOf, usablePrefixes } from './prefixes.js';

export interface Retraction {
  /** Turtle, in which the project's prefixes are known and the last dot may be left out. */
  readonly retract: string;
  /** Needed only if several have the statements. */
  readonly document?: string;
}

interface Finding {
  readonly document: ProjectDocument;
  readonly written: WrittenDocument;
  /** The keys of the statements that it has, by their triples. */
  readonly keys: ReadonlyMap<Triple, string>;
}

function readStatements(text: string, prefixes: RdfDocument['prefixes']): WrittenDocument {
  const read = (end: string): RdfDocument =>
    readRdf(
      { name: 'retract', text: `${prefixDeclarations(prefixes).join(' ')}\n${text}${end}` },
      { syntax: 'turtle' },
    );
  let rdf: RdfDocument;
  try {
    rdf = read('');
  } catch (error) {
    if (!(error instanceof OntideError) || !error.location) throw error;
    try {
      rdf = read('\n.');
    } catch {
      throw new OntideError(
        error.code,
        error.message,
        { ...error.location, line: error.location.line - 1 },
        error.hint,
      );
    }
  }
  return new WrittenDocument(rdf, readOntology([rdf]).usages);
}

/** What a statement shares with any other that has its key, and is quick to tell. */
function outlineOf({ subject, predicate, object }: Triple): string {
  return [subject, predicate, object].map((term) => (kindOf(term) === 'blank' ? '' : term)).join(' ');
}

function* findIn(written: WrittenDocument, wanted: ReadonlyMap<string, Triple>): Work<Map<Triple, string>> {
  const outlines = groupBy(wanted.values(), outlineOf);
  const keys = new Map<Triple, string>();
  for (const [at, triple] of written.rdf.triples.entries()) {
    const key = outlines.has(outlineOf(triple)) && written.isStatement(triple) && written.keyOf(triple);
    if (key && wanted.has(key)) keys.set(triple, key);
    if (at % STRIDE === 0) yield;
  }
  return keys;
}

/** A blank node stays for as long as another statement uses it. */
function* remainderOf({ written, keys }: Finding): Work<Triple[]> {
  const gone = new Set([...keys.keys()].flatMap((statement) => written.triplesOf(statement)));
  const { triples } = written.rdf;
  for (const [at, triple] of triples.entries()) {
    if (!gone.has(triple)) for (const part of written.triplesOf(triple)) gone.delete(part);
    if (at % STRIDE === 0) yield;
  }
  return triples.filter((triple) => !gone.has(triple));
}

/** The document, and its new text unless nothing is left of it. */
export function* retracted(
  project: Project,
  { retract, document: name }: Retraction,
): Work<{ old: ProjectDocument; text: string | undefined }> {
  const prefixes = prefixesOf(project);
  const asked = readStatements(retract, prefixes);
  const statements = asked.rdf.triples.filter((triple) => asked.isStatement(triple));
  const wanted = new Map(statements.map((triple) => [asked.keyOf(triple), triple]));
  if (wanted.size === 0) {
    throw new OntideError(
      'invalid',
      'there is no statement to retract',
      undefined,
      'Write one as in :A rdfs:subClassOf :B.',
    );
  }
  const documents =
    name === undefined
      ? project.documents.filter(({ kind }) => kind === 'ontology')
      : [documentNamed(project.documents, 'ontology', name)];
  const findings: Finding[] = [];
  for (const document of documents) {
    const written = new WrittenDocument(document.rdf, project.ontology.usages);
    const keys = yield* findIn(written, wanted);
    if (keys.size > 0) findings.push({ document, written, keys });
  }
  const found = new Set(findings.flatMap(({ keys }) => [...keys.values()]));
  for (const [key, triple] of wanted) {
    if (found.has(key)) continue;
    const message = `${name === undefined ? 'the ontology' : `the document ${name}`} does not state ${asked.textOf(triple, prefixes).slice(0, -2)}`;
    const hint = 'Only what is stated can be retracted, not what follows from it. GET /axioms lists the axioms.';
    throw new OntideError('unknown', message, undefined, hint);
  }
  if (findings.length > 1) {
    const message = `this is stated in several documents: ${listSome(findings.map(({ document }) => document.name))}`;
    throw new OntideError('invalid', message, undefined, 'Retract from one at a time, and name it as "document".');
  }
  const [{ document: old }] = findings;
  const remainder = yield* remainderOf(findings[0]);
  if (remainder.length === 0) return { old, text: undefined };
  const own = usablePrefixes(Object.entries(old.rdf.prefixes));
  const lines = [...prefixDeclarations(own), ''];
  for (const statement of turtleStatements(remainder, own, '\n  ')) {
    lines.push(statement);
    yield;
  }
  return { old, text: `${lines.join('\n')}\n` };
}
