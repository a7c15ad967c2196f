import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import type { Term } from '../../../src/values/term.js';
import { literal } from '../../../src/values/term.js';
import { XSD } from '../../../src/values/vocabulary.js';
import { SEED } from '../arbitraries.js';
import { evaluate } from './evaluate.js';

const times = fc.integer({ min: -2e12, max: 4e12 });

function dateTime(millis: number): Term {
  return literal(new Date(millis).toISOString().replace(/\.?0*Z/, 'Z'), `${XSD}dateTime`);
}

function checkShift(start: number, duration: string, end: number): void {
  const term = literal(duration, `${XSD}duration`);
  expect(evaluate('+', [dateTime(start), term])).toBe(dateTime(end));
  expect(evaluate('-', [dateTime(end), term])).toBe(dateTime(start));
}

describe('shifting a dateTime agrees with Date', () => {
  it('by seconds', () => {
    const property = fc.property(times, fc.nat(1e12), (start, millis) =>
      checkShift(start, `PT${millis / 1000}S`, start + millis),
    );
    fc.assert(property, { seed: SEED, numRuns: 500 });
  });

  it('by months, from a day that every month has', () => {
    const property = fc.property(times, fc.nat(600), (start, months) => {
      const date = new Date(start);
      fc.pre(date.getUTCDate() <= 28);
      checkShift(start, `P${months}M`, date.setUTCMonth(date.getUTCMonth() + months));
    });
    fc.assert(property, { seed: SEED, numRuns: 500 });
  });
});
