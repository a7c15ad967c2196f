// The queries in the manual's pages on the language compile on the plant example, and no warning doubts them.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { Ontide } from '../../../src/index.js';
import { ROOT } from '../../support/command.js';

const PREFIXES = 'PREFIX : <http://example.org/plant#> PREFIX sosa: <http://www.w3.org/ns/sosa/>\n';

function queriesIn(page: string): string[] {
  const blocks = readFileSync(join(ROOT, 'docs', page), 'utf8').matchAll(/^```sparql\n([^]*?)^```/gm);
  return Array.from(blocks, ([, text]) => text);
}

let ontide: Ontide;
beforeAll(async () => {
  ontide = await Ontide.open(join(ROOT, 'examples/plant/live.yaml'));
});
afterAll(() => ontide.close());

it.each([...queriesIn('queries.md'), ...queriesIn('other-engines.md')])('%s', async (query) => {
  const { warnings } = await ontide.subscribe({ text: PREFIXES + query });
  expect(warnings).toEqual([]);
});
