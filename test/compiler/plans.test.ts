// The plans that speed rests on, as text: a query, `----`, and the plan that runs. `vitest -u` rewrites the file.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { explain } from '../../src/compiler/explain.js';
import { compile } from './plant.js';

const FILE = join(import.meta.dirname, 'plans.txt');

test('each query gets the plan written beside it', async () => {
  const queries = readFileSync(FILE, 'utf8')
    .split(/\n\n(?=#)/)
    .map((entry) => entry.split('\n----')[0].trim());
  const planOf = (query) => explain(compile(query)).split('Optimised, as it runs\n')[1].replaceAll('\n\n', '\n');
  await expect(queries.map((query) => `${query}\n----\n${planOf(query)}\n`).join('\n')).toMatchFileSnapshot(FILE);
});

test('explain shows each stage, and the edges of each window', () => {
  const text = explain(compile('SELECT ?s ON keyed { ?s a :Thermometer WINDOW :w { ?o a :Observation ; :by ?s } }'));
  expect(text.match(/^\S.*/gm)).toEqual([
    'Query q',
    'Windows',
    'As written',
    'Rewritten under the ontology',
    'Unfolded through the mappings',
    'Optimised, as it runs',
  ]);
  expect(text).toContain('at each multiple c of PT10S, it holds the rows stamped in [c - PT1M, c)');
  expect(text).toContain('?s a :Thermometer also matches members of :KindPyrometer, :KindThermocouple');
  expect(text).toContain('?o a :Observation follows from the other patterns, and is dropped');
});
