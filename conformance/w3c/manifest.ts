// Lists the cases of the W3C SPARQL suite from its manifests. Files are named by their URLs.

import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type * as RDF from '@rdfjs/types';
import { Description, readQuads } from './rdf-file.js';

const MF = 'http://www.w3.org/2001/sw/DataAccess/tests/test-manifest#';
const QT = 'http://www.w3.org/2001/sw/DataAccess/tests/test-query#';
const SD = 'http://www.w3.org/ns/sparql-service-description#';
const TYPE = 'http://www.w3.org/1999/02/22-rdf-syntax-ns#type';

/** These include every folder but those of federation, the protocol and entailment. */
const MANIFESTS = [
  'sparql10/manifest.ttl',
  'sparql11/manifest-sparql11-query.ttl',
  'sparql11/manifest-sparql11-results.ttl',
];

export interface SyntaxEntry {
  readonly kind: 'syntax';
  readonly name: string;
  readonly query: string;
  readonly wellFormed: boolean;
}

export interface EvaluationEntry {
  readonly kind: 'evaluation';
  readonly name: string;
  readonly query: string;
  readonly data: readonly string[];
  readonly namedGraphs: readonly string[];
  readonly result: string;
  /** The entailment regimes and OWL profiles under which the result holds, such as RDFS and QL. */
  readonly tags: readonly string[];
}

export type Entry = SyntaxEntry | EvaluationEntry;

const localName = ({ value }: RDF.Term): string => value.replace(/^.*[#/]/, '');

function readEntry(manifest: Description, entry: RDF.Term, folder: string): Entry {
  const name = `${folder}/${localName(entry)}`;
  const type = manifest.one(entry, TYPE).value.replace(MF, '');
  const action = manifest.one(entry, `${MF}action`);
  if (/^(Positive|Negative)SyntaxTest(11)?$/.test(type)) {
    return { kind: 'syntax', name, query: action.value, wellFormed: type.startsWith('Positive') };
  }
  if (type !== 'QueryEvaluationTest' && type !== 'CSVResultFormatTest') throw new Error(`${name} is a ${type}`);
  return {
    kind: 'evaluation',
    name,
    query: manifest.one(action, `${QT}query`).value,
    data: manifest.all(action, `${QT}data`).map(({ value }) => value),
    namedGraphs: manifest.all(action, `${QT}graphData`).map(({ value }) => value),
    result: manifest.one(entry, `${MF}result`).value,
    tags: [`${SD}entailmentRegime`, `${SD}EntailmentProfile`]
      .flatMap((property) => manifest.members(action, property))
      .map(localName),
  };
}

async function readManifest(url: string): Promise<Entry[]> {
  const manifest = new Description(await readQuads(url));
  const folder = url.split('/').slice(-3, -1).join('/');
  const included = await Promise.all(manifest.members(null, `${MF}include`).map(({ value }) => readManifest(value)));
  return [
    ...manifest.members(null, `${MF}entries`).map((entry) => readEntry(manifest, entry, folder)),
    ...included.flat(),
  ];
}

/** `folder` holds all the suites. */
export async function readEntries(folder: string, manifests: readonly string[] = MANIFESTS): Promise<Entry[]> {
  const urls = manifests.map((path) => pathToFileURL(join(folder, 'w3c-sparql', path)).href);
  return (await Promise.all(urls.map(readManifest))).flat();
}
