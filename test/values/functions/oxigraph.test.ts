// The functions against an independent implementation, on the inputs where SPARQL leaves no choice.

import fc from 'fast-check';
import { Store } from 'oxigraph';
import { describe, expect, it } from 'vitest';
import { fromRdfjs } from '../../../src/values/rdfjs.js';
import { spellTerm } from '../../../src/values/spell.js';
import type { Term } from '../../../src/values/term.js';
import { datatypeOf, languageLiteral, literal } from '../../../src/values/term.js';
import { XSD } from '../../../src/values/vocabulary.js';
import { SEED } from '../arbitraries.js';
import { evaluate, readTerms } from './evaluate.js';

const store = new Store();

function ask(name: string, args: readonly Term[]): Term | null {
  const spelled = args.map((arg) => spellTerm(arg));
  const call = /^\w/.test(name) ? `${name}(${spelled.join(', ')})` : spelled.map((arg) => `(${arg})`).join(` ${name} `);
  const [solution] = store.query(`PREFIX xsd: <${XSD}> SELECT (${call} AS ?x) {}`) as Map<string, never>[];
  return solution.has('x') ? fromRdfjs(solution.get('x')!) : null;
}

/** The two spell some values differently, so a result is its datatype and its canonical text. */
function normal(term: Term | null): unknown {
  return term && [datatypeOf(term), datatypeOf(term)?.startsWith(XSD) ? evaluate(`${XSD}string`, [term]) : term];
}

function agree(names: string, ...args: fc.Arbitrary<Term>[]): void {
  it.each(names.split(' '))(`%s of ${args.length}`, (name) => {
    const property = fc.property(fc.tuple(...args), (terms) => {
      expect(normal(evaluate(name.replace('xsd:', XSD), terms))).toEqual(normal(ask(name, terms)));
    });
    fc.assert(property, { seed: SEED, numRuns: 150 });
  });
}

const oneOf = (list: string): fc.Arbitrary<Term> => fc.constantFrom(...readTerms(list));
const typed =
  (name: string) =>
  (text: unknown): Term =>
    literal(String(text), XSD + name);

const positive = fc.integer({ min: 1, max: 400 });
const nonZero = fc.oneof(
  positive,
  positive.map((n) => -n),
);
const numbers = fc.oneof(
  nonZero.map(typed('integer')),
  ...['decimal', 'float', 'double'].map((name) => nonZero.map((n) => typed(name)(n / 8))),
);
const words = fc.string({ unit: fc.constantFrom('a', 'B', 'ü', '😀', ' '), maxLength: 3 });
const strings = words.map((text) => literal(text));
const texts = fc.oneof(
  strings,
  fc.tuple(words, fc.constantFrom('en', 'de')).map(([text, tag]) => languageLiteral(text, tag)),
);
const dateTimes = fc
  .tuple(fc.integer({ min: -2e12, max: 4e12 }), fc.constantFrom('Z', '+05:30', '-08:00'))
  .map(([millis, zone]) => typed('dateTime')(new Date(millis).toISOString().replace('Z', zone)));
const dayTimes = fc
  .tuple(fc.constantFrom('', '-'), fc.nat(1e9))
  .map(([sign, n]) => typed('dayTimeDuration')(`${sign}PT${n / 8}S`));
const yearMonths = fc
  .tuple(fc.constantFrom('', '-'), positive)
  .map(([sign, n]) => typed('yearMonthDuration')(`${sign}P${n}M`));
const others = oneOf('<urn:a>, true, false, "a"^^<urn:type>, "b"^^<urn:type>, "one"^^xsd:integer');
const anything = fc.oneof(numbers, texts, dateTimes, others);

describe('Oxigraph agrees on', () => {
  describe('any terms', () => {
    agree('= !=', anything, anything);
    agree('isiri isblank isliteral isnumeric lang datatype', anything);
  });

  describe('numbers', () => {
    agree('+ - * < <= > >= =', numbers, numbers);
    agree('/', numbers, oneOf('0, 0.0, 0e0, 4, -0.5, "8"^^xsd:float'));
    agree('abs ceil floor', numbers);
    agree(
      'xsd:integer xsd:decimal xsd:float xsd:double xsd:boolean',
      fc.oneof(numbers, others, oneOf('"1", "1.5", "1e2", "true", "a"')),
    );
  });

  describe('strings', () => {
    agree('strlen ucase lcase encode_for_uri md5 sha1 sha256 sha384 sha512', anything);
    agree('strstarts strends contains strbefore strafter concat', texts, texts);
    agree('< >=', strings, strings);
    agree('substr', texts, oneOf('1, 2, 5'), oneOf('0, 1, 2, 9'));
    agree('regex', texts, oneOf('"^a", "b$", "a|ü", "^.{2}$", "[^a-z ]"'), oneOf('"", "i"'));
    agree('replace', texts, oneOf('"a+", "(.)(.)", "[ü😀]"'), oneOf('"", "<$1>", "$2-"'));
  });

  describe('dates', () => {
    agree('year month day hours minutes seconds timezone tz xsd:date xsd:time', dateTimes);
    agree('- < =', dateTimes, dateTimes);
  });

  describe('durations', () => {
    // Oxigraph gives errors for some valid shifts of a dateTime, so those are checked against Date instead.
    agree('+ - >', yearMonths, yearMonths);
    agree('+ - <', dayTimes, dayTimes);
  });
});
