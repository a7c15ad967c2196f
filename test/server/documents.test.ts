// /ontology/NAME and /data/NAME, and subscriptions that take changes, over real sockets.

import { describe, expect, it } from 'vitest';
import { B_IS_X, changingProject, kindedRows, ofClass } from '../runtime/changing-project.js';
import { second } from '../runtime/live-project.js';
import { EX, PREFIXES } from '../support/project.js';
import { Client, post, serverOf, type Message } from './client.js';

const RDFS = 'http://www.w3.org/2000/01/rdf-schema#';
const STATIC = `${PREFIXES}SELECT ?p { ?p a :X }`;
const TRIPLE = `<${EX}B> <${RDFS}subClassOf> <${EX}X>`;
const XML = `<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:rdfs="${RDFS}">
<rdf:Description rdf:about="${EX}B"><rdfs:subClassOf rdf:resource="${EX}X"/></rdf:Description></rdf:RDF>`;
const JSON_LD = JSON.stringify({ '@id': `${EX}B`, [`${RDFS}subClassOf`]: { '@id': `${EX}X` } });

async function started(queries: Record<string, string> = { q: STATIC }) {
  const url = await serverOf(changingProject(queries));
  const send = async (method: string, path: string, body?: string | Buffer, type = 'text/turtle') => {
    const response = await fetch(url + path, { method, body, headers: { 'Content-Type': type } });
    return { status: response.status, ...((await response.json()) as object) } as Message & { status: number };
  };
  return {
    url,
    send,
    push: (rows: string) => post(`${url}/streams/a`, 'application/json', JSON.stringify(kindedRows(rows))),
    latest: async () => valuesOf((await send('GET', '/queries/q/results')).bindings),
  };
}

function valuesOf(bindings: unknown): string[] {
  const rows = bindings as Record<string, { value: string }>[];
  return rows
    .map((row) => Object.values(row).map(({ value }) => value.replace(EX, ':')))
    .map((cells) => cells.join(' '));
}

function spell({ type, version, bindings, added, removed }: Message): string {
  const signed = (sign: string, rows: unknown = []): string[] =>
    valuesOf(rows)
      .sort()
      .map((value) => sign + value);
  return [type, version, ...signed('', bindings), ...signed('+', added), ...signed('-', removed)].join(' ');
}

describe('a document', () => {
  it.each([
    ['text/turtle; charset=utf-8', B_IS_X, 'text/turtle'],
    ['application/n-triples', `${TRIPLE} .`, 'text/turtle'],
    ['application/trig', `<${EX}g> { ${TRIPLE} }`, 'application/trig'],
    ['application/n-quads', `${TRIPLE} <${EX}g> .`, 'application/n-quads'],
    ['application/rdf+xml', XML, 'application/rdf+xml'],
    ['application/ld+json', JSON_LD, 'application/ld+json'],
  ])('of type %s is put, with or without its type, shown and retracted', async (type, text, shown) => {
    const { url, send, latest } = await started();
    for (const [round, sentAs] of [type, 'application/x-www-form-urlencoded', ''].entries()) {
      const version = 2 * round + 2;
      expect(await send('PUT', '/ontology/more', text, sentAs)).toEqual({
        status: 201,
        name: 'more',
        version,
        replanned: ['q'],
        warnings: [],
      });
      expect(await latest()).toEqual([':p1', ':p2']);
      const response = await fetch(`${url}/ontology/more`);
      expect([response.headers.get('Content-Type')?.split(';')[0], await response.text()]).toEqual([shown, text]);
      expect(await send('DELETE', '/ontology/more')).toMatchObject({ status: 200, version: version + 1 });
      expect(await latest()).toEqual([':p1']);
    }
  });

  it("may be one of the project's files", async () => {
    const { url, send, latest } = await started();
    expect(await (await fetch(`${url}/ontology/base`)).text()).toMatch(/:A rdfs:subClassOf :X/);
    expect(await send('PUT', '/ontology/base.ttl', B_IS_X)).toMatchObject({ status: 200, name: 'base' });
    expect(await send('PUT', '/data/site', `${PREFIXES}:p3 a :B .`)).toMatchObject({ status: 200, version: 3 });
    expect(await latest()).toEqual([':p3']);
    expect(await send('GET', '/data')).toMatchObject({ version: 3, documents: [{ name: 'site', triples: 1 }] });
    expect(await send('GET', '/ontology')).toMatchObject({ version: 3, documents: [{ name: 'base' }] });
  });

  it('may be long, and has a fault far into it placed', async () => {
    const { send, latest } = await started();
    const lines = Array.from(
      { length: 9000 },
      (_, at) => `:thing${at} rdfs:comment """${'a line\n'.repeat(30)}""" .\n`,
    );
    const text = `${PREFIXES}${lines.join('')}:p3 a :A .`;
    expect(await send('PUT', '/data/big', `${text} :p4 a ; .`)).toMatchObject({ status: 400, line: 9000 * 31 + 2 });
    expect(await send('PUT', '/data/big', text)).toMatchObject({ status: 201 });
    expect(await latest()).toEqual([':p1', ':p3']);
  });

  it('is seen by a request that follows the registration of a slow query at once', async () => {
    const { send, latest } = await started();
    await send('PUT', '/data/site', PREFIXES + Array.from({ length: 600 }, (_, at) => `:p${at} a :A .`).join('\n'));
    await send('PUT', '/queries/q', `${PREFIXES}SELECT (COUNT(*) AS ?n) { ?p a :X . ?q a :X }`);
    expect(await latest()).toEqual(['360000']);
  });

  it('may go into a named graph', async () => {
    const { send, latest } = await started({ q: `${PREFIXES}SELECT ?g ?p { GRAPH ?g { ?p a :X } }` });
    await send('PUT', `/data/more?graph=${EX}g`, `${PREFIXES}:p3 a :A .`);
    expect(await latest()).toEqual([':g :p3']);
  });

  it.each([
    [
      'PUT',
      '/ontology/base',
      `${B_IS_X}\n:C rdfs:subClassOf ; .`,
      'text/turtle',
      { status: 400, code: 'syntax', line: 3, column: 20 },
    ],
    [
      'PUT',
      '/ontology/base',
      `${B_IS_X}\n:C rdfs:subClassOf ; .`,
      'text/plain',
      { status: 400, code: 'syntax', line: 3 },
    ],
    ['PUT', '/ontology/base', XML.slice(0, -9), 'application/rdf+xml', { status: 400, code: 'syntax', line: 2 }],
    ['PUT', '/data/site', '{ "@id": ', 'application/ld+json', { status: 400, code: 'syntax', line: 1 }],
    [
      'PUT',
      '/data/site',
      Buffer.from([35, 10, 35, 0xff]),
      'text/turtle; charset=utf-8',
      { status: 400, line: 2, column: 2 },
    ],
    ['PUT', '/data/site', 'a,b', 'text/csv', { status: 415 }],
    ['PUT', '/data/site?graph=g', '', 'text/turtle', { status: 400 }],
    ['PUT', '/data/site?dryrun', '', 'text/turtle', { status: 400 }],
    ['PUT', '/data/site?dry-run=perhaps', '', 'text/turtle', { status: 400 }],
    ['PUT', '/data/a%2Fb', '', 'text/turtle', { status: 400 }],
    ['POST', '/data/site', '', 'text/turtle', { status: 405 }],
    [
      'DELETE',
      '/ontology/bass',
      undefined,
      '',
      { status: 404, detail: expect.stringMatching(/Did you mean base/) as string },
    ],
    ['GET', '/data/base', undefined, '', { status: 404 }],
  ])('is left as it was by a faulty %s %s', async (method, path, body, type, problem) => {
    const { send } = await started();
    expect(await send(method, path, body, type)).toMatchObject(problem);
    expect(spell(await send('GET', '/queries/q/results'))).toBe('results 1 :p1');
  });

  it('stays if a registered query needs it', async () => {
    const { send } = await started();
    await send('PUT', `/data/more?graph=${EX}g`, `${PREFIXES}:p3 a :A .`);
    await send('PUT', '/queries/named', `${PREFIXES}SELECT * FROM :g { ?s ?p ?o }`);
    expect(await send('DELETE', '/data/more')).toMatchObject({
      status: 409,
      detail: expect.stringMatching(/query named/) as string,
    });
  });
});

describe('a dry run', () => {
  it('tells what each query would gain and lose at its latest instant, and changes nothing', async () => {
    const window = 'RANGE PT30S STEP PT10S';
    const queries = { q: STATIC, w: ofClass(':X', window, { operator: 'ISTREAM' }), c: ofClass(':C', window) };
    const { send, push, latest } = await started(queries);
    const effects = async (method: string, path: string, body?: string): Promise<unknown[]> => {
      const reply = await send(method, path, body);
      expect(reply).toMatchObject({ status: 200, dryRun: true, version: 1, replanned: ['q', 'w'] });
      return (reply.queries as Message[]).map(({ query, time, gained, lost, added, removed }) => [
        query,
        time,
        gained,
        lost,
        valuesOf(added).slice(0, 2),
        valuesOf(removed),
      ]);
    };
    expect((await effects('PUT', '/ontology/more?dry-run', B_IS_X))[1]).toEqual(['w', undefined, 0, 0, [], []]);
    await push(`A1@1 ${'B2@2 '.repeat(150)}B3@21`);
    expect(await effects('PUT', '/ontology/base?dry-run', B_IS_X)).toEqual([
      ['q', undefined, 1, 1, [':p2'], [':p1']],
      ['w', second(20), 150, 1, ['2', '2'], ['1']],
    ]);
    expect((await effects('DELETE', '/ontology/base?dry-run=true'))[1]).toEqual(['w', second(20), 0, 1, [], ['1']]);
    expect([await latest(), (await send('GET', '/ontology/more')).status]).toEqual([[':p1'], 404]);
  });
});

describe('a subscription to changes', () => {
  it.each([
    [STATIC, ['results 1 :p1', 'changes 2 +:p2', 'changes 4 -:p1 -:p2']],
    [`${PREFIXES}ASK { :p2 a :X }`, ['results 1 false', 'changes 2 +true -false', 'changes 4 +false -true']],
    [
      `${PREFIXES}CONSTRUCT { ?p :is :x } { ?p a :X }`,
      ['results 1 :p1 :is :x', 'changes 2 +:p2 :is :x', 'changes 4 -:p1 :is :x -:p2 :is :x'],
    ],
  ])('follows a query that reads no stream', async (text, expected) => {
    const { url, send } = await started({ q: text });
    const client = await Client.connect(url);
    await client.ask({ type: 'subscribe', id: 1, query: 'q', mode: 'changes' });
    const snapshot = await client.next();
    await send('PUT', '/ontology/more', B_IS_X);
    await send('PUT', '/data/more', `${PREFIXES}:p1 :colour "red" .`);
    await send('DELETE', '/data/site');
    expect([snapshot, await client.next(), await client.next()].map(spell)).toEqual(expected);
  });

  it.each(['RSTREAM', 'ISTREAM', 'DSTREAM'])('follows the whole answer of %s', async (operator) => {
    const { url, send, push } = await started({ q: ofClass(':X', 'RANGE PT20S STEP PT10S', { operator }) });
    await push('A1@1 A1@2 B2@3 A1@11');
    const client = await Client.connect(url);
    await client.ask({ type: 'subscribe', id: 1, query: 'q', mode: 'changes' });
    expect(await client.next()).toMatchObject({ type: 'results', time: second(10), bindings: { length: 2 } });
    await send('PUT', '/ontology/more', B_IS_X);
    await push('C0@55');
    const messages = await client.until(({ time }) => time === second(50));
    expect(messages.filter(({ type }) => type !== 'progress').map(spell)).toEqual([
      'changes 2 +1 +2',
      'changes 2 -1 -1 -2',
      'changes 2 -1',
    ]);
  });

  it('takes the rows of a NOW window away again', async () => {
    const { url, push } = await started();
    const client = await Client.connect(url);
    await client.ask({ type: 'subscribe', id: 1, text: ofClass(':X', 'NOW'), mode: 'changes' });
    await push('A1@1 C0@2');
    expect((await client.until(({ type }) => type === 'changes')).map(spell)).toEqual(['results 1 1', 'changes 1 -1']);
  });

  it('resumes as server-sent events, with no second snapshot', async () => {
    const { url, push } = await started({ q: ofClass(':X', 'RANGE PT20S STEP PT10S') });
    await push('A1@1 A2@11 C0@21');
    const headers = { Accept: 'text/event-stream', 'Last-Event-ID': second(10) };
    const { body } = await fetch(`${url}/queries/q/results?mode=changes`, { headers });
    let text = '';
    for await (const piece of body?.pipeThrough(new TextDecoderStream()) ?? []) {
      if (/id: .*\n.*\n\n/.test((text += piece))) break;
    }
    const messages = [...text.matchAll(/^data: (.*)$/gm)].map(([, data]) => JSON.parse(data) as Message);
    expect(messages.map(spell)).toEqual(['subscribed 1', 'changes 1 +2']);
  });

  it('ends when its query is replaced', async () => {
    const { url, send } = await started();
    const client = await Client.connect(url);
    await client.ask({ type: 'subscribe', id: 1, query: 'q', mode: 'changes' });
    await client.next();
    await send('PUT', '/queries/q', `${PREFIXES}SELECT ?p { ?p a :B }`);
    expect(await client.next()).toMatchObject({ type: 'error', code: 'replaced' });
  });
});
