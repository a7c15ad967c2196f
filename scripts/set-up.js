// Makes a clone ready to run: installs the dependencies if they are missing, and builds dist/ if it is stale.
// It imports only Node's own modules, since it may be the first thing to run.

import { execFileSync, execSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { chmodSync, existsSync, readFileSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const require = createRequire(import.meta.url);

const ROOT = fileURLToPath(new URL('..', import.meta.url));
const SOURCE = join(ROOT, 'src');
const DIST = join(ROOT, 'dist');
const BUNDLE = join(DIST, 'bin');
const STAMP = join(DIST, '.sources');

/** What the tools print is no result of the command that needed them, so it goes to stderr. */
const TOOL_OPTIONS = { cwd: ROOT, stdio: ['ignore', process.stderr.fd, process.stderr.fd] };

function filesIn(folder, pattern) {
  return readdirSync(folder, { recursive: true })
    .filter((file) => pattern.test(file))
    .sort();
}

function fingerprint() {
  const hash = createHash('sha256').update(readFileSync(join(ROOT, 'tsconfig.json')));
  for (const file of filesIn(SOURCE, /\.ts$/)) hash.update(file).update(readFileSync(join(SOURCE, file)));
  return hash.digest('hex');
}

function removeOrphans() {
  const output = /\.(js|d\.ts)$/;
  for (const file of filesIn(DIST, output)) {
    if (!existsSync(join(SOURCE, file.replace(output, '.ts')))) rmSync(join(DIST, file), { force: true });
  }
}

/** Node spends over a millisecond on each module, so the command starts far sooner from a few large ones. */
function bundleCommand() {
  require('esbuild').buildSync({
    entryPoints: { ontide: join(DIST, 'cli', 'main.js') },
    outdir: BUNDLE,
    bundle: true,
    splitting: true,
    packages: 'external',
    platform: 'node',
    format: 'esm',
    logLevel: 'warning',
  });
  chmodSync(join(BUNDLE, 'ontide.js'), 0o755);
}

function buildIfStale() {
  const sources = fingerprint();
  if (existsSync(STAMP) && readFileSync(STAMP, 'utf8') === sources) return;
  const compiler = require.resolve('typescript/bin/tsc');
  // Types are checked by `npm run lint`; leaving that out here makes the build several times faster.
  const flags = ['--noCheck', '--incremental', '--tsBuildInfoFile', join(DIST, '.tsbuildinfo')];
  execFileSync(process.execPath, [compiler, ...flags], TOOL_OPTIONS);
  removeOrphans();
  bundleCommand();
  writeFileSync(STAMP, sources);
}

if (!existsSync(join(ROOT, 'node_modules', 'esbuild'))) {
  console.error('Installing dependencies...');
  execSync('npm ci --include=dev --loglevel=error', TOOL_OPTIONS);
}
buildIfStale();
