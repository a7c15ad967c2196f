// What the laws' generators do not reach: times at the ends of the range, and random values.

import { describe, expect, test } from 'vitest';
import { answersOf, readingsProject } from '../support/readings.js';

const over = (window) => `FROM NAMED WINDOW :w ON <s> [${window}]`;
const ROWS = 'WINDOW :w { ?o :v ?v }';
const [FIRST, LAST] = [1_700_000_000, 4_000_000_000];

describe('far times', () => {
  test.each([
    ['RANGE P99999D', [`${FIRST}: n=1`, `${FIRST + 1}: n=2`]],
    ['RANGE P99999D STEP PT10S', [`${FIRST + 10}: n=2`]],
    ['FROM NOW-P99999D TO NOW-P99998D', []],
    ['FROM "2020-01-01T00:00:00Z" TO "2020-01-02T00:00:00Z" STEP PT10S', [`${FIRST + 10}: n=0`]],
    ['FROM "2020-01-01T00:00:00Z" TO "2020-01-02T00:00:00Z"', ['1577923200: n=0']],
  ])('a replay of [%s] ends', async (window, answers) => {
    const query = `SELECT (COUNT(*) AS ?n) ${over(window)} { ${ROWS} }`;
    expect(await answersOf(readingsProject(`1@${FIRST} 2@${FIRST + 1}`, query))).toEqual(answers);
  });

  test.each(['NOW()', 'ontide:windowEnd()'])('a gap costs nothing where %s is only shown', async (clock) => {
    const query = `SELECT (YEAR(${clock}) AS ?y) ${over('RANGE PT1S STEP PT1S')} { ${ROWS} } HAVING (COUNT(*) > 0)`;
    const answers = await answersOf(readingsProject(`1@${FIRST} 2@${LAST}`, query));
    expect(answers).toEqual([`${FIRST + 1}: y=2023`, `${LAST + 1}: y=2096`]);
  });

  test('time alone can give an answer where it is tested', async () => {
    const query = `SELECT (COUNT(*) AS ?n) ${over('RANGE PT1S STEP PT1S')} { ${ROWS} } HAVING (SECONDS(NOW()) = 7)`;
    expect(await answersOf(readingsProject('1@1 2@20', query))).toEqual(['7: n=0']);
  });

  test('states finer than the values of their times are refused', async () => {
    const files = readingsProject('1@1', `SELECT ?t ${over('NOW')} { WINDOW :w { AT ?t { ?o :v ?v } } }`);
    await expect(answersOf({ ...files, 'ontide.yaml': `tick: 1ns${files['ontide.yaml']}` })).rejects.toThrow(/finer/);
  });
});

describe('a random value is drawn once for each solution', () => {
  const hundred = Array.from({ length: 100 }, (_, i) => `${i}@1`).join(' ');
  const BOTH = '{ BIND (1 AS ?side) } UNION { BIND ("2" AS ?side) }';

  test.each([
    ['BNODE before a union', `${ROWS} BIND (BNODE() AS ?x) ${BOTH}`, 100],
    ['UUID in an OPTIONAL after a union', `${BOTH} OPTIONAL { ${ROWS} BIND (UUID() AS ?x) }`, 100],
    ['a sample before a union', `{ SELECT (?o AS ?x) { ${ROWS} } ORDER BY RAND() LIMIT 5 } ${BOTH}`, 5],
    ['RAND on the left of IN', `${ROWS} BIND (?o AS ?x) FILTER (FLOOR(RAND() * 2) IN (0, 1))`, 100],
  ])('%s', async (_, where, count) => {
    const query = `SELECT (COUNT(DISTINCT ?x) AS ?n) ${over('RANGE PT10S STEP PT10S')} { ${where} }`;
    expect(await answersOf(readingsProject(hundred, query))).toEqual([`10: n=${count}`]);
  });
});
