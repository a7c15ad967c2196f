// The examples of the page on STARQL give the answers that it shows, and no warning.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { replay } from '../src/index.js';
import { projectOf } from './languages/starql/support.js';
import { ROOT } from './support/command.js';
import { linesOf } from './support/readings.js';

const PAGE = readFileSync(join(ROOT, 'docs/starql.md'), 'utf8');
const blocks = (language: string): string[] =>
  Array.from(PAGE.matchAll(new RegExp(`^\`\`\`${language}\\n([^]*?)^\`\`\``, 'gm')), (match) => match[1]);

const examples = blocks('starql').map((script, i) => {
  const name = [...script.matchAll(/CREATE STREAM (\w+)/g)].map((match) => match[1]).at(-1) as string;
  return { name, script, shown: blocks('text')[i] };
});

test.each(examples)('$name', async ({ name, script, shown }) => {
  const folder = projectOf(script, '', [], { 'readings.csv': blocks('csv')[0] });
  const lines: string[] = [];
  // The page's mapping gives each row's value to its sensor, which is warned of.
  const onWarning = ({ message, location }: { message: string; location?: { file: string } }): void => {
    if (location?.file.endsWith('.starql')) lines.push(message);
  };
  for await (const answer of replay(folder, { queries: [name], onWarning })) lines.push(...linesOf(answer));
  expect(`${lines.join('\n')}\n`).toBe(shown);
});
