// Finds Apache Flink's jars, or installs them from conda-forge.

import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';

const CACHE = join(import.meta.dirname, '../node_modules/.cache/flink');
const install = (folder) => [
  'create',
  '-y',
  '-p',
  folder,
  '-c',
  'conda-forge',
  '--no-deps',
  'apache-flink-libraries=2.2',
];

export const INSTALL = ['micromamba', ...install('DIR')].join(' ');

/** The folder with the jars: the given one, or that of a Flink distribution or a conda environment there. */
export function jarsIn(folder) {
  const hasJars = (path) => existsSync(path) && readdirSync(path).some((name) => /^flink-dist.*\.jar$/.test(name));
  return ['.', 'lib', 'pyflink/lib'].map((path) => join(folder, path)).find(hasJars);
}

/** Gives `jars`, or else `lack`, which says what is missing. */
export function findFlink(home = process.env.FLINK_HOME) {
  if (spawnSync('java', ['-version']).status !== 0) return { lack: 'there is no java. Install version 17 or later' };
  if (home) return jarsIn(home) ? { jars: jarsIn(home) } : { lack: `${home} has no Flink jars` };
  if (!jarsIn(CACHE)) spawnSync('micromamba', [...install(CACHE), '--quiet'], { stdio: ['ignore', 2, 2] });
  const jars = jarsIn(CACHE);
  return jars
    ? { jars }
    : { lack: 'its jars are not there. Set FLINK_HOME, or install micromamba, which fetches them' };
}
