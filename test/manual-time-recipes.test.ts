// The recipes for time give the answers that they show.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { answersOf, withQuery } from './examples/turbine.js';
import { ROOT } from './support/command.js';

const read = (path) => readFileSync(join(ROOT, path), 'utf8');
const PAGE = read('docs/time-recipes.md');
const PREFIXES = `PREFIX : <http://example.org/turbine#> PREFIX sosa: <http://www.w3.org/ns/sosa/>
PREFIX xsd: <http://www.w3.org/2001/XMLSchema#>\n`;
const RECIPES = Array.from(PAGE.matchAll(/^```(starql|sparql)\n([^`]*)```\n\n```text\n([^`]*)```/gm), (m) =>
  m.slice(1),
);

test('every query on the page shows its answers', () => {
  expect(RECIPES.length).toBe(PAGE.match(/^```(starql|sparql)/gm).length);
});

test.each(RECIPES)('%s: %s', async (language, text, shown) => {
  const name = /CREATE STREAM (\w+)/.exec(text)?.[1] ?? 'recipe';
  const project = withQuery(language === 'starql' ? 'recipe.starql' : 'recipe.rq', PREFIXES + text);
  expect(await answersOf(name, project)).toEqual(shown.trim().split('\n'));
});

test("the axioms are the example's", () => {
  const axioms = /^```turtle\n([^`]*)\n```/m.exec(PAGE)[1].split('\n');
  expect(read('ontologies/turbine.ttl').split('\n')).toEqual(expect.arrayContaining(axioms));
});
