import fc from 'fast-check';
import { DataFactory } from 'rdf-data-factory';
import { describe, expect, it } from 'vitest';
import type { Chunk } from '../../src/sources/chunk.js';
import { decodeBody, decodePushed } from '../../src/sources/decode.js';
import type { Format, RdfShape } from '../../src/sources/definition.js';
import { RdfDecoder } from '../../src/sources/rdf/decoder.js';
import type { Reading } from '../../src/sources/rdf/decoder.js';
import { unpackGraph } from '../../src/values/event-graph.js';
import { spellTerm } from '../../src/values/spell.js';
import { kindOf } from '../../src/values/term.js';
import { clock, decode, gathered, rdfShape, shapeOf } from './support.js';

const PREFIX = '@prefix : <e:> . ';
const CONTEXT = { '@vocab': 'e:', at: 'e:at' };

/** Each event as its time and triples, then each rejected row, then the fault. */
function told(chunks: readonly Chunk[]): string[] {
  const { rows, times, rejected } = gathered(chunks);
  const spell = (cell: unknown): string[] => unpackGraph(cell as string).map((term) => spellTerm(term, { '': 'e:' }));
  const faults = chunks.flatMap(({ fault }) => fault ?? []);
  return [
    ...rows.map(([cell], i) => [times[i], ...spell(cell)].join(' ')),
    ...rejected,
    ...faults.map(({ location, message }) => `${location?.file}:${location?.line}:${location?.column}: ${message}`),
  ];
}

async function read(
  format: Format,
  input: string | Buffer,
  {
    step = Infinity,
    reading = 'file',
    shape = rdfShape(),
  }: { step?: number; reading?: Reading; shape?: RdfShape } = {},
): Promise<string[]> {
  const bytes = Buffer.from(input);
  const decoder = new RdfDecoder(shape, 'f', format, reading);
  const chunks: Chunk[] = [];
  for (let at = 0; at < bytes.length && !chunks.at(-1)?.fault; at += step) {
    chunks.push(await decoder.push(bytes.subarray(at, at + step)));
  }
  if (!chunks.at(-1)?.fault) chunks.push(await decoder.end());
  return told(chunks);
}

const trig = (text: string): Promise<string[]> => read('trig', PREFIX + text);
/** Quads are parted by commas, and a digit is a literal. */
const nquads = (text: string): string =>
  `${text
    .replace(/[a-z]+/g, '<e:$&>')
    .replace(/\d/g, '"$&"')
    .replaceAll(', ', ' .\n')} .\n`;

describe('an event in TriG', () => {
  it.each([
    ['before it', ':g :at 1 . :g { :s :p 1 } :h :at 2 . :h { :s :p 2 }'],
    ['after it', ':g { :s :p 1 } :g :at 1 . GRAPH :h { :s :p 2 } { :h :at 2 }'],
    ['within it', ':g { :g :at 1 . :s :p 1 } :h { :s :p 2 . :h :at 2 }'],
    ['in a graph of times at the start', ':l { :g :at 1 . :h :at 2 } :g { :s :p 1 } :h { :s :p 2 }'],
    ['in a graph of times at the end', ':g { :s :p 1 } :h { :s :p 2 } :l { :g :at 1 . :h :at 2 }'],
    ['in the event before', ':g { :s :p 1 . :g :at 1 . :h :at 2 } :h { :s :p 2 }'],
    ['before a name that is used again', ':g :at 1 . :g { :s :p 1 } :g :at 2 . :g { :s :p 2 }'],
    ['after a name that is used again', '_:g { :s :p 1 } _:g :at 1 . _:g { :s :p 2 } _:g :at 2 .'],
  ])('may have its time %s', async (_, text) => {
    expect(await trig(text)).toEqual(['1 :s :p 1', '2 :s :p 2']);
  });

  it('keeps a triple with the time property whose subject names no graph', async () => {
    expect(await trig(':g { :o :at 7 } :g :at 1 .')).toEqual(['1 :o :at 7']);
  });

  it('may be empty, or come in pieces', async () => {
    const text = ':g :at 1 . :h :at 2 . :g { :s :p 1 } :h {} :g { :s :p 3 }';
    expect(await trig(text)).toEqual(['1 :s :p 1 :s :p 3', '2']);
  });

  it('is rejected by line with no time or a bad one, as is what belongs to no event, and reading goes on', async () => {
    const text = ':a { :s :p 1 }\n:b { :s :p 2 } :b :at "soon" .\n:s :p 3 .\n:c :at 4 .\n:d { :s :p 5 ; } :d :at 5 .';
    expect(await trig(text)).toEqual([
      '5 :s :p 5',
      '3: a triple in the default graph belongs to no event: <e:s> <e:p> 3',
      '1: the graph <e:a> has no time: no <e:at> is given for it',
      '2: the time "soon" of the graph <e:b> is not a timestamp',
      '4: the time 4 is for the graph <e:c>, which is not there',
    ]);
  });

  it('has a timestamp for its time, or a number if the stream has a unit', async () => {
    const text = `${PREFIX}:g { :g :at "1970-01-01T00:00:01+00:00" } :h { :h :at 2 }`;
    expect(await read('trig', text, { shape: { ...rdfShape(), timeUnit: undefined } })).toEqual([
      '1000000',
      '1: the time 2 of the graph <e:h> is a number, so the time of the stream needs a unit',
    ]);
  });

  it.each([
    [':h { :s :p 2 :q }', "f:3:14: expected '.', ';' or ',' but found ':q'"],
    [':h { :h :at 2 ; :p }', "f:3:20: expected an IRI, a blank node or a literal but found '}'"],
    [':h { :s :p "2 }', 'f:3:12: this string is not closed, or has a bad escape'],
    [':h { :h :at 2 .', "f:3:16: expected '}' but found the end of the file"],
    [':h { :s :p "\xff" }', 'f:3:13: this is not UTF-8'],
  ])('stays when a later one is broken: %s', async (broken, fault) => {
    const bytes = Buffer.from(`${PREFIX}\r\n:g { :s :p 1 } :g :at 1 .\r\n${broken}`, 'latin1');
    for (const step of [1, Infinity]) expect(await read('trig', bytes, { step })).toEqual(['1 :s :p 1', fault]);
  });

  it('is not held for long in a long file', async () => {
    const decoder = new RdfDecoder(rdfShape(), 'f', 'trig', 'file');
    const events = Array.from({ length: 5000 }, (_, i) => `:l { :g${i} :at ${i} } :g${i} { :s :p ${i} }\n`);
    expect((await decoder.push(Buffer.from(PREFIX + events.join('')))).rows.size).toBe(4000);
    expect(await decoder.end()).toMatchObject({ rows: { size: 1000 }, rejected: [] });
  });
});

describe('an event in N-Quads', () => {
  it.each([
    'g at 1, s p o g, s q o g, g at 2, s r o g',
    's p o g, s q o g, g at 1, s r o g, g at 2',
    'g at 1 g, s p o g, s q o g, g at 2 g, s r o g',
    's p o g, s q o g, g at 1 g, s r o g, g at 2 g',
    's p o g, s r o h, s q o g, g at 1, h at 2',
  ])('is parted from the next in: %s', async (text) => {
    for (const reading of ['file', 'pipe'] as const) {
      expect(await read('nquads', nquads(text), { reading })).toEqual(['1 :s :p :o :s :q :o', '2 :s :r :o']);
    }
  });
});

describe('an event in JSON-LD', () => {
  it('is rejected alone if an @id in it is no IRI', async () => {
    const event = (id: string) =>
      JSON.stringify({
        '@context': CONTEXT,
        '@id': 'e:g',
        at: 1,
        '@graph': [
          { '@id': id, v: 1 },
          { '@id': 'e:b', v: 2 },
        ],
      });
    const [good] = await read('jsonld', event('e:a'));
    const both = await read('jsonld', `${event('e:a b')}\n${event('e:a')}`);
    expect(both).toEqual([good, expect.stringContaining('the @id "e:a b" is not an IRI')]);
  });

  const event = (n: number): object => ({ '@id': '_:g', at: n, '@graph': [{ '@id': 'e:s', p: n }] });
  const whole = (n: number): object => ({ '@context': CONTEXT, ...event(n) });
  const lines = (...objects: object[]): string => objects.map((object) => JSON.stringify(object)).join('\n');
  const sorted = (n: number): object => ({ '@context': CONTEXT, '@graph': [{ '@id': 'e:s', p: n }], at: n });

  it.each([
    ['on a line of its own', lines(whole(1), whole(2))],
    ['with its time after its graph, and no name', lines(sorted(1), sorted(2))],
    ['in an array', JSON.stringify([whole(1), whole(2)], null, 2)],
    ['in the graph of a document', JSON.stringify({ '@context': CONTEXT, '@graph': [event(1), event(2)] }, null, 2)],
  ])('may stand %s', async (_, text) => {
    for (const step of [1, Infinity]) expect(await read('jsonld', text, { step })).toEqual(['1 :s :p 1', '2 :s :p 2']);
  });

  it('is given before the document that holds it has ended', async () => {
    const text = JSON.stringify({ '@context': CONTEXT, '@graph': [event(1)] }).slice(0, -2);
    const decoder = new RdfDecoder(rdfShape(), 'f', 'jsonld', 'pipe');
    expect(told([await decoder.push(Buffer.from(text))])).toEqual(['1 :s :p 1']);
  });

  it.each([
    ['{ "at": }', 'f:2:9: not valid JSON: expected a value but found "}"'],
    ['{ "@context": "http://e.invalid/" }', 'f:2:1: the remote context <http://e.invalid/> is not supported'],
    ['{ "plain": 1 }', '2: the object gives no triples as JSON-LD'],
  ])('stays when it is followed by %s', async (text, fault) => {
    expect(await read('jsonld', `${lines(whole(1))}\n${text}`)).toEqual(['1 :s :p 1', fault]);
  });

  it('may be pushed as an object, beside RDF/JS quads', async () => {
    const rdf = new DataFactory();
    const [g, at, s] = ['e:g', 'e:at', 'e:s'].map((name) => rdf.namedNode(name));
    const rows = [whole(1), 7, { '@id': 5 }, rdf.quad(s, s, s, g), rdf.quad(g, at, rdf.literal('2'))];
    expect(told([await decodePushed(rdfShape(), rows, clock)])).toEqual([
      '1 :s :p 1',
      '2 :s :s :s',
      '2: the row is not an object',
      expect.stringMatching(/^3: not valid JSON-LD/),
    ]);
  });
});

describe('a pushed body', () => {
  const push = async (shape: RdfShape, text: string): Promise<Chunk> =>
    decodeBody(shape, 'trig', Buffer.from(PREFIX + text), clock);

  it('keeps the events before a syntax error, and is refused if there are none', async () => {
    expect(told([await push(rdfShape(), ':g { :g :at 1 }\n:h { ! }')])).toEqual([
      '1',
      "2: the body is not read beyond column 6 of this line: unexpected '!'",
    ]);
    await expect(push(rdfShape(), '\n:h { ! }')).rejects.toMatchObject({ location: { line: 2, column: 6 } });
  });

  it('must suit its stream', () => {
    expect(() => decodeBody(rdfShape(), 'csv', Buffer.from('a'), clock)).toThrow(/csv is not supported for s/);
    expect(() => decodeBody(shapeOf({}), 'trig', Buffer.from('a'), clock)).toThrow(/trig is not supported for s/);
  });

  it('pitfall 14: gives each event its own blank nodes, however events are cut into pushes', async () => {
    const event = '_:g { _:o :sensor :s ; :value 1 } _:g :at 1 .\n';
    const shape = rdfShape();
    const apart = [await push(shape, event), await push(shape, event + event)];
    expect(told(apart)).toEqual(await trig(event.repeat(3)));
    const blanks = gathered(apart).rows.map(([cell]) =>
      unpackGraph(cell as string).filter((term) => kindOf(term) === 'blank'),
    );
    expect(blanks.map((terms) => new Set(terms).size)).toEqual([1, 1, 1]);
    expect(new Set(blanks.flat()).size).toBe(3);
  });
});

describe('pitfall 24: chunk boundaries corrupt no input', () => {
  it('in TriG that comes a byte at a time', async () => {
    const text = `\uFEFF${PREFIX}:g { :a :v 21.5; :u "°C". } :g :at 1.`;
    expect(await read('trig', text, { step: 1 })).toEqual(['1 :a :v 21.5 :a :u "°C"']);
  });

  it('in CSV that comes a byte at a time', () => {
    const { rows } = decode(shapeOf({ v: 'double', u: 'string' }), 'csv', '\uFEFFv,u\r\n21.5,"°C"', 1);
    expect(rows).toEqual([[21.5, '°C']]);
  });

  it('in any TriG, good or bad, at any cut', async () => {
    const pieces = [
      ':g {',
      '_:h {',
      '}',
      ':s :p [] .',
      ':g :at 1 .',
      '_:h :at 2 .',
      ':s :p """é\n""" .',
      '\n',
      '\r\n',
      '#',
    ];
    const texts = fc.array(fc.constantFrom(...pieces), { maxLength: 12 }).map((parts) => PREFIX + parts.join(' '));
    const property = fc.asyncProperty(texts, fc.integer({ min: 1, max: 9 }), async (text, step) => {
      expect((await read('trig', text, { step })).sort()).toEqual((await read('trig', text)).sort());
    });
    await fc.assert(property, { seed: 24, numRuns: 500 });
  });
});
