// The laws of lasting facts are worth only as much as their answers need such facts.

import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { varietyOf } from '../answers.js';
import { filesOf } from '../files.js';
import { axiomCases, holdsCases, needsTime, wholeAnswersOf } from './cases.js';

describe('random temporal axioms', () => {
  const needed = fc.sample(axiomCases, { seed: 1, numRuns: 25 }).filter((it) => needsTime(it, wholeAnswersOf));
  const texts = needed.map((scenario) => Object.values(filesOf(scenario)).join(''));

  it('mostly change the answers', () => {
    expect(needed.length).toBeGreaterThan(18);
  });

  it.each([':was>', ':hasBeen>', ':until>', ':Rigid', ':above>', '[NOW]', 'STEP', 'AT ?', 'ISTREAM', 'DSTREAM'])(
    'do so with %s',
    (feature) => {
      expect(texts.some((text) => text.includes(feature))).toBe(true);
    },
  );
});

describe('random HOLDS', () => {
  it('mostly have answers that change', () => {
    const sample = fc.sample(holdsCases, { seed: 1, numRuns: 20 });
    expect(sample.filter((scenario) => varietyOf(wholeAnswersOf(scenario)) > 1).length).toBeGreaterThan(15);
  });
});
