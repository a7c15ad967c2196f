// Temporal axioms that come and go while a server runs.

import { expect, test } from 'vitest';
import { Client, type Message, post, serverOf } from '../../server/client.js';
import { EX, writeProject } from '../../support/project.js';
import { changes, csv, from, hasBeen, HOT, PREFIXES, siteFiles, sub, was } from './site.js';

const ALARM = sub(from(hasBeen(':Hot', 2), ':Cool'), ':Alarm');
const things = (bindings: unknown): string =>
  (bindings as NonNullable<Message['bindings']>).map(({ x }) => x.value.replace(EX, '')).join('');

async function started(operator: 'ISTREAM' | 'RSTREAM', axioms = '') {
  const query = changes(operator, '?x a :C', 'RANGE PT1S STEP PT1S');
  const url = await serverOf(writeProject(siteFiles({ axioms: HOT + sub(':Alarm', ':C') + axioms, query })));
  const client = await Client.connect(url);
  await client.ask({ type: 'subscribe', id: 'a', query: 'q' });
  const send = async (method: string, path: string, body?: string) => {
    const response = await fetch(url + path, { method, body: body && PREFIXES + body });
    return { status: response.status, ...((await response.json()) as object) } as Message;
  };
  /** Gives the answers up to the last row's second, as in `4:a 5:ab`. */
  const push = async (rows: string): Promise<string> => {
    await post(`${url}/streams/s`, 'text/csv', csv(rows));
    const secondOf = ({ time }: Message): number => Date.parse(time ?? '') / 1000;
    const messages = await client.until((message) => secondOf(message) === Number(rows.split('@').at(-1)));
    const given = messages.filter(({ bindings }) => bindings?.length);
    return given.map((message) => `${secondOf(message)}:${things(message.bindings)}`).join(' ');
  };
  return { url, send, push };
}

test('a query about a superclass gains an axiom with the past that is due, and loses it again', async () => {
  const { send, push } = await started('RSTREAM');
  expect(await push('a:95@1 a:95@3 b:95@4 a:85@4 z:0@6')).toBe('');

  const dry = await send('PUT', '/ontology/alarms?dry-run', ALARM);
  expect((dry.queries as Message[]).map(({ query, added }) => [query, things(added)])).toEqual([['q', 'a']]);
  expect(await push('z:0@7')).toBe('');

  expect(await send('PUT', '/ontology/alarms', ALARM)).toMatchObject({ status: 201, replanned: ['q'], warnings: [] });
  expect(await push('b:95@8 a:70@9 z:0@10')).toBe('8:a 9:ab 10:b');

  expect(await send('PUT', '/ontology/more', sub(was(':Hot', 9), ':D'))).toMatchObject({ replanned: [] });
  expect(await send('DELETE', '/ontology/alarms')).toMatchObject({ replanned: ['q'] });
  expect(await push('b:95@11 z:0@12')).toBe('');
});

test('a new threshold judges the past anew, and an alarm that stays is not raised again', async () => {
  const { send, push } = await started('ISTREAM', ALARM);
  expect(await push('a:95@1 b:88@1 a:95@3 b:88@3 z:0@5')).toBe('4:a');
  await send('PUT', '/ontology/o', HOT.replace('90', '85') + sub(':Alarm', ':C') + ALARM);
  expect(await push('z:0@8')).toBe('6:b');
});

test('static data that comes later is read under the axiom', async () => {
  const { send, push } = await started('ISTREAM', sub(was(':Fault', 5), ':Alarm'));
  expect(await push('z:0@1 z:0@2')).toBe('');
  expect(await send('PUT', '/data/site', ':k a :Fault .')).toMatchObject({ replanned: ['q'] });
  expect(await push('z:0@4')).toBe('3:k');
});

test('a change that adds an axiom about the future is refused at its place, unless a file had it already', async () => {
  const future = sub(':Hot', '[ ontide:eventually :Cool ]');
  const { send } = await started('RSTREAM', future);
  for (const path of ['/ontology/more', '/ontology/more?dry-run']) {
    const reply = await send('PUT', path, ALARM + sub(':Hot', was(':Cool', 1)));
    expect(reply).toMatchObject({ status: 400, line: 3 });
    expect(JSON.stringify(reply)).toContain('(ontide:was) as a superclass, since answers already given');
  }
  expect(await send('PUT', '/ontology/more', ALARM)).toMatchObject({ status: 201, version: 2 });
});

test('why reads the row log further back than the window', async () => {
  const { url, push } = await started('RSTREAM', ALARM);
  await push('a:95@1 a:95@3 z:0@60');
  const { holds, answers } = (await (await fetch(`${url}/queries/q/why?x=:a`)).json()) as Message;
  expect([holds, answers]).toMatchObject([true, [{ rows: [{ time: '1970-01-01T00:00:03Z' }] }]]);
});
