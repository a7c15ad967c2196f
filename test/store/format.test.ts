// A store that an earlier version wrote opens, with all that was put into it.

import { mkdirSync, readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { expect, onTestFinished, test } from 'vitest';
import { startOntide } from '../support/command.js';
import { EX, PREFIXES } from '../support/project.js';
import { newFolder } from '../support/store.js';

const FIXTURE = join(import.meta.dirname, '../fixtures/store-format-1');

type Bindings = Record<string, { value: string }>[];

const plain = (bindings: Bindings): string[] =>
  bindings.map((row) =>
    Object.values(row)
      .map(({ value }) => value.replace(EX, ''))
      .join(' '),
  );

test('a store of format 1 is served', async () => {
  const data = newFolder();
  mkdirSync(data);
  for (const name of readdirSync(join(FIXTURE, 'store'))) {
    writeFileSync(join(data, name.replace(/\.gz$/, '')), gunzipSync(readFileSync(join(FIXTURE, 'store', name))));
  }
  const server = startOntide(['serve', FIXTURE, '--port', '0', '--data-dir', data]);
  onTestFinished(() => server.stop('SIGKILL').then(() => undefined));
  const [url] = await server.printed(/http:\S+(?=\n)/);
  const post = async (path: string, type: string, body: string, headers = {}) => {
    const reply = await fetch(url + path, { method: 'POST', body, headers: { 'Content-Type': type, ...headers } });
    return reply.json();
  };
  const select = async (query: string): Promise<string[]> =>
    plain((await post('/sparql', 'application/sparql-query', PREFIXES + query)).results.bindings).sort();

  expect(await select('SELECT ?x ?p ?o { GRAPH <things> { ?x ?p ?o FILTER isLiteral(?o) } }')).toEqual([
    'late ts 2024-01-01T00:00:03Z',
    'second ts 2024-01-01T00:00:15Z',
    'third ts 2024-01-01T00:00:25Z',
    `unusual count 1${'0'.repeat(30)}`,
    'unusual ok false',
    `unusual price 0.${'0'.repeat(29)}1`,
    'unusual ratio NaN',
    'unusual text a\0b',
    'unusual ts 2024-01-01T00:00:02Z',
    'usual count -7',
    'usual day 2024-02-29',
    'usual ok true',
    'usual place POINT(1 2)',
    'usual price 12.5',
    'usual ratio 0.1',
    'usual text é',
    'usual ts 2024-01-01T00:00:01.000001Z',
  ]);
  expect(await select('SELECT ?x ?o { GRAPH <events> { ?x :says ?o FILTER (lang(?o) = "de") } }')).toEqual([
    'usual hallo',
  ]);
  expect(await (await fetch(`${url}/ontology/kinds`)).text()).toContain('subClassOf> :Machine');
  expect(await select('SELECT ?room { :usual :in ?room }')).toEqual(['hall']);

  // A retry gets the receipt of the first attempt.
  const rows = [
    { ts: '2024-01-01T00:00:03Z', id: 'late' },
    { ts: '2024-01-01T00:00:15Z', id: 'second' },
  ];
  const path = '/streams/things?watermark=2024-01-01T00:00:21Z';
  const receipt = await post(path, 'application/json', JSON.stringify(rows), { 'Idempotency-Key': 'one' });
  expect(receipt).toMatchObject({ accepted: 1, late: 1 });

  // The first answer was given before there were rooms, and the last is new.
  await post('/streams/things/watermark', 'application/json', '{ "time": "2024-01-01T00:00:31Z" }');
  const headers = { Accept: 'text/event-stream' };
  const events = await fetch(`${url}/queries/machines/results?after=2024-01-01T00:00:00Z`, { headers });
  let text = '';
  for await (const part of events.body!.pipeThrough(new TextDecoderStream())) {
    if (/00:00:30Z.*\n\n/s.test((text += part))) break;
  }
  const messages = Array.from(text.matchAll(/^data: (.*)$/gm), ([, json]) => JSON.parse(json));
  expect(
    messages.filter(({ type }) => type === 'results').map(({ version, bindings }) => [version, plain(bindings)]),
  ).toEqual([
    [2, ['unusual', 'usual']],
    [3, ['second cellar']],
    [3, ['third attic']],
  ]);
});
