// The W3C's protocol cases for the query operation, against a server on the loopback address. The graphs that a case
// names are the project's own data, so nothing is fetched.

import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import type * as RDF from '@rdfjs/types';
import { Parser } from 'n3';
import { Service } from '../../src/runtime/live/service.js';
import { loadProject } from '../../src/runtime/project/project.js';
import { listen } from '../../src/server/server.js';
import { withProject, type Note, type Suite } from '../suite.js';
import { Description, readQuads } from './rdf-file.js';

const MANIFEST = 'w3c-sparql/sparql11/protocol/manifest.ttl';
const MF = 'http://www.w3.org/2001/sw/DataAccess/tests/test-manifest#';
const UT = 'http://www.w3.org/2009/sparql/tests/test-update#';
const HT = 'http://www.w3.org/2011/http#';
const CNT = 'http://www.w3.org/2011/content#';
const LABEL = 'http://www.w3.org/2000/01/rdf-schema#label';

interface Results {
  readonly boolean?: boolean;
  readonly results?: { readonly bindings: unknown[] };
}

function requestOf(manifest: Description, request: RDF.Term): RequestInit {
  const text = (subject: RDF.Term, property: string): string => manifest.one(subject, property).value;
  const [body] = manifest.all(request, `${HT}body`).map((content) => {
    return Buffer.from(
      text(content, `${CNT}chars`),
      text(content, `${CNT}characterEncoding`) === 'UTF-16' ? 'utf16le' : 'utf8',
    );
  });
  const headers = manifest
    .members(request, `${HT}headers`)
    .map((header): [string, string] => [text(header, `${HT}fieldName`), text(header, `${HT}fieldValue`)]);
  return { method: text(request, `${HT}methodName`), headers, body, redirect: 'manual' };
}

/** Reads the body as its media type says. */
function formatOf(type: string, body: string): { readonly format: string; readonly boolean?: boolean } {
  if (type.startsWith('text/turtle')) return new Parser().parse(body) && { format: 'RDF' };
  if (!type.startsWith('application/sparql-results+json')) return { format: type };
  const { boolean, results } = JSON.parse(body) as Results;
  return { format: results?.bindings ? 'tabular' : typeof boolean, boolean };
}

async function exchange(manifest: Description, request: RDF.Term, url: string, note: Note): Promise<void> {
  const path = manifest.one(request, `${HT}absolutePath`).value;
  const init = requestOf(manifest, request);
  const response = await fetch(url + path, init);
  const body = await response.text();
  note(`${init.method} ${path}`, `${response.status} ${response.headers.get('Content-Type')}\n${body}`);
  const expected = (property: string): string[] =>
    manifest.all(manifest.one(request, `${HT}resp`), MF + property).map(({ value }) => value.replace(/^.*#/, ''));
  if (!expected('expectedStatus').includes(`StatusCode${Math.floor(response.status / 100)}xx`)) {
    throw new Error(`the status is ${response.status}: ${body}`);
  }
  if (!response.ok) return;
  const { format, boolean } = formatOf(response.headers.get('Content-Type') ?? '', body);
  if (expected('expectedFormat').some((wanted) => wanted !== format)) throw new Error(`the format is ${format}`);
  if (expected('expectedBoolean').some((wanted) => wanted !== String(boolean))) throw new Error(`it says ${boolean}`);
}

function run(manifest: Description, entry: RDF.Term, note: Note): Promise<void> {
  const data = manifest.all(entry, `${UT}graphData`).map((graph) => ({
    from: fileURLToPath(manifest.one(graph, `${UT}graph`).value),
    graph: manifest.one(graph, LABEL).value,
  }));
  return withProject({ 'ontide.yaml': JSON.stringify({ data }) }, async (folder) => {
    const onFault = (error: unknown): void => note('fault', String(error));
    const service = await Service.open(await loadProject(folder), { onFault });
    const server = await listen(service, { port: 0, host: '127.0.0.1', onFault });
    try {
      await service.start();
      for (const request of manifest.members(manifest.one(entry, `${MF}action`), `${HT}requests`)) {
        await exchange(manifest, request, server.url, note);
      }
    } finally {
      await service.close();
      await server.close();
    }
  });
}

export const W3C_PROTOCOL: Suite = {
  name: 'w3c-protocol',
  leastRate: 1,
  cases: async (folder) => {
    const manifest = new Description(await readQuads(pathToFileURL(join(folder, MANIFEST)).href));
    return manifest
      .members(null, `${MF}entries`)
      .map((entry) => ({ name: entry.value.replace(/^.*#/, ''), run: (note: Note) => run(manifest, entry, note) }))
      .filter(({ name }) => !name.includes('update'));
  },
};
