// /queries/NAME/why, over the row log of a running service.

import { describe, expect, test } from 'vitest';
import { Service } from '../../src/runtime/live/service.js';
import { loadProject } from '../../src/runtime/project/project.js';
import { decodePushed } from '../../src/sources/decode.js';
import { MemoryLog } from '../../src/store/memory-log.js';
import { Client, post, serverOf } from '../server/client.js';
import { PREFIXES, writeProject } from '../support/project.js';
import { queryText, readings, second, siteFiles, STREAM } from './site.js';

const READS = 'WINDOW :w { ?o :by ?s ; :reads ?v }';
const PYRO = `SELECT ?s ?v ON { ?s a :Pyrometer ${READS} }`;

function project(query: string, axioms = ''): string {
  const settings = `streams: { readings: { ${STREAM} }, alarms: { ${STREAM} } }
tables: { sensors: { from: sensors.csv } }
mappings: [mapping.ttl]
ontologies: [ontology.ttl]
queries: ["*.rq"]`;
  return writeProject(siteFiles(query, { axioms, files: { 'ontide.yaml': settings } }));
}

async function serve(query: string, axioms = '') {
  const url = await serverOf(project(query, axioms));
  return {
    url,
    push: (rows: string, stream = 'readings') => post(`${url}/streams/${stream}`, 'text/csv', readings(rows)),
    put: (path: string, body: string) => fetch(url + path, { method: 'PUT', body }),
    why: async (body: object, name = 'q') =>
      (await post(`${url}/queries/${name}/why`, 'application/json', JSON.stringify(body))).json(),
  };
}

test('a binding that a subscriber got is traced to its rows, whichever way it is sent', async () => {
  const { url, push, why } = await serve(PYRO);
  const client = await Client.connect(url);
  await client.ask({ type: 'subscribe', id: 'a', query: 'q' });
  await push('s1:20@1 s3:5@2 s1:1@11 s1:1@21');
  const message = (await client.until(({ type }) => type === 'results')).at(-1);
  const explanation = await why({ time: message.time, answer: message.bindings[0] });
  expect(explanation).toMatchObject({ query: 'q', time: second(10), version: 1, holds: true, count: 1 });
  expect(explanation.answers[0]).toMatchObject({
    binding: message.bindings[0],
    mappings: [{ name: ':sensors' }, { name: ':readings' }],
    rows: [
      { source: 'sensors', line: 2 },
      { source: 'readings', time: second(1), values: { value: '20' } },
    ],
  });
  expect(await why(message)).toEqual(explanation);
  for (const parameters of [
    's=:s1&v=20',
    'answer=s%3D:s1&answer=v%3D20',
    `answer=${JSON.stringify(message.bindings[0])}`,
  ]) {
    const reply = await fetch(
      `${url}/queries/q/why?time=2026-03-01T11:00:10+01:00&${parameters.replaceAll('#', '%23')}`,
    );
    expect((await reply.json()).answers).toEqual(explanation.answers);
  }
  const text = await fetch(`${url}/queries/q/why`, { headers: { Accept: 'text/plain' } });
  expect(await text.text()).toContain(`q at ${second(20)}, under version 1, has 1 answer.`);
});

describe('a window that is still open', () => {
  test('names the stream that holds it back', async () => {
    const both = PYRO.replace('ON {', 'ON FROM NAMED WINDOW :a ON <alarms> [RANGE PT10S STEP PT10S] {');
    const { push, why } = await serve(both);
    expect((await why({})).reason).toMatchObject({ code: 'window-open', streams: ['readings', 'alarms'] });
    await push('s1:20@1 s1:1@15');
    await push('s1:1@4', 'alarms');
    for (const question of [{ time: second(10) }, { answer: { v: 20 } }, {}]) {
      expect(await why(question)).toMatchObject({
        time: second(10),
        holds: false,
        reason: { code: 'window-open', streams: ['alarms'], message: expect.stringContaining(second(4)) },
        notes: [expect.stringContaining('it will be an answer')],
      });
    }
    await push('s1:1@10', 'alarms');
    expect(await why({})).toMatchObject({ time: second(10), holds: true });
  });

  test('is the reason for a row that has come since the latest instant', async () => {
    const { push, why } = await serve(PYRO);
    await push('s1:20@1 s2:7@15');
    expect(await why({ answer: { s: ':s2' } })).toMatchObject({ time: second(20), reason: { code: 'window-open' } });
  });

  test('with no step waits for a row later than the instant', async () => {
    const { push, why } = await serve(PYRO.replace('ON {', 'FROM NAMED WINDOW :w ON <readings> [NOW] {'));
    await push('s1:20@1 s2:7@2');
    expect(await why({ time: second(2) })).toMatchObject({ reason: { code: 'window-open' } });
    expect(await why({})).toMatchObject({ time: second(1), holds: true });
  });

  test('is not the reason for what could never be an answer', async () => {
    const { why } = await serve(`SELECT ?s ON { ?s a :Valve ${READS} }`);
    expect(await why({})).toMatchObject({ reason: { code: 'no-mapping' }, warnings: [{ code: 'no-mapping' }] });
  });

  test('upstream is traced to the stream at the source', async () => {
    const { push, put, why } = await serve(PYRO);
    await put('/queries/seen', queryText(`CONSTRUCT { ?s a :Seen } ON { ${READS} }`));
    await put('/queries/r', queryText('SELECT ?s FROM NAMED WINDOW :w ON <seen> [NOW] { WINDOW :w { ?s a :Seen } }'));
    await push('s1:20@1 s2:7@15');
    const { reason } = await why({ time: second(20) }, 'r');
    expect(reason).toMatchObject({ code: 'window-open', streams: ['seen', 'readings'] });
    const { answers } = await why({}, 'r');
    expect(answers[0].steps[0].because[0].upstream).toEqual({ query: 'seen', time: second(10) });
  });
});

test('a late row is kept, with the watermark that made it late', async () => {
  const { push, why } = await serve(PYRO);
  await push('s1:20@1 s1:1@12');
  await push('s2:7@5');
  await push('s1:1@35');
  for (const time of [second(10), undefined]) {
    expect((await why({ time, answer: { s: ':s2' } })).reason).toMatchObject({
      code: 'late-row',
      rows: [{ time: second(5), values: { sensor: 's2' }, note: expect.stringContaining(second(12)) }],
    });
  }
});

test('it follows a change of the ontology, and says under which version', async () => {
  const { push, put, why } = await serve(`REGISTER ISTREAM :q AS SELECT DISTINCT ?s ON { ?s a :Sensor ${READS} }`);
  await push('s1:1@1 s1:1@11');
  expect(await why({})).toMatchObject({ version: 1, reason: { code: 'no-mapping' } });
  await put('/ontology/more', `${PREFIXES}:Pyrometer rdfs:subClassOf :Sensor .`);
  await push('s1:1@21 s1:1@31');
  const axioms = [{ file: '/ontology/more', line: 2, text: ':Pyrometer rdfs:subClassOf :Sensor' }];
  expect(await why({ time: second(20) })).toMatchObject({ version: 2, holds: true, answers: [{ axioms }] });
  expect((await why({ time: second(30) })).reason.code).toBe('given-earlier');
  expect((await why({ time: second(10) })).notes).toEqual([expect.stringContaining('has changed since')]);
});

test('a violation is explained like any answer', async () => {
  const { push, why } = await serve(
    PYRO,
    ':by rdfs:range :Sensor . :Sensor owl:disjointWith :Barometer . :hall a :Sensor , :Barometer .',
  );
  await push('s3:1@1 s1:1@2');
  const explained = async (individual) => (await why({ answer: { individual } }, 'violations')).answers[0];
  expect(await explained('http://example.org/s3')).toMatchObject({
    axioms: [{ text: ':Sensor owl:disjointWith :Barometer' }, { text: ':by rdfs:range :Sensor' }],
    rows: expect.arrayContaining(['readings', 'sensors'].map((source) => expect.objectContaining({ source }))),
  });
  expect(JSON.stringify(await explained('http://example.org/hall'))).toMatch(/"document":{"file":"[^"]*ontology.ttl/);
});

test('an instant whose rows the log has let go is said to be so', async () => {
  const service = await Service.open(await loadProject(project(PYRO)), { log: new MemoryLog(1) });
  for (let block = 0; block < 3; block++) {
    const rows = Array.from({ length: 600 }, (_, i) => ({ ts: second(block * 600 + i), sensor: 's1', value: 1 }));
    await service.push('readings', (stream, clock) => decodePushed(stream, rows, clock));
  }
  await service.settled();
  const ask = (time) => service.why.ask(service.queries.get('q'), { time: second(time), answer: {} });
  expect([(await ask(10)).reason.code, (await ask(1790)).count]).toEqual(['not-retained', 10]);
  await service.close();
});

test.each([
  ['/queries/nothing/why', '{}', 404, /unknown query/],
  ['/queries/q/why', '{', 400, /./],
  ['/queries/q/why', '[]', 400, /JSON object/],
  ['/queries/q/why', '{ "tiem": "" }', 400, /Did you mean time/],
  ['/queries/q/why', '{ "time": "noon" }', 400, /not a time/],
  ['/queries/q/why', '{ "answer": { "room": 1 } }', 400, /Its answers have: s, v/],
  ['/queries/q/why', '{ "answer": 7 }', 400, /not an answer/],
])('%s refuses %s', async (path, body, status, detail) => {
  const { url } = await serve(PYRO);
  const reply = await post(url + path, 'application/json', body);
  expect([reply.status, (await reply.json()).detail]).toEqual([status, expect.stringMatching(detail)]);
});
