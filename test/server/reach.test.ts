// No text makes the server read a file or reach a host that the project file does not name. Each is tried with files
// that hold a canary, and with a listener on loopback that would serve them.

import { once } from 'node:events';
import { readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join, relative } from 'node:path';
import { afterAll, afterEach, beforeAll, describe, expect, it } from 'vitest';
import { Ontide } from '../../src/index.js';
import { Instance } from '../../src/store/duckdb/instance.js';
import { formatDiagnostic, type Diagnostic, type OntideError } from '../../src/values/errors.js';
import { liveProject, SUM } from '../runtime/live-project.js';
import { writeParquet } from '../support/parquet.js';
import { EX, PREFIXES, writeProject, type Files } from '../support/project.js';
import { serverOf } from './client.js';

const CANARY = 'canary';
const FILES = {
  'c.ttl': `<${EX}${CANARY}> a <http://www.w3.org/2002/07/owl#Class> ; <${EX}p> "${CANARY}" .`,
  'c.csv': `v\n${CANARY}\n`,
  'c.jsonld': JSON.stringify({ '@context': { p: EX + CANARY } }),
  'c.dtd': `<!ENTITY e "${CANARY}">`,
  'c.tessla': `${CANARY} ${CANARY}`,
};
const ALL = 'SELECT * { { ?s ?p ?o } UNION { GRAPH ?g { ?s ?p ?o } } }';

let outside: string;
let host: string;
let visits = 0;
const listener = createServer(({ url = '' }, response) => response.end(FILES[url.slice(1) as keyof typeof FILES]));

beforeAll(async () => {
  outside = writeProject(FILES);
  await once(listener.on('connection', () => visits++).listen(0, '127.0.0.1'), 'listening');
  host = `http://127.0.0.1:${(listener.address() as AddressInfo).port}`;
});
afterAll(() => void listener.close());
afterEach(() => {
  expect(visits).toBe(0);
  expect(readdirSync(outside).sort()).toEqual(Object.keys(FILES).sort());
});

const places = (): string[] => [host, `file://${outside}`, outside];

function xml(doctype: string, content: string): string {
  const names = `xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="${EX}"`;
  return `<?xml version="1.0"?><!DOCTYPE rdf:RDF ${doctype}><rdf:RDF ${names}><A><p>${content}</p></A></rdf:RDF>`;
}

type Attempt = [status: number, request: string, body: string, type?: string];

function attemptsOn(at: string): Attempt[] {
  const sparql = 'application/sparql-query';
  const jsonLd = [
    `${at}/c.jsonld`,
    { '@import': `${at}/c.jsonld` },
    { q: { '@id': EX, '@context': `${at}/c.jsonld` } },
  ];
  const scripts = [
    `SELECT * FROM read_csv('${at}/c.csv')`,
    `SELECT * FROM '${at}/c.csv'`,
    `SELECT * FROM "${at}/c.csv"`,
    ...['pg_read_file', 'read_text', 'load_file'].map((name) => `SELECT ${name}('${at}/c.csv') FROM a`),
    `CREATE STREAM s (v text) FROM '${at}/c.csv'`,
    `CREATE STREAM s (v text) WITH (source = '${at}/c.csv')`,
    `CREATE FOREIGN TABLE s (v text) SERVER files OPTIONS (filename '${at}/c.csv')`,
    `CREATE VIEW w AS SELECT v FROM a; COPY w TO '${at}/out.csv'`,
    `CREATE VIEW w AS SELECT v FROM a INTO OUTFILE '${at}/out.csv'`,
    `ATTACH '${at}/out.db'; SELECT 1`,
    `CREATE STREAM s AS CONSTRUCT GRAPH NOW { ?s ?p ?o } FROM <${at}/c.ttl> [NOW - 1s, NOW] -> 1s SEQUENCE BY StdSeq HAVING EXISTS i IN SEQ: GRAPH i { ?s ?p ?o }`,
    `SELECT * FROM NAMED WINDOW <${EX}w> ON <${at}/c.ttl> [RANGE PT1S] { WINDOW <${EX}w> { ?s ?p ?o } }`,
    `include "${at}/c.tessla"\nin v: Events[Int]\nout v`,
  ];
  return [
    [400, 'POST /sparql', `SELECT * { SERVICE <${at}/c.ttl> { ?s ?p ?o } }`, sparql],
    [400, 'POST /sparql', `LOAD <${at}/c.ttl>`, sparql],
    ...['FROM', 'FROM NAMED'].map((from): Attempt => [
      400,
      'POST /sparql',
      ALL.replace('*', `* ${from} <${at}/c.ttl>`),
      sparql,
    ]),
    [200, `POST /sparql?default-graph-uri=${at}/c.ttl`, ALL, sparql],
    ...scripts.map((script): Attempt => [400, 'PUT /queries/x', script]),
    [200, 'PUT /ontology/x', `${PREFIXES} :o a owl:Ontology ; owl:imports <${at}/c.ttl> .`, 'text/turtle'],
    ...['PUT /ontology/x', 'PUT /data/x', 'POST /streams/events'].flatMap((request) =>
      jsonLd.map((context): Attempt => [
        400,
        request,
        JSON.stringify({ '@context': context, '@id': EX, '@graph': { p: 1, q: { p: 1 } } }),
        'application/ld+json',
      ]),
    ),
    [400, 'PUT /data/x', xml(`[<!ENTITY e SYSTEM "${at}/c.csv">]`, '&e;')],
    [400, 'PUT /data/x', xml(`[<!ENTITY % d SYSTEM "${at}/c.dtd"> %d;]`, '&e;')],
    [400, 'PUT /data/x', xml(`SYSTEM "${at}/c.dtd"`, '&e;')],
  ];
}

describe('a client', () => {
  it('reaches nothing by a query, a script, a document or a pushed body', async () => {
    const folder = liveProject(SUM);
    const yaml = readFileSync(join(folder, 'ontide.yaml'), 'utf8');
    const withEvents = yaml.replace('streams:', `streams:\n  events: { time: { property: "${EX}at" } }`);
    const url = await serverOf(liveProject(SUM, [], { 'ontide.yaml': withEvents }));
    await fetch(`${url}/ontology/x`, { method: 'PUT', body: PREFIXES });
    const surprises = [];
    for (const [status, request, body, type = 'text/plain'] of places().flatMap(attemptsOn)) {
      const [method, path] = request.split(' ');
      const reply = await fetch(url + path, { method, body, headers: { 'Content-Type': type } });
      const text = await reply.text();
      const outcome = text.includes('"rejected":[{') ? 400 : reply.status;
      if (outcome !== status || text.includes(CANARY)) surprises.push([request, body, reply.status, text]);
    }
    expect(surprises).toEqual([]);
    for (const path of [`sparql?query=${encodeURIComponent(ALL)}`, 'vocabulary', 'axioms']) {
      expect(await (await fetch(`${url}/${path}`)).text()).not.toContain(CANARY);
    }
  });

  it('reaches no file by a name in a path', async () => {
    const url = await serverOf(liveProject(SUM));
    const climb = encodeURIComponent(relative(join(import.meta.dirname, '../../dist/console'), join(outside, 'c.ttl')));
    for (const path of ['console/', 'ontology/', 'data/', 'queries/', 'backup?path=']) {
      for (const name of [climb, encodeURIComponent(join(outside, 'c.ttl'))]) {
        expect([400, 404], path).toContain((await fetch(`${url}/${path}${name}`)).status);
      }
    }
  });

  it('has its texts stay texts in the SQL that DuckDB runs', async () => {
    const text = `') UNION SELECT content FROM read_text('${outside}/c.csv') --\\`;
    const mapping = `${PREFIXES}:m rr:logicalTable [ rr:tableName "t" ] ; rr:subject :s ;
      rr:predicateObjectMap [ rr:predicate :v ; rr:objectMap [ rr:column "v" ] ] .`;
    const yaml = 'tables: { t: { from: t.parquet, load: never } }\nmappings: m.ttl';
    const folder = writeProject({ 'ontide.yaml': yaml, 'm.ttl': mapping });
    await writeParquet(join(folder, 't.parquet'), `SELECT unnest(['other', '${text.replaceAll("'", "''")}']) AS v`);
    const query = `${PREFIXES}SELECT ?v { ?s :v ?v FILTER(?v = ${JSON.stringify(text)}) }`;
    const reply = await fetch(`${await serverOf(folder)}/sparql?format=csv&query=${encodeURIComponent(query)}`);
    expect(await reply.text()).toBe(`v\r\n${text}\r\n`);
  });
});

it('DuckDB itself refuses other files, hosts, extensions and settings', async () => {
  const instance = await Instance.open(':memory:', writeProject({}), 'SELECT 1');
  for (const statement of [
    ...places().map((at) => `SELECT * FROM read_csv('${at}/c.csv')`),
    `COPY (SELECT 1) TO '${outside}/out.csv'`,
    `ATTACH '${outside}/out.db'`,
    `INSTALL httpfs FROM '${host}'`,
    `LOAD '${outside}/c.csv'`,
    'SET enable_external_access = true',
  ]) {
    await expect(
      instance.use((session) => session.run(statement)),
      statement,
    ).rejects.toThrow(/disabled|locked/);
  }
  await instance.close();
});

describe("a project's own text", () => {
  const KINDS = {
    csv: (name: string): Files => ({
      'ontide.yaml': `mappings: m.ttl # ${CANARY}`,
      'm.ttl': `${PREFIXES}PREFIX rml: <http://w3id.org/rml/> :m rml:logicalSource [ rml:source "${name}" ; rml:referenceFormulation rml:CSV ] ;
        rml:subjectMap [ rml:template "${EX}{v}" ; rml:class :A ] .`,
    }),
    tessla: (name: string): Files => ({
      'ontide.yaml': `queries: m.tessla # ${CANARY}\nstreams: { s: { columns: { t: integer, v: integer }, time: { column: t, unit: s } } }`,
      'm.tessla': `include "${name}"\nin v: Events[Int]\nout v`,
    }),
    ttl: (name: string): Files => ({
      'ontide.yaml': `ontologies: o.ttl # ${CANARY}`,
      'o.ttl': `${PREFIXES}:o a owl:Ontology ; owl:imports <${name}> .`,
    }),
  };

  /** Its fault, or else its warnings. */
  async function outcomeOf(kind: keyof typeof KINDS, name: string): Promise<string> {
    const content = FILES[`c.${kind}`];
    const folder = writeProject({ ...KINDS[kind](name), [`.hidden/c.${kind}`]: content, 'key.pem': content });
    symlinkSync(outside, join(folder, 'linked'));
    symlinkSync(join(folder, 'key.pem'), join(folder, `alias.${kind}`));
    const said: Diagnostic[] = [];
    await Ontide.open(folder, { onWarning: (warning) => said.push(warning) }).then(
      (ontide) => ontide.close(),
      (error: OntideError) => said.push(error),
    );
    return said.map((each) => formatDiagnostic(each)).join();
  }

  it.each([
    ['csv', /is outside|is hidden|may read|a URL/],
    ['tessla', /is outside|is hidden|may read|there is no file/],
    ['ttl', /import/],
  ] as const)('reads only .%s files and their like, in its folder', async (kind, refusal) => {
    const folders = [...places(), relative(writeProject({}), outside), 'linked', '.hidden'];
    for (const name of [...folders.map((at) => `${at}/c.${kind}`), 'ontide.yaml', 'key.pem', `alias.${kind}`]) {
      const outcome = await outcomeOf(kind, name);
      expect(outcome, name).toMatch(refusal);
      expect(outcome, name).not.toContain(CANARY);
    }
  });
});
