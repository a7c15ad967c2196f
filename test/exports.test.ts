// The package exports what its manual lists, and no more.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import ts from 'typescript';
import { expect, it } from 'vitest';
import * as inBrowser from '../src/client/index.js';
import * as inNode from '../src/client/node.js';
import * as library from '../src/index.js';
import { ROOT } from './support/command.js';

const read = (path: string): string => readFileSync(join(ROOT, path), 'utf8');

/** Types too, which leave no trace in a module that is loaded. */
function exportsOf(path: string): string[] {
  const file = join(ROOT, path);
  const program = ts.createProgram([file], { noResolve: true, noLib: true, types: [] });
  const checker = program.getTypeChecker();
  const module = checker.getSymbolAtLocation(program.getSourceFile(file) as ts.SourceFile) as ts.Symbol;
  return checker.getExportsOfModule(module).map(({ name }) => name);
}

it('has two entry points', () => {
  expect(Object.keys((JSON.parse(read('package.json')) as { exports: object }).exports)).toEqual(['.', './client']);
});

it.each([
  ['src/index.ts', 'docs/api.md', [library], ['Ontide', 'OntideError', 'replay']],
  ['src/client/index.ts', 'docs/client.md', [inBrowser, inNode], ['ClientError', 'connect']],
])('%s exports what %s lists', (entry, page, modules, values) => {
  for (const module of modules) expect(Object.keys(module).sort()).toEqual(values);
  const [listing] = /^Besides .* exports only types:[^.]*/m.exec(read(page)) ?? [''];
  const listed = Array.from(listing.matchAll(/`(\w+)`/g), ([, name]) => name);
  expect(exportsOf(entry).sort()).toEqual(listed.sort());
});
