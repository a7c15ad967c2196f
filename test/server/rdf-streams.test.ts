import { Parser } from 'n3';
import { describe, expect, it, onTestFinished } from 'vitest';
import { Ontide } from '../../src/index.js';
import { second, SUM } from '../runtime/live-project.js';
import { EX, PREFIXES, writeProject } from '../support/project.js';
import { linesOf } from '../support/readings.js';
import { Client, post, serverOf } from './client.js';

const AT = 'http://www.w3.org/ns/prov#generatedAtTime';
const XSD = 'http://www.w3.org/2001/XMLSchema#';

function project(): string {
  return writeProject({ 'ontide.yaml': 'streams:\n  a: { format: trig }\nqueries: [q.rq]\n', 'q.rq': SUM });
}

/** An event at second `t` in which a blank node has the value `v`, in each syntax. */
const trig = (v: number, t: number): string =>
  `${PREFIXES}:g${t} <${AT}> "${second(t)}"^^xsd:dateTime .\n:g${t} { _:o :v ${v} }\n`;
const nquads = (v: number, t: number): string =>
  `<${EX}g${t}> <${AT}> "${second(t)}"^^<${XSD}dateTime> .\n_:o <${EX}v> "${v}"^^<${XSD}integer> <${EX}g${t}> .\n`;
const jsonLd = (v: number, t: number): object => ({
  '@id': `${EX}g${t}`,
  [AT]: { '@value': second(t), '@type': `${XSD}dateTime` },
  '@graph': [{ '@id': '_:o', [`${EX}v`]: v }],
});

describe('an RDF stream', () => {
  it.each([
    ['application/trig', trig],
    ['application/n-quads', nquads],
    ['application/ld+json', (v: number, t: number) => JSON.stringify(jsonLd(v, t))],
  ])('takes %s, and keeps the blank nodes of two pushes apart', async (type, event) => {
    const url = await serverOf(project());
    const push = async (body: string, rest = ''): Promise<unknown> =>
      (await post(`${url}/streams/a${rest}`, type, body)).json();
    expect(await push(event(5, 2))).toEqual({ accepted: 1, late: 0, duplicates: 0, rejected: [] });
    expect(await push(event(9, 1))).toMatchObject({ accepted: 0, late: 1 });
    await push(event(5, 4), `?watermark=${second(10)}`);
    const answer: unknown = await (await fetch(`${url}/queries/q/results`)).json();
    expect(answer).toMatchObject({ time: second(10), bindings: [{ sum: { value: '10' } }] });
  });

  it('refuses a body of the wrong kind, or one that cannot be read, and goes on', async () => {
    const url = await serverOf(project());
    expect((await post(`${url}/streams/a`, 'text/csv', 'v,t\n1,1\n')).status).toBe(415);
    const broken = await post(`${url}/streams/a`, 'application/trig', '\n<g> { nonsense }');
    expect(await broken.json()).toMatchObject({ status: 400, code: 'syntax', line: 2 });
    expect(await (await post(`${url}/streams/a`, 'application/trig', trig(1, 1))).json()).toMatchObject({
      accepted: 1,
    });
  });

  it('takes JSON-LD on a socket', async () => {
    const client = await Client.connect(await serverOf(project()));
    await client.ask({ type: 'subscribe', id: 's', query: 'q' });
    client.send({ type: 'push', id: 'p', stream: 'a', rows: [jsonLd(5, 1), jsonLd(7, 4)], watermark: second(10) });
    expect(await client.until(({ type }) => type === 'results')).toMatchObject([
      { type: 'ack', accepted: 2 },
      { bindings: [{ sum: { value: '12' } }] },
    ]);
  });

  it('takes JSON-LD and quads from the library, in the order of the calls', async () => {
    const ontide = await Ontide.open(project());
    onTestFinished(() => ontide.close());
    const subscription = await ontide.subscribe({ query: 'q' });
    await Promise.all([
      ontide.push('a', [jsonLd(5, 1)]),
      ontide.push('a', new Parser().parse(trig(7, 4)), { watermark: second(10) }),
    ]);
    const { value } = await subscription[Symbol.asyncIterator]().next();
    expect(linesOf(value)).toEqual(['10: sum=12']);
  });
});
