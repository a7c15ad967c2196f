import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { IPublishPacket } from 'mqtt';
import { describe, expect, it } from 'vitest';
import { loadProject } from '../../src/runtime/project/project.js';
import { Mailbox } from '../../src/sources/brokers/mailbox.js';
import { MessageDecoder } from '../../src/sources/brokers/messages.js';
import type { MessageLayout } from '../../src/sources/brokers/messages.js';
import { Redeliveries } from '../../src/sources/brokers/mqtt-redeliveries.js';
import { MQTT_TOPICS, NATS_SUBJECTS, TopicPattern } from '../../src/sources/brokers/topics.js';
import type { RowShape } from '../../src/sources/definition.js';
import { clock, gathered, rdfShape, shapeOf } from '../sources/support.js';
import type { Decoded } from '../sources/support.js';
import { ROOT, runOntide } from '../support/command.js';
import { PREFIXES, writeProject } from '../support/project.js';

async function decode(
  shape: RowShape,
  payloads: (string | Buffer)[],
  more: Partial<MessageLayout> = {},
): Promise<Decoded> {
  const layout = { patterns: [new TopicPattern(shape.rdf ? 'p/+' : 'p/{id}', MQTT_TOPICS)], metadata: {}, ...more };
  const messages = payloads.map((payload, i) => ({ topic: 'p/7', payload: Buffer.from(payload), number: i + 10 }));
  return gathered([await new MessageDecoder(shape, layout, 'broker', clock).decode(messages)]);
}

describe('a payload', () => {
  const TWO = shapeOf({ id: 'integer', t: 'integer', v: 'string' }, { time: 't' });
  const ONE = shapeOf({ id: 'integer', v: 'string' });

  it.each([
    [TWO, '{\n"t":1,\n"v":"a","id":9}', '7,1,a'],
    [TWO, '[{"t":1},{"t":2,"v":"b"}]', '7,1,;7,2,b'],
    [TWO, '{"t":1,"v":"a"}\r\n\n{"t":2,"v":"b"}\n', '7,1,a;7,2,b'],
    [TWO, '1,"a\n""b"\n2,', '7,1,a\n"b;7,2,'],
    [TWO, 'v,x,t\na,b,1', '7,1,a'],
    [ONE, ' on, off\n', '7,on, off'],
    [ONE, '"on"', '7,on'],
    [ONE, 'null', '7,'],
    [shapeOf({ topic: 'string', v: 'double' }), '1.5', 'p/7,1.5'],
    [shapeOf({ topic: 'string', v: 'double' }), '{"topic":"own"}', 'own,'],
  ])('is told by its looks: %#', async (shape, payload, expected) => {
    const { rows, rejected } = await decode(shape, [payload]);
    expect([rows.join(';'), rejected]).toEqual([expected, []]);
  });

  it('is read in the format that is set', async () => {
    expect((await decode(ONE, ['[a]\nb'], { format: 'csv' })).rows.join(';')).toBe('7,[a];7,b');
    expect((await decode(TWO, ['1\ta,b'], { format: 'tsv' })).rows.join(';')).toBe('7,1,a,b');
    expect((await decode(ONE, ['21.5'], { format: 'json' })).rows).toEqual([[7, '21.5']]);
  });

  it.each(['', '{\n"t":\n', '[1]', '1', '1,"a', 'x,a', '{"v":"a"}', Buffer.from([0xff, 0xfe, 1])])(
    'that is at fault costs only itself: %j',
    async (payload) => {
      const { lines, rejected } = await decode(TWO, ['1,a', payload, '2,b']);
      expect([lines, rejected]).toEqual([[10, 12], [expect.stringMatching(/^11: /)]]);
    },
  );

  it('may hold RDF events', async () => {
    const jsonLd = '{"@id":"e:g","e:at":2,"@graph":{"@id":"e:s","e:v":1}}';
    const { times, rejected } = await decode(rdfShape(), ['<e:g> <e:at> 1 . <e:g> { <e:s> <e:v> 1 }', 'oops', jsonLd]);
    expect([times, rejected]).toEqual([[1, 2], [expect.stringMatching(/^11: /)]]);
    expect((await decode(rdfShape(), [])).rows).toEqual([]);
  });
});

describe('a pattern of topics', () => {
  it.each([
    [MQTT_TOPICS, 'a/{x}/{y...}', 'a/+/#', 'a/1/2/3', ['1', '2/3']],
    [MQTT_TOPICS, 'a/#', 'a/#', 'a', []],
    [MQTT_TOPICS, 'a/+', 'a/+', 'a/1/2', undefined],
    [MQTT_TOPICS, '$share/g/{x}', '$share/g/+', 'a', ['a']],
    [NATS_SUBJECTS, 'a.{x}.{y...}', 'a.*.>', 'a.1.2.3', ['1', '2.3']],
    [NATS_SUBJECTS, 'a.>', 'a.>', 'a', undefined],
  ])('gives its filter and its columns: %#', (syntax, text, filter, topic, values) => {
    const pattern = new TopicPattern(text, syntax);
    expect([pattern.filter, pattern.match(topic)]).toEqual([filter, values]);
  });
});

function packet(messageId: number, dup: boolean): IPublishPacket {
  return { cmd: 'publish', topic: 'a', payload: Buffer.from('1'), qos: 1, retain: false, messageId, dup };
}

it('takes no message for a repeat where the broker uses its ids again at once', () => {
  const repeats = (ids: number[]): boolean => {
    const redeliveries = new Redeliveries();
    for (const id of ids) redeliveries.isRepeat(packet(id, false));
    return new Redeliveries(redeliveries.unconfirmed).isRepeat(packet(1, true));
  };
  expect([repeats([65_535, 1, 2]), repeats([1, 2, 1]), repeats([2])]).toEqual([true, false, false]);
});

it('forgets the messages of an earlier connection once a new one has come', () => {
  const redeliveries = new Redeliveries([[1, 7]]);
  redeliveries.connected(true);
  redeliveries.isRepeat(packet(2, false));
  redeliveries.confirm([2]);
  expect(redeliveries.unconfirmed).toEqual([]);
});

it('holds a client back until its messages are taken', async () => {
  const mailbox = new Mailbox<number>();
  let sent = 0;
  const send = (): void => mailbox.put(sent++, 2 ** 20, send);
  send();
  expect(sent).toBe(8);
  expect(await mailbox.take(new AbortController().signal)).toHaveLength(8);
  expect(sent).toBe(16);
});

describe('the settings of a broker', () => {
  const V = 'columns: { v: double }';

  it.each([
    ['from: "mqtt://h/a"', /columns of s cannot be inferred/],
    [`from: "mqtt://h", ${V}`, /names no topic/],
    [`from: "mqtt://h/a/#/b", ${V}`, /must come last/],
    [`from: "mqtt://h/a/x{y}", ${V}`, /within the segment/],
    [`from: "mqtt://h", topic: [a/+, +/b], ${V}`, /can match both/],
    [`from: "mqtt://h/a?qos=2", ${V}`, /unknown parameter qos/],
    [`from: "mqtt://h/a", metadata: { time: t }, ${V}`, /has no time/],
    ['from: "mqtt://h/{a}", format: trig', /cannot have the column a/],
    [`from: "mqtts://h/a", tls: { ca: none.pem }, ${V}`, /cannot read none.pem/],
    [`from: "nats://h/a", sasl: plain, ${V}`, /no meaning for nats/],
    [`from: "nats://h/a", start: now, ${V}`, /unknown value now/],
    [`from: "kafka://h/a*", ${V}`, /no name of a topic/],
    [`topic: a, ${V}`, /needs the URL of a broker/],
  ])('are refused by name: %s', async (settings, message) => {
    const loading = loadProject(writeProject({ 'ontide.yaml': `streams: { s: { ${settings} } }` }));
    await expect(loading).rejects.toThrow(message);
  });

  it('load as the manual shows them', async () => {
    const [, yaml] =
      /^## Brokers\s+```yaml\n([^]*?)^```/m.exec(readFileSync(join(ROOT, 'docs/connectors.md'), 'utf8')) ?? [];
    const { streams } = await loadProject(writeProject({ 'ontide.yaml': yaml }));
    const columns = streams.map(({ source }) => source.columns.map(({ name }) => name).join());
    expect(columns).toEqual(['site,sensor,value', 'site,ts,sensor,value', 'customer,sent,item,amount']);
  });

  it('are checked without the broker, and a run takes a file in its place', { timeout: 60_000 }, async () => {
    const cwd = writeProject({
      'ontide.yaml': `
streams:
  s:
    from: mqtt://127.0.0.1:1/plant/{site}/#
    columns: { t: timestamp }
    time: t
    start: earliest
mappings: m.ttl
queries: q.rq`,
      'm.ttl': `${PREFIXES}:m rr:logicalTable [ rr:tableName "s" ] ; rr:subjectMap [ rr:template "e:{site}" ; rr:class :C ] .`,
      'q.rq': `${PREFIXES}SELECT ?s FROM NAMED WINDOW :w ON <s> [NOW] WHERE { WINDOW :w { ?s a :C } }`,
      's.csv': 't,site\n2026-01-01T00:00:00Z,north\n',
    });
    const commands = [['check'], ['run'], ['run', '--source', 's=s.csv']];
    const [check, refused, run] = await Promise.all(commands.map((args) => runOntide(args, { cwd })));
    expect(check.status).toBe(0);
    expect(refused.stderr).toMatch(/come from a broker.*--source s=PATH/);
    expect(run.stdout).toContain('e:north');
  });
});
