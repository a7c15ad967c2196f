// The running example of the page on reasoning gives the answers, the report and the warning that the page shows.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { rowsOf } from './mapping/read/support.js';
import { ROOT, runOntide } from './support/command.js';
import { EX, PREFIXES, writeProject } from './support/project.js';

const [PAGE] = readFileSync(join(ROOT, 'docs/reasoning.md'), 'utf8').split('\n## Imports');
const found = (text: string, pattern: RegExp) => Array.from(text.matchAll(pattern), (match) => match[1]);
const blocks = (language: string) => found(PAGE, new RegExp(`^\`\`\`${language}\\n([^]*?)^\`\`\``, 'gm'));

const [ontology, data] = blocks('turtle');
const filesWith = (prefixes: string) => ({
  'ontide.yaml': 'ontologies: [plant.ttl]\ndata: [site.ttl]',
  'plant.ttl': prefixes + ontology,
  'site.ttl': prefixes + data,
});
const examples = Array.from(PAGE.matchAll(/^\| `(SELECT .*?)` +\|(.*?)\|/gm), ([, query, answers]) => ({
  query,
  answers: found(answers, /`(.*?)`/g),
}));

test.each(examples)('$query', async ({ query, answers }) => {
  expect(await rowsOf(filesWith(PREFIXES.replace(EX, 'http://e/')), query)).toEqual(answers);
});

test('ontide check prints the report and the warning shown', async () => {
  const files = filesWith(PREFIXES);
  const cwd = writeProject({
    ...files,
    'ontide.yaml': `${files['ontide.yaml']}\nqueries: [motors.rq]`,
    'motors.rq': `${PREFIXES}SELECT ?x { ?x a :Motor }`,
  });
  const { stdout, stderr } = await runOntide(['check'], { cwd });
  expect(`$ ontide check\n${stdout}`).toBe(blocks('console')[0]);
  expect(stderr).toContain(blocks('text')[0]);
});
