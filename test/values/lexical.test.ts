import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { fromTerm, lexical, parseValue, toTerm } from '../../src/values/lexical.js';
import { fromRdfjs, toRdfjs } from '../../src/values/rdfjs.js';
import { spellTerm } from '../../src/values/spell.js';
import { blank, iri, languageLiteral, literal } from '../../src/values/term.js';
import { XSD } from '../../src/values/vocabulary.js';
import { SEED, terms, typedValues } from './arbitraries.js';

describe('cells', () => {
  it.each([
    ['integer', '+007', '7'],
    ['integer', '-0', '0'],
    ['integer', '9007199254740993', '9007199254740993'],
    ['decimal', '5.00', '5'],
    ['decimal', '+.00000001', '0.00000001'],
    ['decimal', '1000000000000000000000.0', '1000000000000000000000'],
    ['double', '2.15E1', '21.5'],
    ['double', '1e21', '1e+21'],
    ['double', '-0.0e0', '0'],
    ['double', '+INF', 'INF'],
    ['boolean', 'T', 'true'],
    ['boolean', '0', 'false'],
    ['timestamp', '2026-06-01 08:00:00.250+02', '2026-06-01T06:00:00.25Z'],
  ] as const)('%s %s prints as %s', (type, text, canonical) => {
    expect(lexical(type, parseValue(type, text)!)).toBe(canonical);
  });

  it.each([
    ['integer', ['', '-', '1.0', '0x10', ' 1', '1e3']],
    ['decimal', ['', '.', '1e3', '1.2.3', 'NaN']],
    ['double', ['', 'e3', '0x10', 'Infinity', '1,5']],
    ['boolean', ['', 'yes', '2']],
    ['date', ['2026-02-29', '2026-1-01', '2026-01-01Z', 'year-01-01']],
  ] as const)('%s refuses %j', (type, texts) => {
    expect(texts.filter((text) => parseValue(type, text) !== undefined)).toEqual([]);
  });
});

describe('terms', () => {
  it('give back the typed values that they were made of', () => {
    const property = fc.property(typedValues, ({ type, value }) => {
      expect(fromTerm(toTerm(type, value))).toEqual({ type, value });
    });
    fc.assert(property, { seed: SEED, numRuns: 2000 });
  });

  it.each([
    ['t', 'boolean'],
    ['1', 'int'],
    ['2026-06-01 08:00:00Z', 'dateTime'],
    ['2026-06-01T08:00:00.0000001Z', 'dateTime'],
  ])('stay terms where no typed value equals %s as an xsd:%s', (text, name) => {
    expect(fromTerm(literal(text, XSD + name)).type).toBe('term');
  });

  it('survive a trip through RDF/JS', () => {
    fc.assert(
      fc.property(terms, (term) => fromRdfjs(toRdfjs(term)) === term),
      { seed: SEED },
    );
  });

  it.each([
    [iri(`${XSD}int`), 'xsd:int'],
    [iri(`${XSD}a/b c`), `<${XSD}a/b\\u0020c>`],
    [blank('b'), '_:b'],
    [literal('say "hi"\n'), String.raw`"say \"hi\"\n"`],
    [languageLiteral('chat', 'FR'), '"chat"@fr'],
    [literal('5', `${XSD}integer`), '5'],
    [literal('5', `${XSD}decimal`), '"5"^^xsd:decimal'],
  ])('are spelled as in Turtle (%#)', (term, spelling) => {
    expect(spellTerm(term, { xsd: XSD })).toBe(spelling);
  });
});
