// The examples of the pages on views give the answers that they show, and no warning.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { replay } from '../src/index.js';
import { ROOT } from './support/command.js';
import { writeProject } from './support/project.js';

function examplesOf(path: string, stream: string) {
  const page = readFileSync(join(ROOT, path), 'utf8');
  const blocks = (language: string): string[] =>
    Array.from(page.matchAll(new RegExp(`^\`\`\`${language}\\n([^]*?)^\`\`\``, 'gm')), (match) => match[1]);
  const files = {
    'ontide.yaml': blocks('yaml')[0],
    [`${stream}.csv`]: blocks('csv')[0],
    'views.sql': blocks('sql').join('\n'),
  };
  return blocks('sql').map((script, i) => {
    const name = [...script.matchAll(/CREATE VIEW (\w+)/g)].map((match) => match[1]).at(-1) as string;
    return { name, files, shown: blocks('text')[i].trimEnd().split('\n') };
  });
}

const examples = [...examplesOf('docs/cql.md', 'readings'), ...examplesOf('docs/cayuga.md', 'stocks')];

test.each(examples)('$name', async ({ name, files, shown: [header, ...shown] }) => {
  const folder = writeProject(files);
  const [, ...columns] = header.split(',');
  const lines: string[] = [];
  const onWarning = ({ message }: { message: string }): void => void lines.push(message);
  for await (const { time, bindings } of replay(folder, { queries: [name], onWarning })) {
    lines.push(...bindings.map((binding) => [time, ...columns.map((column) => binding[column]?.value)].join()));
  }
  expect(lines).toEqual(shown);
});
