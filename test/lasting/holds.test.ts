// HOLDS … UNTIL … FOR, replayed.

import { describe, expect, test } from 'vitest';
import { explain } from '../../src/compiler/explain.js';
import { compileChosen, compilerFor } from '../../src/runtime/compilation.js';
import { loadProject } from '../../src/runtime/project/project.js';
import { second } from '../runtime/live-project.js';
import { PREFIXES, writeProject } from '../support/project.js';
import { answersOf } from '../support/readings.js';
import { csvOf, filesFor, IS_ON, over } from './project.js';

const ROWS = 'On1@1 Boot2@3 On1@4 Off1@12 Tick0@25 Off2@31 Tick0@45';
const given = async (query: string, a = ROWS, b?: string): Promise<string> =>
  (await answersOf(filesFor(query, { a, b }))).join(', ').replaceAll(' x=:', ' ');
const RAISED = { operator: 'ISTREAM' };
const CLEARED = { operator: 'DSTREAM' };

describe('a fact', () => {
  test.each([
    [over('NOW', IS_ON, RAISED), '1: t1, 3: t2'],
    [over('NOW', IS_ON, CLEARED), '12: t1, 31: t2'],
    [over('RANGE PT10S STEP PT10S'), '10: t1, 10: t2, 20: t1, 20: t2, 30: t2, 40: t2'],
    [over('ROWS 1 STEP PT10S'), '10: t1, 10: t2, 20: t2, 30: t2'],
    [over('RANGE PT5S', IS_ON, CLEARED), '16.999: t1, 35.999: t2'],
    [over('FROM NOW-PT20S TO NOW-PT10S STEP PT10S'), '20: t1, 20: t2, 30: t1, 30: t2, 40: t2, 50: t2'],
    [over(`FROM "${second(20)}" TO "${second(22)}"`), '22: t2'],
    [over('NOW', 'HOLDS { [] a :On ; :of ?x } FOR PT5S', CLEARED), '8: t2, 9: t1'],
    [over('NOW', `${IS_ON} FOR PT20S`, CLEARED), '12: t1, 23: t2'],
    [over('NOW', 'HOLDS { [] a :On ; :of ?x . ?x a :Fan }', RAISED), '3: t2'],
    [over('NOW', 'HOLDS { [] a :On ; :of ?x } UNTIL { [] a :Tick }', CLEARED), '25: t1, 25: t2'],
    [over('NOW', `${IS_ON} [] a :Tick`), '25: t2'],
    [over('NOW', `HOLDS { ${IS_ON} } FOR PT2S`, CLEARED), '14: t1, 33: t2'],
    [
      over('NOW', 'HOLDS { [] a :On ; :of ?x ; :n ?n } UNTIL { [] a :Off ; :n ?m FILTER (?m < ?n) }', CLEARED),
      '12: t2',
    ],
    [over('RANGE PT30S STEP PT30S', `AT ?t { [] a :Off ; :of ?y ${IS_ON} }`), '30: t2'],
  ])('gives the answers of case %#: $1', async (query, answers) => {
    expect(await given(query)).toBe(answers);
  });

  test('is replaced by the next of its kind, unless that is the same', async () => {
    const latest = 'HOLDS { [] :of ?x ; a ?state } UNTIL { [] :of ?x }';
    const query = over('NOW', latest, { operator: 'DSTREAM', select: '?state' });
    expect(await given(query, 'On1@1 On1@2 Off1@3 Off2@4 On1@5')).toBe('3: state=:On, 5: state=:Off');
  });

  test('may come from other streams, whose events are no instants', async () => {
    const pattern = 'HOLDS ON <b> { [] a :On ; :of ?x } UNTIL ON <a> { [] a :Off ; :of ?x }';
    expect(await given(over('NOW', pattern), 'Tick0@5 Off1@7 Tick0@9', 'On1@1 On1@2 On2@3')).toBe(
      '1: t1, 3: t1, 3: t2, 5: t1, 5: t2, 7: t2, 9: t2',
    );
  });

  test("may come from another query's output, and from a stream's history", async () => {
    const starts = `${PREFIXES}CONSTRUCT { ?x a :Started } FROM NAMED WINDOW :w ON <a> [NOW] { WINDOW :w { [] a :Boot ; :of ?x } }`;
    const files = filesFor(over('NOW', 'HOLDS ON <starts> { ?x a :Started } [] a :Tick'), { a: ROWS });
    expect((await answersOf({ ...files, 'starts.rq': starts })).filter((line) => line.includes('x='))).toEqual([
      '25: x=:t2',
      '45: x=:t2',
    ]);
    const older = filesFor(over('NOW'), { a: 'Tick0@50', settings: 'history: old.csv' });
    expect(await answersOf({ ...older, 'old.csv': csvOf('On1@1 On2@2 Off1@3') })).toEqual(['50: x=:t2']);
  });

  test('is in a whole history if it ever held, and in a state if it held then', async () => {
    const ask = (pattern: string): Promise<string> => given(`${PREFIXES}SELECT ?x { GRAPH <a> { ${pattern} } }`);
    expect(await ask(IS_ON)).toBe('x=:t1, t2');
    expect(await ask(`AT ?t { [] a :Tick ${IS_ON} }`)).toBe('x=:t2');
  });
});

test.each([
  [`${PREFIXES}SELECT ?x FROM NAMED WINDOW :w ON <a> [NOW] { ${IS_ON} }`, 'HOLDS stands outside any window'],
  [over('RANGE PT5S', 'HOLDS { WINDOW :w { [] :of ?x } }'), 'a window inside HOLDS or UNTIL is not supported'],
  [over('NOW', 'HOLDS { [] :of ?x BIND (NOW() AS ?t) }'), 'NOW(), is not supported inside HOLDS'],
  [over('NOW', 'HOLDS { [] :of ?x } UNTIL { }'), 'UNTIL needs a pattern'],
  [over('NOW', 'HOLDS { [] :of ?x } FOR PT0S'), 'longer than zero'],
  [over('NOW', 'HOLDS ON <c> { [] :of ?x }'), 'unknown stream <c>'],
  [over(`ROWS 1 WHERE { ${IS_ON} }`, '[] :of ?x'), "HOLDS in a window's WHERE"],
  [over('ROWS 2', `AT ?t { ${IS_ON} }`), 'states of a window that counts rows'],
])('refuses: $1', async (query, message) => {
  await expect(given(query)).rejects.toMatchObject({
    message: expect.stringContaining(message),
    location: { line: expect.any(Number) },
  });
});

test('explain says how far back it reads', async () => {
  const project = await loadProject(writeProject(filesFor(over('NOW', `${IS_ON} ${IS_ON} FOR PT1M [] :of ?x`))));
  const text = explain(compileChosen(project, compilerFor(project), ['q'])[0]);
  expect(text).toContain('Lasting facts read stream a from its beginning.');
  expect(text).toContain('Lasting facts read stream a from PT1M before their window.');
  expect(text).not.toContain('joined with itself');
});
