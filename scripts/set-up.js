// Makes a clone ready to run: installs the dependencies if they are missing, and builds dist/ if it is stale.
// It imports no package until they are installed, since it may be the first thing to run.
// With --no-types it leaves out the declarations, which are nearly all of the build's time.

import { execFileSync, execSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { chmodSync, existsSync, readFileSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { bundleConsole } from './bundle-console.js';

const require = createRequire(import.meta.url);

const ROOT = fileURLToPath(new URL('..', import.meta.url));
const SOURCE = join(ROOT, 'src');
const DIST = join(ROOT, 'dist');
const BUNDLE = join(DIST, 'bin');
const CONSOLE = join(DIST, 'console');

/** What the tools print is no result of the command that needed them, so it goes to stderr. */
const TOOL_OPTIONS = { cwd: ROOT, stdio: ['ignore', process.stderr.fd, process.stderr.fd] };

function filesIn(folder, pattern) {
  return readdirSync(folder, { recursive: true })
    .filter((file) => pattern.test(file))
    .sort();
}

/** Runs `build` unless these files are as they were when it last ran. */
function buildIfStale(stamp, files, build) {
  const hash = createHash('sha256');
  for (const file of files) hash.update(file).update(readFileSync(join(ROOT, file)));
  const sources = hash.digest('hex');
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === sources) return;
  build();
  writeFileSync(stamp, sources);
}

function removeOrphans() {
  const output = /\.(js|d\.ts)$/;
  for (const file of filesIn(DIST, output).filter((file) => !file.startsWith('console'))) {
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

function buildService(files) {
  require('esbuild').buildSync({
    absWorkingDir: ROOT,
    entryPoints: files.filter((file) => !file.endsWith('.d.ts')),
    outbase: SOURCE,
    outdir: DIST,
    logLevel: 'warning',
  });
  removeOrphans();
  bundleCommand();
}

function buildTypes() {
  const compiler = require.resolve('typescript/bin/tsc');
  // Types are checked by `npm run lint`; leaving that out here makes the build several times faster.
  const flags = [
    '--noCheck',
    '--emitDeclarationOnly',
    '--incremental',
    '--tsBuildInfoFile',
    join(DIST, '.tsbuildinfo'),
  ];
  execFileSync(process.execPath, [compiler, ...flags], TOOL_OPTIONS);
}

if (!existsSync(join(ROOT, 'node_modules', 'esbuild'))) {
  console.error('Installing dependencies...');
  execSync('npm ci --include=dev --loglevel=error', TOOL_OPTIONS);
}
const sources = (pattern) => filesIn(SOURCE, pattern).map((file) => join('src', file));
const service = sources(/^(?!console).*\.ts$/);
buildIfStale(join(DIST, '.sources'), ['tsconfig.json', ...service], () => buildService(service));
if (!process.argv.includes('--no-types')) buildIfStale(join(DIST, '.types'), ['tsconfig.json', ...service], buildTypes);
buildIfStale(
  join(CONSOLE, '.sources'),
  ['package.json', 'scripts/bundle-console.js', ...sources(/^(?:console|client).*\.\w+$/)],
  () => bundleConsole(ROOT, CONSOLE),
);
