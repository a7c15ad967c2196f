// The runner's own rules, on made-up suites.

import { describe, expect, it } from 'vitest';
import { conformance } from '../../conformance/command.js';
import type { Case, Suite } from '../../conformance/suite.js';
import { writeProject } from '../support/project.js';

const passing = (name: string): Case => ({ name, run: (note) => note('answer', 'forty-two') });
const failing = (name: string): Case => ({ name, run: () => Promise.reject(new Error('a row is missing')) });
const suite = (cases: Case[], leastRate = 0.5, name = 'toy'): Suite => ({ name, leastRate, cases: () => cases });

async function run(suites: Suite[], exceptions = '', args = ['.']): Promise<{ status: number; lines: string[] }> {
  const lines: string[] = [];
  const print = (text: string): void => void lines.push(...text.split('\n'));
  const exceptionsFolder = writeProject({ 'toy.yaml': exceptions });
  return { status: await conformance(args, { suites, exceptionsFolder, print, printError: print }), lines };
}

describe('a conformance run', () => {
  it('passes when every failure is listed, and prints a table and the totals', async () => {
    expect(await run([suite([passing('a'), passing('b'), failing('c')])], 'c: The suite is wrong.')).toEqual({
      status: 0,
      lines: [
        'suite  cases  passed  excepted  failed   rate  least',
        'toy        3       2         1       0  66.6%  50.0%',
        '2 passed, 0 failed',
      ],
    });
  });

  it('counts the unlisted failures of all suites', async () => {
    const cases = [passing('a'), failing('b')];
    const { lines } = await run([suite(cases), suite(cases, 0.5, 'other')], 'b: A choice.');
    expect(lines.at(-1)).toBe('2 passed, 1 failed');
  });

  const unreadable: Suite = { ...suite([]), cases: () => Promise.reject(new Error('no manifest')) };

  it.each([
    ['toy: b fails: a row is missing', suite([passing('a'), failing('b')]), ''],
    ['toy: a passes, but is listed as an exception', suite([passing('a')]), 'a: A choice.'],
    ['toy: z is listed as an exception, but there is no such case', suite([passing('a')]), 'z: A choice.'],
    ['toy: 50.0% pass, and at least 98.0% must', suite([passing('a'), failing('b')], 0.98), 'b: A choice.'],
    ['toy: a is the name of two cases', suite([passing('a'), passing('a')]), ''],
    ['toy: it has no cases', suite([]), ''],
    ['toy: its cases cannot be read: no manifest', unreadable, ''],
    ['toy.yaml gives no reason for b', suite([passing('a'), failing('b')]), 'b:'],
  ])('fails with "%s"', async (problem, toy, exceptions) => {
    const { status, lines } = await run([toy], exceptions);
    expect(lines[0]).toContain(problem);
    expect(status).toBe(1);
  });

  it('runs only the suites that are named', async () => {
    const { status, lines } = await run([suite([failing('a')]), suite([passing('a')], 1, 'other')], '', ['.', 'other']);
    expect([status, lines.at(-1)]).toEqual([0, '1 passed, 0 failed']);
  });

  it('shows the notes of a case that is named', async () => {
    const toy = suite([passing('group/a'), failing('group/b')]);
    expect(await run([toy], '', ['.', '--case', 'a'])).toEqual({
      status: 0,
      lines: ['=== toy group/a', '--- answer', 'forty-two', '--- passed'],
    });
    expect((await run([toy], '', ['.', '--case', 'b'])).status).toBe(1);
    expect((await run([toy], '', ['.', '--case', 'z'])).status).toBe(1);
  });

  it.each([[[]], [['.', 'tyo']], [['.', '--fast']]])('refuses the arguments %j', async (args) => {
    const { status, lines } = await run([suite([passing('a')])], '', args);
    expect([status, lines.at(-1)]).toEqual([2, expect.stringMatching(/^Usage: /)]);
  });
});
