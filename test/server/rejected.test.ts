import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { connect } from '../../src/client/node.js';
import { MOST_REJECTED } from '../../src/runtime/intake/rejected-rows.js';
import { MessageDecoder } from '../../src/sources/brokers/messages.js';
import { MQTT_TOPICS, TopicPattern } from '../../src/sources/brokers/topics.js';
import { decodeOriginal } from '../../src/sources/decode.js';
import { storedService } from '../runtime/durable/support.js';
import { liveProject, second, SUM } from '../runtime/live-project.js';
import { START } from '../runtime/live/support.js';
import { clock, gathered, shapeOf } from '../sources/support.js';
import { runOntide } from '../support/command.js';
import { EX, PREFIXES, writeProject } from '../support/project.js';
import { ask, post, serverOf } from './client.js';
import { bearer, guarded, TOKENS, WITH_TOKENS } from './guarded.js';

const AT = '<http://www.w3.org/ns/prov#generatedAtTime>';
const COLUMNS = 'columns: { s: string, v: double, t: integer }, time: { column: t, unit: s }';
const FAR = 7_777_777_777;

async function served(folder: string) {
  const url = await serverOf(folder);
  const client = connect(url);
  onTestFinished(() => client.close());
  return { url, client };
}

function projectOf(settings: string, files = {}): string {
  const mapping = `${PREFIXES}:a rr:logicalTable [ rr:tableName "a" ] ; rr:subjectMap [ rr:template "${EX}{v}" ] ;
    rr:predicateObjectMap [ rr:predicate :v ; rr:objectMap [ rr:column "v" ] ] .`;
  const mappings = settings.includes('trig') ? '' : 'mappings: [m.ttl]';
  return writeProject({ 'ontide.yaml': `streams:\n  a: { ${settings} }\n${mappings}`, 'm.ttl': mapping, ...files });
}

const VALUES = `${PREFIXES}SELECT ?v { GRAPH <a> { ?o :v ?v } }`;
const LONG_NDJSON = `${'{"s":"x","v":null,"t":1}\n'.repeat(200)}{"s":"x","v":"oops","t":1}\n`;

describe('a rejected row', () => {
  it.each([
    ['text/csv', COLUMNS, 't,x,v,s\n1,,oops,"a,\n""b"\r\n', '1,,oops,"a,\n""b"'],
    ['text/csv', COLUMNS, 's,v,t\nx,"oops,1\n', 'x,"oops,1', '"oops'],
    ['text/csv', COLUMNS, 's,v,t\nx,oops,,1\n', 'x,oops,,1', 'oops,'],
    ['text/csv', `${COLUMNS}, header: false`, 'x,oops,1', 'x,oops,1'],
    ['text/csv', `${COLUMNS}, separator: ";", decimal: ",", skip: 1`, 'T\ns;v;t\nx;oops;1', 'x;oops;1', 'oops', '7,0'],
    ['text/csv', COLUMNS, 's;v;t\nx;NA;0\nx;oops;1', 'x;oops;1', 'oops', '7,0'],
    ['text/tab-separated-values', COLUMNS, 's\tv\tt\nx,y\toops\t1', 'x,y\toops\t1'],
    ['application/json', COLUMNS, '[{"v":"oops","t":1,"n":12345678901234567890}]', /^\{"v":"oops".*567890\}$/],
    ['application/x-ndjson', COLUMNS, '{"v":oops,"t":1}\n', '{"v":oops,"t":1}'],
    ['application/x-ndjson', COLUMNS, LONG_NDJSON, '{"s":"x","v":"oops","t":1}'],
    ['text/csv', `${COLUMNS}, separator: ";", decimal: ","`, `s;v;t\nx;7,0;${FAR}`, /"t":"7+"/, String(FAR), '1'],
    ['text/x-trace', 'format: trace, time: { unit: s }, columns: { v: double }', '1: v = oops\n', '1: v = oops'],
    ['application/trig', 'format: trig', `${PREFIXES}:g { [] :v 7 } :g ${AT} "oops" .`, /oops/, 'oops', second(1)],
    [
      'application/trig',
      'format: trig',
      `${PREFIXES}:g { [] :v 7 } :g ${AT} "2999-01-01T00:00:00Z" .`,
      /2999/,
      '2999',
      '1999',
    ],
  ])('of %s can be mended: %#', async (type, settings, body, text, bad = 'oops', good = '7') => {
    const { url, client } = await served(projectOf(settings));
    await post(`${url}/streams/a`, type, body);
    const [row, ...others] = await client.rejected('a');
    expect([row.text, others]).toEqual([typeof text === 'string' ? text : expect.stringMatching(text), []]);

    expect(await client.resend('a')).toEqual([{ id: 1, outcome: 'rejected', message: expect.any(String) }]);
    expect(await client.rejected('a')).toMatchObject([{ id: 1, line: row.line, text: row.text }]);
    const mended = [{ ...row, text: row.text?.replace(bad, good) }];
    expect(await client.resend('a', mended)).toEqual([{ id: 1, outcome: 'accepted' }]);
    expect(await client.resend('a', mended)).toEqual([{ id: 1, outcome: 'unknown' }]);
    expect((await client.query(VALUES)).bindings.map(({ v }) => Number(v.value))).toEqual([7]);
  });

  it('of a broker keeps the columns that its topic gave', async () => {
    const shape = { ...shapeOf({ id: 'integer', v: 'double' }), keepsText: true };
    const layout = { patterns: [new TopicPattern('p/{id}', MQTT_TOPICS)], metadata: {} };
    const messages = ['{"v":oops}', '{"v":"oops"}', 'oops'].map((text, number) => ({
      topic: 'p/3',
      payload: Buffer.from(text),
      number,
    }));
    const { rejected } = await new MessageDecoder(shape, layout, 'broker', clock).decode(messages);
    const mended = rejected.flatMap(({ original }) =>
      original ? [{ ...original, text: original.text.replace('oops', '7') }] : [],
    );
    const chunks = await Promise.all(mended.map(async (original) => decodeOriginal(shape, original, clock)));
    expect(gathered(chunks).rows.join(';')).toBe('3,7;3,7;3,7');
  });

  it('says where it came from, and what became of it', async () => {
    const files = { 'a.csv': `id,v,t\n1,x,1\n2,2,5\n3,y,5\n4,z,5\n5,${'w'.repeat(70_000)},5\n` };
    const { client } = await served(liveProject(SUM, ['from: a.csv', 'lateness: PT0S'], files));
    const origin = {
      file: expect.stringMatching(/a\.csv$/),
      line: 2,
      header: 'id,v,t',
      message: '"x" in column v is not an integer',
    };
    expect((await client.rejected('a'))[0]).toEqual({ id: 1, time: expect.any(String), text: '1,x,1', ...origin });
    const texts = ['1,1,1', '{"id":2,"v":2,"t":5}', '4,4,5\n6,u,5\n7,v,5', undefined];
    const mends = texts.map((text, at) => ({ id: at + 1, text }));
    const outcomes = (await client.resend('a', mends)).map(({ outcome }) => outcome);
    expect(outcomes).toEqual(['late', 'duplicate', 'rejected', 'rejected']);
    const left = (await client.rejected('a')).map(({ id, text }) => `${id} ${text}`);
    expect(left).toEqual(['3 6,u,5', '4 undefined', '5 7,v,5']);
    expect(await client.resend('a', [{ id: 3, text: '' }])).toMatchObject([{ outcome: 'rejected' }]);
    const counts = [await client.dismiss('a', []), await client.dismiss('a', [3, 3, 9]), await client.dismiss('a')];
    expect([counts, await client.rejected('a')]).toEqual([[0, 1, 2], []]);
  });

  it('is for those who may read, and is dismissed only by those who administer', async () => {
    const url = `${await serverOf(guarded(WITH_TOKENS))}/streams/a`;
    const headers = bearer(TOKENS.push);
    await post(url, 'text/csv', 'id,v,t\n1,x,1', headers);
    const resent: unknown = await (await post(`${url}/rejected/resend`, 'application/json', '', headers)).json();
    expect(resent).toEqual([{ id: 1, outcome: 'rejected' }]);
    for (const method of ['GET', 'DELETE'])
      expect((await fetch(`${url}/rejected`, { method, headers })).status).toBe(403);
  });

  it('is not touched by a request that is faulty', async () => {
    const { url, client } = await served(liveProject(SUM));
    await client.push('a', [{ id: 1, v: 'x', t: 1 }]);
    const twice = { rows: [1, 1].map((id) => ({ id, text: '{"id":1,"v":1,"t":1}' })) };
    const requests = [
      ['?id=2', 'DELETE'],
      ['?ids=x', 'DELETE'],
      ['/resend', 'POST', { row: [] }],
      ['/resend', 'POST', twice],
    ] as const;
    for (const [rest, method, body] of requests)
      expect((await ask(`${url}/streams/a/rejected${rest}`, method, body))[0]).toBe(400);
    expect(await client.rejected('a')).toHaveLength(1);
    await expect(client.resend('c')).rejects.toMatchObject({ status: 404 });
  });
});

describe('the list of rejected rows', () => {
  const bad = (count: number): object[] => Array.from({ length: count }, (_, id) => ({ id, v: 'x', t: 1 }));
  const GOOD = '{"id":1,"v":1,"t":1}';

  it('is bounded, changes only with the store, and outlasts a restart', async () => {
    const folder = liveProject(SUM);
    const first = await storedService(folder);
    const { rejected } = first.service;
    await first.push(bad(MOST_REJECTED + 5));
    await first.push([{ id: 1, v: 1, t: START + 3600 }]);
    const last = MOST_REJECTED + 6;
    first.disk.refuses = () => true;
    const refused = [first.send(bad(3)), rejected.resend('a', [{ id: 7, text: GOOD }]), rejected.dismiss('a')];
    await Promise.all(refused.map((change) => expect(change).rejects.toThrow('full')));
    first.disk.refuses = () => false;
    const both = await Promise.all([1, 2].map(() => rejected.resend('a', [{ id: 7, text: GOOD }])));
    expect(both.flat().map(({ outcome }) => outcome)).toEqual(['accepted', 'unknown']);
    await first.push(bad(1));
    await rejected.dismiss('a', [last + 1]);
    const before = rejected.list('a');
    expect([before.length, before[0].id, before.at(-1)?.id]).toEqual([MOST_REJECTED - 1, 8, last]);
    await first.service.close();

    const { service, push } = await storedService(folder, { now: START + 3600 });
    expect(service.rejected.list('a')).toEqual(before);
    expect(await service.rejected.resend('a', [{ id: last }])).toEqual([{ id: last, outcome: 'accepted' }]);
    await push(bad(1));
    expect(service.rejected.list('a').at(-1)?.id).toBe(last + 2);
  });

  it('is listed, mended and dismissed from the command line', async () => {
    const { url, client } = await served(liveProject(SUM));
    await post(`${url}/streams/a`, 'text/csv', 'id,v,t\n1,oops,1\n2,oops,1\n3,worse,1\n');
    const run = (...args: string[]) => runOntide(['rejected', 'a', ...args, '--url', url]);
    const [listed, shown] = await Promise.all([run(), run('3', '--format', 'text')]);
    expect(shown.stdout).toMatch(/^3 {2}\S+ {2}line 4 of a push: "worse" .*\n {4}id,v,t\n {4}3,worse,1\n$/);
    const file = join(writeProject({ 'bad.ndjson': listed.stdout.replaceAll(',oops,', ',7,') }), 'bad.ndjson');
    const stderr: unknown = expect.stringMatching(/^row 3 is rejected again: .*\na: 2 rows accepted, .* 1 rejected\n$/);
    expect(await run('--from', file)).toEqual({ status: 1, stdout: '', stderr });
    expect(await run('--dismiss')).toEqual({ status: 0, stdout: '', stderr: 'a: 1 row dismissed\n' });
    expect(await client.rejected('a')).toEqual([]);
  });

  it.each([
    ['utf16le', '\uFEFF'],
    ['utf8', '\uFEFF'],
    ['latin1', ''],
  ] as const)('is sent again from a listing that Windows has saved in %s', async (encoding, mark) => {
    const { url, client } = await served(liveProject(SUM));
    await post(`${url}/streams/a`, 'text/csv', 'id,v,t\n1,oops,1\n2,oops,1\n');
    const listing = Buffer.from(`${mark}{"id":1,"text":"1,7,1"}\r\n{"id":2,"text":"2,größer,1"}\r\n`, encoding);
    const file = join(writeProject({ 'bad.ndjson': listing }), 'bad.ndjson');
    await runOntide(['rejected', 'a', '--from', file, '--url', url]);
    expect(await client.rejected('a')).toMatchObject([{ id: 2, text: '2,größer,1' }]);
  });
});
