// The laws are worth only as much as the scenarios that they are checked on.

import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { evaluate } from '../reference/evaluate.js';
import { acceptedRows } from '../reference/rows.js';
import type { Scenario } from '../reference/scenario.js';
import { withRows } from './answers.js';
import { filesOf } from './files.js';
import { scenarios } from './generate/scenarios.js';

const sample = fc.sample(scenarios, { seed: 1, numRuns: 200 });
const answered = sample.filter((scenario) => withRows(evaluate(scenario)).length > 0);

describe('random scenarios', () => {
  it('mostly have answers', () => {
    expect(answered.length / sample.length).toBeGreaterThan(0.7);
  });

  it('are the same for the same seed', () => {
    expect(fc.sample(scenarios, { seed: 1, numRuns: 10 })).toEqual(sample.slice(0, 10));
  });

  it('often have answers that depend on the axioms', () => {
    const size = (scenario: Scenario): number => evaluate(scenario).flatMap((answer) => answer.solutions).length;
    const dependent = answered.slice(0, 30).filter((scenario) => size(scenario) !== size({ ...scenario, axioms: [] }));
    expect(dependent.length).toBeGreaterThan(3);
  });

  it('often have rows that are set aside', () => {
    const lossy = answered.filter(({ sources }) => sources.some((it) => acceptedRows(it).length < it.rows.length));
    expect(lossy.length / answered.length).toBeGreaterThan(0.3);
  });

  const texts = answered.map((scenario) => Object.values(filesOf(scenario)).join(''));
  it.each([
    ...['ISTREAM', 'DSTREAM', 'CONSTRUCT', 'UNION', 'FILTER', 'BIND', 'VALUES', '{ SELECT', 'SELECT DISTINCT'],
    ...['GROUP BY', 'HAVING', 'SUM(', 'AVG(', 'MIN(', 'MAX(', 'SAMPLE(', 'GROUP_CONCAT(', 'COUNT(DISTINCT'],
    ...['CLOSED RIGHT', 'CLOSED BOTH', 'ON <z>', 'rr:joinCondition', 'rr:BlankNode', 'rr:language', '{a}{b}'],
    ...['OPTIONAL', 'MINUS', 'FILTER EXISTS', 'NOT EXISTS', 'ORDER BY', 'LIMIT', 'OFFSET', 'ASK', 'GRAPH ?', 'GRAPH <'],
    ...['FROM <', 'FROM NAMED <', '>+', '>*', '>?', '!(<', 'AT ?', 'NOW()', 'ontide:windowStart', 'ontide:windowEnd'],
    ...['FROM STREAM', 'generatedAtTime', 'rr:sqlQuery', 'LEFT JOIN', 'ON <up>', 'rr:tableName "up"'],
    ...[
      '[NOW',
      'UNBOUNDED',
      '" TO NOW',
      '" TO "',
      'TO NOW-',
      'ROWS',
      'PARTITION BY',
      'WHERE { ?e',
      'ORIGIN',
      'D ZONE',
      'M ZONE',
    ],
  ])('have answers with %s', (feature) => {
    expect(texts.some((text) => text.includes(feature))).toBe(true);
  });
});
