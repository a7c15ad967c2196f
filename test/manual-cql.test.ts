// The examples of the page on views give the answers that it shows, and no warning.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { replay } from '../src/index.js';
import { ROOT } from './support/command.js';
import { writeProject } from './support/project.js';

const PAGE = readFileSync(join(ROOT, 'docs/cql.md'), 'utf8');
const blocks = (language: string): string[] =>
  Array.from(PAGE.matchAll(new RegExp(`^\`\`\`${language}\\n([^]*?)^\`\`\``, 'gm')), (match) => match[1]);

const examples = blocks('sql').map((script, i) => {
  const name = [...script.matchAll(/CREATE VIEW (\w+)/g)].map((match) => match[1]).at(-1) as string;
  return { name, shown: blocks('text')[i].trimEnd().split('\n') };
});

test.each(examples)('$name', async ({ name, shown: [header, ...shown] }) => {
  const files = { 'ontide.yaml': blocks('yaml')[0], 'readings.csv': blocks('csv')[0] };
  const folder = writeProject({ ...files, 'views.sql': blocks('sql').join('\n') });
  const [, ...columns] = header.split(',');
  const lines: string[] = [];
  const onWarning = ({ message }: { message: string }): void => void lines.push(message);
  for await (const { time, bindings } of replay(folder, { queries: [name], onWarning })) {
    lines.push(...bindings.map((binding) => [time, ...columns.map((column) => binding[column]?.value)].join()));
  }
  expect(lines).toEqual(shown);
});
