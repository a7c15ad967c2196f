import { join } from 'node:path';
import type { Router } from 'express';
import { describe, expect, it, onTestFinished } from 'vitest';
import * as z from 'zod';
import { Service } from '../../src/runtime/live/service.js';
import { loadProject } from '../../src/runtime/project/project.js';
import { Access } from '../../src/server/access.js';
import { createApp } from '../../src/server/app.js';
import { ROOT } from '../support/command.js';
import { PREFIXES } from '../support/project.js';
import { ask, Client, serverOf } from './client.js';

type Content = Record<string, { schema?: object }>;

interface Operation {
  operationId: string;
  summary: string;
  parameters: { name: string; in: string; required: boolean; schema: object }[];
  requestBody?: { content: Content };
  responses: Record<string, { description: string; content?: Content }>;
}

interface OpenApi {
  openapi: string;
  paths: Record<string, Record<string, Operation>>;
  components: { schemas: Record<string, object> };
}

const LIVE_PLANT = join(ROOT, 'examples/plant/live.yaml');
const PLANT = `${PREFIXES}PREFIX p: <http://example.org/plant#>\n`;

async function served(): Promise<{ url: string; document: OpenApi }> {
  const url = await serverOf(LIVE_PLANT);
  return { url, document: (await ask<OpenApi>(`${url}/openapi.json`))[1] };
}

function operationsOf({ paths }: OpenApi): (Operation & { method: string; path: string })[] {
  return Object.entries(paths).flatMap(([path, item]) =>
    Object.entries(item).map(([method, operation]) => ({ ...operation, method, path })),
  );
}

/** By the document as it is published, and with no key that it does not name. */
function validator({ components }: OpenApi, schema: object): z.ZodType {
  const text = JSON.stringify({ ...schema, $defs: components.schemas }).replaceAll('#/components/schemas/', '#/$defs/');
  const closed = (_: string, value: { type?: unknown; properties?: object } | null): unknown =>
    value?.type === 'object' && value.properties ? { additionalProperties: false, ...value } : value;
  return z.fromJSONSchema(JSON.parse(text, closed) as z.core.JSONSchema.JSONSchema);
}

function routesIn({ stack }: Router): string[] {
  return stack.flatMap(({ route, handle }) => {
    if (!route) return 'stack' in handle ? routesIn(handle as Router) : [];
    return route.stack.flatMap(({ method }) => (method ? `${method} ${route.path.replace(/:(\w+)/g, '{$1}')}` : []));
  });
}

describe('/openapi.json', () => {
  it('has the routes that the app serves, and no others', async () => {
    const service = await Service.open(await loadProject(LIVE_PLANT));
    onTestFinished(() => service.close());
    const described = operationsOf((await served()).document).map(({ method, path }) => `${method} ${path}`);
    expect(new Set(described)).toEqual(
      new Set(
        routesIn(createApp(service, new Access(service.project.access, { host: '127.0.0.1' }), () => undefined).router),
      ),
    );
  });

  it('is OpenAPI 3.1, and has each component that it refers to', async () => {
    const { document } = await served();
    expect(document).toMatchObject({ openapi: '3.1.0', info: { title: 'Ontide', version: expect.any(String) } });
    const operations = operationsOf(document);
    expect(new Set(operations.map(({ operationId }) => operationId)).size).toBe(operations.length);
    for (const { path, method, parameters, requestBody, responses } of operations) {
      const inPath = parameters.filter((each) => each.in === 'path' && each.required).map(({ name }) => `{${name}}`);
      expect(inPath).toEqual(path.match(/\{\w+\}/g) ?? []);
      for (const each of parameters) expect(each).toMatchObject({ schema: { type: expect.any(String) } });
      expect(requestBody !== undefined).toBe(['post', 'put', 'patch'].includes(method));
      for (const [status, { description }] of Object.entries(responses))
        expect(`${status} ${description}`).toMatch(/^([12]\d\d|default) [A-Z]/);
    }
    const references = Array.from(JSON.stringify(document).matchAll(/"\$ref":"([^"]*)"/g), (match) => match[1]);
    const names = Object.keys(document.components.schemas);
    const unused = ['ClientMessage', 'ServerMessage'];
    const used = names.filter((name) => !unused.includes(name)).map((name) => `#/components/schemas/${name}`);
    expect(new Set(references)).toEqual(new Set(used));
    for (const name of names) expect(name).toMatch(/^[A-Z][A-Za-z]+$/);
  });

  it('describes the real replies of every route, and the requests that got them', async () => {
    const { url, document } = await served();
    const { text } = (await ask(`${url}/queries/failures`))[1] as { text: string };
    const rows = [
      { ts: '2026-03-01T10:00:01Z', machine: 'pump1', kind: 'SealLeak' },
      { ts: '2026-03-01T10:00:01Z', machine: 'pump2', kind: 'Inspection' },
      { ts: 'soon' },
    ];
    const axioms = `${PLANT}p:Inspection rdfs:subClassOf p:Failure . p:Pump owl:hasKey ( p:code ) .`;
    const requests: [status: number, request: string, body?: string | object][] = [
      [204, 'get /queries/failures/results'],
      [200, 'post /streams/events?watermark=2026-03-01T10:00:02Z', rows],
      [200, 'post /streams/readings/watermark', { time: '2026-03-01T10:00:02Z' }],
      [200, 'get /streams/readings'],
      [200, 'get /queries/failures/results'],
      [200, 'get /queries/failures/why?machine=:pump2'],
      [200, 'post /queries/failures/why', { answer: { machine: ':pump1' } }],
      [200, 'post /why', { text, time: '2026-03-01T10:00:01.5Z' }],
      [200, 'post /check?plan', text.replace(':code', ':coed')],
      [200, 'post /check', 'SELECT'],
      [201, 'put /queries/more', text],
      [200, 'put /queries/more', text],
      [200, 'put /ontology/more?dry-run', axioms],
      [201, 'put /ontology/more', axioms],
      [201, 'put /data/more?graph=urn:g:1', `${PLANT}p:pump9 a p:Pump ; rdfs:label "Neun"@de .`],
      [200, 'post /sparql', 'SELECT * { GRAPH ?g { ?s ?p ?o } }'],
      ...['/', '/healthz', '/readyz', '/openapi.json', '/streams', '/queries', '/queries/more', '/queries/more/plan']
        .concat('/ontology', '/ontology/more', '/data', '/data/more', '/vocabulary', '/axioms', '/sparql?query=ASK{}')
        .map((path): [number, string] => [200, `get ${path}`]),
      [200, 'patch /ontology', { retract: ':Inspection rdfs:subClassOf :Failure' }],
      [200, 'delete /ontology/more'],
      [200, 'delete /data/more'],
      [204, 'delete /queries/more'],
      [400, 'put /queries/more', 'SELECT'],
      [200, 'post /streams/events', [{ ts: 'noon' }]],
      [200, 'get /streams/events/rejected'],
      [200, 'post /streams/events/rejected/resend', { rows: [{ id: 1 }] }],
      [200, 'delete /streams/events/rejected?ids=1'],
      [200, 'get /metrics'],
      [400, 'get /backup'],
      [426, 'get /ws'],
    ];
    const operations = operationsOf(document);
    const untried = new Set(operations);
    for (const [status, request, body] of requests) {
      const [method, target] = request.split(' ');
      const isAt = (path: string): boolean => new RegExp(`^${path.replace('{name}', '\\w+')}(\\?|$)`).test(target);
      const [operation] = operations.filter((each) => each.method === method && isAt(each.path));
      untried.delete(operation);
      const offered = operation.requestBody?.content ?? {};
      const sent = typeof body === 'object' ? 'application/json' : Object.keys(offered)[0];
      if (typeof body === 'object') validator(document, offered[sent].schema ?? {}).parse(body);
      const response = await fetch(url + target, {
        method: method.toUpperCase(),
        headers: sent ? { 'Content-Type': sent } : {},
        body: typeof body === 'object' ? JSON.stringify(body) : body,
      });
      expect(response.status, request).toBe(status);
      const { content = {} } = operation.responses[status < 400 ? status : 'default'];
      const type = response.headers.get('Content-Type')?.split(';')[0];
      expect(type === undefined ? Object.keys(content).length === 0 : type in content, request).toBe(true);
      if (!type?.endsWith('json')) continue;
      const { error } = validator(document, content[type].schema ?? z.NEVER).safeParse(await response.json());
      expect(error?.issues, request).toBeUndefined();
    }
    expect([...untried]).toEqual([]);
  });

  it('describes what is said on a WebSocket', async () => {
    const { url, document } = await served();
    const [sent, received] = ['ClientMessage', 'ServerMessage'].map((name) =>
      validator(document, document.components.schemas[name]),
    );
    const client = await Client.connect(url);
    const rows = [{ ts: '2026-03-01T10:00:01Z', machine: 'pump1', kind: 'SealLeak' }, { ts: '2026-03-01T10:00:00Z' }];
    for (const message of [
      { type: 'ping' },
      { type: 'subscribe', id: 1, query: 'failures' },
      { type: 'subscribe', id: 'b', query: 'failures', mode: 'changes' },
      { type: 'unsubscribe', id: 'c' },
      { type: 'push', stream: 'events', rows, watermark: '2026-03-01T10:00:09Z' },
    ]) {
      client.send(sent.parse(message) as object);
    }
    const types = new Set<string>();
    await client.until((message) => types.add((received.parse(message) as { type: string }).type).size === 7);
    expect(types).toEqual(new Set(['pong', 'subscribed', 'error', 'ack', 'results', 'changes', 'progress']));
  });

  it('has its schemas refuse faulty requests, in plain words', async () => {
    const { url } = await served();
    const cases: [string, string, string | object | undefined, RegExp][] = [
      ['POST', '/check?paln', '', /^unknown parameter paln\. .*Did you mean plan\?/],
      ['POST', '/check?plan=perhaps', '', /^plan cannot be "perhaps"\. Write \?plan alone\.$/],
      ['POST', '/why', undefined, /^"text" is missing$/],
      ['POST', '/why', { txet: 'ASK {}' }, /^unknown key "txet"\. .*Did you mean text\?/],
      ['POST', '/why', [], /^the body must be a JSON object$/],
      ['PATCH', '/ontology', { retract: 1 }, /^"retract" must be a string$/],
      ['POST', '/queries/failures/why', '7', /^the body must be a JSON object\. Send/],
      ['GET', '/queries/failures/results?mode=change', undefined, /^unknown mode "change"\. .*Did you mean changes\?/],
      ['GET', '/sparql?query=ASK{}&named-graph-uri=a b', undefined, /^"a b" is not an IRI$/],
    ];
    for (const [method, path, body, detail] of cases) {
      expect(await ask(url + path, method, body)).toMatchObject([400, { detail: expect.stringMatching(detail) }]);
    }
  });
});
