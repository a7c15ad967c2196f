import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fillTemplate } from '../../src/values/template.js';
import { isInjective, matchTemplate, mayMake, mayMeet } from '../../src/values/template-match.js';
import { iri, IRI_HEAD } from '../../src/values/term.js';

/** `s/{string}/{integer}` */
function template(text, escaped = true) {
  const parts = text.split(/[{}]/);
  return { head: IRI_HEAD, texts: parts.filter((_, i) => i % 2 === 0), types: parts.filter((_, i) => i % 2), escaped };
}

const text = fc.string({ unit: fc.constantFrom('a', '1', '-', '/', '%', '_'), maxLength: 2 });
const VALUES = { string: text, integer: fc.integer({ min: -1, max: 11 }), double: fc.constantFrom(1, -0.5, 1e21, NaN) };
const templates = fc
  .tuple(
    text,
    fc.array(fc.tuple(fc.constantFrom(...Object.keys(VALUES)), text), { minLength: 1, maxLength: 3 }),
    fc.boolean(),
  )
  .map(([first, rest, escaped]) =>
    template(first + rest.map(([type, after]) => `{${type}}${after}`).join(''), escaped),
  );
const filled = templates.chain((made) =>
  fc
    .array(fc.tuple(...made.types.map((type) => VALUES[type])), { minLength: 20, maxLength: 20 })
    .map((rows) => ({ made, rows })),
);

test('an injective template gives back the arguments of each term that it makes', () => {
  const property = fc.property(filled, ({ made, rows }) => {
    for (const args of rows) {
      expect(mayMake(made, fillTemplate(made, args))).toBe(true);
      if (isInjective(made)) expect(matchTemplate(made, fillTemplate(made, args))).toEqual(args);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});

test('templates that are said never to meet make no term in common', () => {
  const property = fc.property(filled, filled, (a, b) => {
    const terms = new Set(a.rows.map((args) => fillTemplate(a.made, args)));
    return mayMeet(a.made, b.made) || b.rows.every((args) => !terms.has(fillTemplate(b.made, args)));
  });
  fc.assert(property, { seed: 1, numRuns: 3000 });
});

test.each([
  ['o/{string}/{string}', true],
  ['o/{string}_{integer}', true],
  ['o/{string}_{timestamp}', true],
  ['o/{integer}x{string}', true],
  ['o/{string}_{string}', false],
  ['o/{string}-{integer}', false],
  ['o/{integer}{integer}', false],
])('%s is injective: %s', (text, expected) => expect(isInjective(template(text))).toBe(expected));

test.each([
  ['s/{string}', 's/{integer}', true],
  ['s/{string}', 's/x{string}', true],
  ['s/{string}', 'o/{string}', false],
  ['s/{string}', 's/{string}/{string}', false],
  ['s/{string}/a', 's/{string}/b', false],
])('%s and %s may meet: %s', (a, b, expected) => expect(mayMeet(template(a), template(b))).toBe(expected));

test.each(['n/007', 'n/+7', 'n/7.0', 'n/%37', 'n/%', 'm/7'])('%s is not what n/{integer} makes of 7', (text) => {
  expect(matchTemplate(template('n/{integer}'), iri(text))).toBeUndefined();
});
