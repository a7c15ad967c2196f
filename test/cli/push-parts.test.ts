// However `ontide push` cuts an input, the server reads from the parts what it would from the whole.

import fc from 'fast-check';
import { beforeAll, describe, expect, it } from 'vitest';
import { cutterFor, formatByContent } from '../../src/cli/push/formats.js';
import { partsOf } from '../../src/cli/push/parts.js';
import { loadProject } from '../../src/runtime/project/project.js';
import { decodeBody } from '../../src/sources/decode.js';
import { afresh } from '../../src/sources/definition.js';
import { rowsOf } from '../../src/values/batch.js';
import { second } from '../runtime/live-project.js';
import { EX, writeProject } from '../support/project.js';

const AT = 'http://www.w3.org/ns/prov#generatedAtTime';
const COLUMNS = 'columns: { t: integer, s: string, n: integer }, time: { column: t, unit: s }';
const READINGS = {
  titled: { header: true, separator: ';', skip: 2 },
  skipped: { header: false, skip: 2 },
  rows: { header: true },
  bare: { header: false },
  rdf: { header: true, timeProperty: AT },
};
let streams;

beforeAll(async () => {
  const yaml = `streams:\n  rows: { ${COLUMNS} }\n  bare: { ${COLUMNS}, header: false }\n  rdf: { format: trig }\n  titled: { ${COLUMNS}, separator: ";", skip: 2 }\n  skipped: { ${COLUMNS}, header: false, skip: 2 }\n`;
  const project = await loadProject(writeProject({ 'ontide.yaml': yaml }));
  streams = Object.fromEntries(project.streams.map((stream) => [stream.source.name, stream]));
});

async function* blocksOf(text, size) {
  const bytes = Buffer.from(text);
  for (let at = 0; at < bytes.length; at += size) yield bytes.subarray(at, at + size);
}

async function partsFor(stream, format, blocks, pace = {}) {
  const cutter = await cutterFor(
    'input',
    format,
    { ...READINGS[stream], columns: streams[stream].source.columns },
    () => undefined,
  );
  return partsOf(blocks, cutter, { mayPause: false, body: 2, ...pace });
}

async function read(stream, format, parts) {
  const [rows, rejected] = [[], []];
  for await (const part of parts) {
    const chunk = await decodeBody(afresh(streams[stream]), format, part.body, () => 0);
    rows.push(...rowsOf(chunk.rows).map((row, i) => [part.lineOf(chunk.lines[i]), chunk.rows.times[i], ...row]));
    rejected.push(...chunk.rejected.map(({ line }) => part.lineOf(line)));
  }
  return { rows, rejected };
}

const some = (...pieces) => fc.array(fc.constantFrom(...pieces), { maxLength: 12, size: 'max' });
const numbered = (...makers) => some(...makers).map((chosen) => chosen.map((make, t) => make(t)));
const lines = (pieces, ends = ['\n', '\r\n']) =>
  fc
    .tuple(pieces, fc.constantFrom(...ends), fc.boolean())
    .map(([all, end, isEnded]) => all.join(end) + (isEnded ? end : ''));

const CSV_ROWS = some(
  '1,a,2',
  '2,"b\nc",3',
  '3,"d\r\n""e"",\n",4',
  '',
  '4,ü,x',
  '5,"stray,1',
  '6,in"side,1',
  '7, "f\ng",1',
);
const HEADERS = fc.constantFrom('t,s,n', '\uFEFFt,s,n', '\n"t",s,n', 't, s, n');
const OBJECTS = ['{"t":1,"s":"ü\\n]","n":9007199254740993}', '{"t":2,"n":"x"}', '{"t":3,"s":1.50,"n":1}', '7'];
const stamp = (t) => `<${EX}g${t}> <${AT}> "${second(t)}"`;
const quad = (t, v, name = t) => `<${EX}o> <${EX}v> "${v}" <${EX}g${name}> .`;
const graph = (t) => ({ '@id': `g:${t}`, '@graph': [{ '@id': 'g:o', 'g:v': t }] });
const time = (t) => ({ '@id': `g:${t}`, [AT]: second(t) });

const INPUTS = [
  [
    'rows',
    'csv',
    lines(
      fc.tuple(HEADERS, CSV_ROWS).map((each) => each.flat()),
      ['\n', '\r\n', '\r'],
    ),
  ],
  ['rows', 'csv', lines(some('1,a,2,', '2,"\n",3,').map((rows) => ['t,s,n,"two\nlines"', ...rows]))],
  ['bare', 'csv', lines(CSV_ROWS)],
  [
    'titled',
    'csv',
    lines(some('1;a,b;2', '2;"b\nc";3', ';;', '3;x').map((rows) => ['A "title', '', ';;', 't;s;n', ...rows])),
  ],
  ['skipped', 'csv', lines(CSV_ROWS.map((rows) => ['A "title', '9,a,9', ...rows]))],
  ['rows', 'tsv', lines(some('1\ta,"\t2', '2\t"b\nc"\t3', '3').map((rows) => ['t\ts\tn', ...rows]))],
  ['rows', 'ndjson', lines(some(...OBJECTS, '{broken', ''))],
  ['rows', 'json', some(...OBJECTS, '{\n"t": 4\n}').map((rows) => `[\n${rows.join(',\n')}]`)],
  [
    'rows',
    'trace',
    lines(
      numbered(
        (t) => `${t}: n = 1`,
        (t) => `${t}: n = x`,
        () => '# nothing',
      ),
    ),
  ],
  [
    'rdf',
    'trig',
    lines(
      numbered(
        (t) => `${stamp(t)} .\n:g${t} {\n  p:o :v ${t} .\n  :o :s """a\n}\nb""" }`,
        (t) => `:g${t} { p:o :v ${t} }\n\n${stamp(t)} .`,
        (t) => `:g${t} { :o :v ${t} .\n${stamp(t)} }`,
        (t) => `${stamp(t)} .\n${stamp(t + 0.5)} .\n:g${t} { :o :v 1 }\n<${EX}g${t + 0.5}> { :o :v 2 }`,
        (t) => `PREFIX p: <${EX}${t}/>`,
      ).map((events) => [`PREFIX : <${EX}> @prefix p: <${EX}> .`, ...events]),
    ),
  ],
  [
    'rdf',
    'nquads',
    lines(
      numbered(
        (t) => `${stamp(t)} .\n${quad(t, 1)}\n${quad(t, 2)}`,
        (t) => `${quad(t, 1)}\n${quad(t, 2)}\n${stamp(t)} .`,
        (t) => `${stamp(t)} <${EX}g${t}> .\n${quad(t, 1)}\n# between\n${quad(t, 2)}`,
        (t) => `${quad(t, 1)}\n${stamp(t)} <${EX}g${t}> .`,
      ),
    ),
  ],
  [
    'rdf',
    'jsonld',
    numbered(
      (t) => [{ ...graph(t), ...time(t) }],
      (t) => [graph(t), time(t)],
      (t) => [time(t), graph(t)],
    ).map((events) =>
      JSON.stringify({ '@context': { g: EX }, '@graph': [{ ...graph(99), ...time(99) }, ...events.flat()] }, null, 1),
    ),
  ],
];

describe('the parts of an input', () => {
  it.each(INPUTS)('to %s in %s have its rows, at their lines', async (stream, format, inputs) => {
    let mostParts = 0;
    const property = fc.asyncProperty(inputs, fc.integer({ min: 1, max: 90 }), async (text, size) => {
      const parts = [];
      for await (const part of await partsFor(stream, format, blocksOf(text, size))) parts.push(part);
      mostParts = Math.max(mostParts, parts.length);
      const whole = await read(stream, format, [{ body: Buffer.from(text), lineOf: (line) => line }]);
      expect(await read(stream, format === 'json' ? 'ndjson' : format, parts)).toEqual(whole);
    });
    await fc.assert(property, { seed: 1, numRuns: format === 'jsonld' ? 8 : 60 });
    expect(mostParts).toBeGreaterThan(3);
  });

  it('are those before a fault that ends it, which has its true place', async () => {
    const parts = await partsFor('rows', 'json', blocksOf('[{"t":1},\n{"t":2},\n {"t":}]', 99), { body: 2000 });
    expect(String((await parts.next()).value.body)).toBe('{"t":1}\n{"t":2}\n');
    await expect(parts.next()).rejects.toMatchObject({ location: { file: 'input', line: 3, column: 7 } });
  });

  it.each([
    ['rows', 'csv', 't,s,n\n1,a,2\n2,"b\n', 't,s,n\n1,a,2\n'],
    ['rdf', 'trig', `<${EX}lost> { <${EX}o> <${EX}v> 1 }\n${stamp(1)} .\n<${EX}g1> { <${EX}o> <${EX}v> 1 }\n`],
  ])('come from a pipe that is still open: %s in %s', async (stream, format, text, first = text) => {
    async function* pipe() {
      yield Buffer.from(text);
      await new Promise(() => undefined);
    }
    const parts = await partsFor(stream, format, pipe(), { mayPause: true, body: 2000 });
    expect(String((await parts.next()).value.body)).toBe(first);
  });
});

it.each([
  ['rows', 'a,b\n1\t2,3', 'csv'],
  ['rows', 'a\tb\n1,5\t2', 'tsv'],
  ['rows', '\uFEFF [{"a":1}]', 'json'],
  ['rows', '{\n "a": 1 }', 'json'],
  ['rows', '{"a":1}\n', 'ndjson'],
  ['rdf', `${stamp(1)} .\n${quad(1, 'a b')}`, 'nquads'],
  ['rdf', `${stamp(1)} .\n<${EX}g1> { [] a [] }`, 'trig'],
  ['rdf', '[ {"@id": "x"', 'jsonld'],
])('for %s, %j is taken for %s', (stream, text, format) => {
  expect(formatByContent(Buffer.from(text), READINGS[stream])).toBe(format);
});
