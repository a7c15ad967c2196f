import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { bindingsWriter, csvHeader, csvWriter } from '../../../src/runtime/answers/answer-text.js';
import { blankLabel } from '../../../src/values/spell.js';
import { pieceOf, TextBuffer } from '../../../src/runtime/answers/text-buffer.js';
import { batchOf } from '../../../src/values/batch.js';
import { blank, iri, languageLiteral } from '../../../src/values/term.js';
import type { Column } from '../../../src/values/value.js';
import { XSD } from '../../../src/values/vocabulary.js';

const columns: Column[] = [
  { name: 'thing', type: 'term' },
  { name: 'note', type: 'string' },
  { name: 'count', type: 'integer' },
];
const rows = batchOf(
  [
    [iri('http://example.org/a,b'), 'say "hi"\n', 2n ** 60n],
    [blank('x y'), null, null],
    [null, '', 0],
    [languageLiteral('kühl', 'de'), null, null],
  ],
  3,
);

function written(write: (out: TextBuffer) => void): string {
  const out = new TextBuffer();
  write(out);
  return out.take().toString();
}

describe('answers as text', () => {
  it('spell every number as JavaScript does', () => {
    const quotient = fc
      .tuple(fc.integer(), fc.integer({ min: 1, max: 1000 }), fc.nat(12))
      .map(([a, b, power]) => a / b / 10 ** power);
    const nearRound = fc
      .tuple(fc.constantFrom(2, 10), fc.integer({ min: -12, max: 32 }), fc.integer({ min: -4, max: 4 }))
      .map(([base, power, steps]) => base ** power * (1 + steps * 2 ** -53));
    const number = fc.oneof(
      fc.double({ min: -1e21, max: 1e21 }),
      fc.double({ min: 1e-3, max: 1e9 }),
      fc.integer(),
      quotient,
      nearRound,
    );
    const numbers = fc.sample(number, { seed: 1, numRuns: 50_000 }).concat(Array.from({ length: 10_001 }, (_, i) => i));
    const columns: Column[] = [{ name: 'x', type: 'double' }];
    const rows = { size: numbers.length, vectors: [Float64Array.from(numbers)] };
    expect(written((out) => csvWriter(columns, 1)(out, { columns, rows })).split('\n', rows.size)).toEqual(
      numbers.map(String),
    );
  });

  it('repeat any text byte for byte', () => {
    const text = fc.string({ unit: fc.constantFrom(...'a\0\x7f\x80ÿ\uffff😀\u{10ffff}'), maxLength: 20 });
    const property = fc.property(fc.array(text), (texts) => {
      expect(written((out) => texts.forEach((each) => out.piece(pieceOf(each))))).toBe(texts.join(''));
    });
    fc.assert(property, { seed: 2, numRuns: 300 });
  });

  it('are CSV with the instant first, and quotes only where needed', () => {
    expect(csvHeader(columns, true) + written((out) => csvWriter(columns, 1e9)(out, { time: 10, columns, rows }))).toBe(
      '_time,thing,note,count\n' +
        '1970-01-01T00:00:10Z,"http://example.org/a,b","say ""hi""\n",1152921504606846976\n' +
        '1970-01-01T00:00:10Z,_:x_20_y,,\n' +
        '1970-01-01T00:00:10Z,,,0\n' +
        '1970-01-01T00:00:10Z,kühl,,\n',
    );
  });

  it("are SPARQL's JSON bindings, without the unbound variables", () => {
    const integer = (value: string): object => ({ type: 'literal', value, datatype: `${XSD}integer` });
    expect(JSON.parse(`[${written((out) => bindingsWriter(columns)(out, rows))}]`)).toEqual([
      {
        thing: { type: 'uri', value: 'http://example.org/a,b' },
        note: { type: 'literal', value: 'say "hi"\n' },
        count: integer('1152921504606846976'),
      },
      { thing: { type: 'bnode', value: 'x_20_y' } },
      { note: { type: 'literal', value: '' }, count: integer('0') },
      { thing: { type: 'literal', value: 'kühl', 'xml:lang': 'de' } },
    ]);
  });

  it('give distinct blank nodes distinct labels that are valid', () => {
    const labels = ['', '_', 'a b', 'a_20_b', '-a.', '😀', 'b1'].map(blankLabel);
    expect(new Set(labels).size).toBe(7);
    for (const label of labels) expect(label).toMatch(/^\w+$/);
  });
});
