// What the tests of the examples share.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { replay } from '../../src/index.js';
import { ROOT, runOntide, startProgram } from '../support/command.js';

export const exampleFile = (path: string): string => readFileSync(join(ROOT, 'examples', path), 'utf8');

export async function expectGenerated(example: string, file: string): Promise<void> {
  const { stdout } = await startProgram(process.execPath, [`examples/${example}/generate.js`], { cwd: ROOT }).ended;
  expect(stdout).toBe(exampleFile(`${example}/${file}`));
}

/** Each command of the README ends well, and the last prints what is shown after it. */
export async function expectReadme(example: string): Promise<void> {
  const [, commands, shown] = /```sh\n([^`]*)```\n\n```text\n([^`]*)```/.exec(exampleFile(`${example}/README.md`));
  const lines = commands.trim().split('\n');
  const outcomes = await Promise.all(lines.map((line) => runOntide(line.split(' ').slice(1), { cwd: ROOT })));
  for (const { status, stderr } of outcomes) expect([status, /warning/i.test(stderr)], stderr).toEqual([0, false]);
  expect(outcomes.at(-1).stdout.replaceAll('\r', '')).toBe(shown);
}

/** By query, its rows as text, each with the `second` of its instant, counted from `start`. A warning is an error. */
export async function answersOf(folder: string, start: number) {
  const all = {};
  const onWarning = ({ message }) => expect.fail(message);
  for await (const { query, time, bindings } of replay(folder, { onWarning })) {
    const rows = bindings.map((row) =>
      Object.fromEntries(Object.entries(row).map(([name, { value }]) => [name, value])),
    );
    (all[query] ??= []).push(...rows.map((row) => ({ second: (Date.parse(time) - start) / 1000, ...row })));
  }
  return all;
}
