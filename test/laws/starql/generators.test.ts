// The laws of STARQL are worth only as much as their formulas are true at some times and false at others.

import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { evaluateStarql } from '../../reference/starql/evaluate.js';
import { UNARY_TEMPORAL } from '../../reference/starql/query.js';
import { varietyOf } from '../answers.js';
import { type Aim, type WrittenCase, starqlCases, starqlFiles } from './cases.js';

/** Those whose answers change, of which one is not empty. */
function changingAmong(aim: Aim, numRuns: number): WrittenCase[] {
  const sample = fc.sample(starqlCases(aim), { seed: 1, numRuns });
  return sample.filter((written) => varietyOf(evaluateStarql(written, written.until)) > 1);
}

describe('random formulas', () => {
  const changing = changingAmong('any', 100);
  const texts = changing.map((written) => starqlFiles(written)['q.starql'].toUpperCase());

  it('mostly have answers that change', () => {
    expect(changing.length).toBeGreaterThan(85);
  });

  it.each([
    ...[...UNARY_TEMPORAL, 'SINCE', 'UNTIL', 'EXISTS', 'FORALL', 'IF ', 'NOT ', ' OR ', 'MAX -', 'IN WINDOW'],
    ...['COUNT(*)', 'GROUP BY', 'CONSTRUCT', 'OPERATOR', 'START', 'END', 'STRETCH', '<-', 'SEQ:', 'SEQ ('],
  ])('have such answers with %s', (feature) => {
    expect(texts.some((text) => text.includes(feature))).toBe(true);
  });
});

describe('random formulas about pairs of states', () => {
  it('mostly have answers that change, often over values with no total order', () => {
    const changing = changingAmong('pairs', 30);
    const cellsOf = ({ sources }: WrittenCase): unknown[] => sources.flatMap(({ rows }) => rows.flatMap(Object.values));
    expect(changing.length).toBeGreaterThan(24);
    expect(changing.filter((written) => cellsOf(written).includes('NaN')).length).toBeGreaterThan(5);
  });
});
