// What `npm pack` ships. scripts/check-install.sh goes on to install it, which needs the registry.

import { readFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { join, normalize } from 'node:path';
import ts from 'typescript';
import { beforeAll, describe, expect, it } from 'vitest';
import { ROOT, startProgram } from './support/command.js';

interface Manifest {
  bin: { ontide: string };
  exports: Record<string, Record<string, string>>;
  dependencies: Record<string, string>;
  peerDependencies: Record<string, string>;
}

const read = (path: string): string => readFileSync(join(ROOT, path), 'utf8');
const manifest = JSON.parse(read('package.json')) as Manifest;

function importsOf(code: string): string[] {
  const withPlainRequire = code.replace(/createRequire\(import\.meta\.url\)(\.resolve)?\(/g, 'require(');
  return ts.preProcessFile(withPlainRequire, true, true).importedFiles.map(({ fileName }) => fileName);
}

describe('the package', () => {
  let files: string[];

  beforeAll(async () => {
    const { stdout } = await startProgram('npm', ['pack', '--dry-run', '--json'], { cwd: ROOT }).ended;
    const [tarball] = JSON.parse(stdout) as { files: { path: string }[] }[];
    files = tarball.files.map((file) => file.path);
  });

  it('holds the command, the library, its types and the licence', () => {
    const entries = [manifest.bin.ontide, ...Object.values(manifest.exports['.']), 'LICENSE'];
    expect(files).toEqual(expect.arrayContaining(entries.map(normalize)));
    expect(read(manifest.bin.ontide)).toMatch(/^#!\/usr\/bin\/env node\n/);
  });

  it('holds nothing that users do not need', () => {
    expect(files.filter((file) => !/^(dist\/.*\.(js|d\.ts)|package\.json|LICENSE|README\.md)$/.test(file))).toEqual([]);
  });

  it('declares exactly the packages that it imports', () => {
    const imported = files
      .filter((file) => file.startsWith('dist/'))
      .flatMap((file) => importsOf(read(file)))
      .filter((name) => !/^[.#]/.test(name) && !isBuiltin(name))
      .map((name) => name.split('/', name.startsWith('@') ? 2 : 1).join('/'));
    expect([...new Set(imported)].sort()).toEqual(
      Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies }).sort(),
    );
  });
});
