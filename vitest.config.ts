import { dirname, join, relative } from 'node:path';
import { defineConfig, type Plugin } from 'vitest/config';

const SOURCE = join(import.meta.dirname, 'src');
const DIST = join(import.meta.dirname, 'dist');

/**
 * Tests import from src/ and get what the global set-up has built of it, which Node loads by itself. Under Vitest's
 * module runner each use of an import calls a getter, and that slows the engine's loops.
 */
const builtSource: Plugin = {
  name: 'built-source',
  enforce: 'pre',
  resolveId(name, importer) {
    if (!importer || !name.startsWith('.')) return undefined;
    const path = relative(SOURCE, join(dirname(importer), name));
    // The console is built only as a bundle for browsers.
    return /^(\.\.|console)/.test(path) ? undefined : join(DIST, path);
  },
};

export default defineConfig({
  plugins: [builtSource],
  test: {
    include: ['test/**/*.test.ts'],
    globalSetup: 'test/support/global-set-up.ts',
    server: { deps: { external: [/\/dist\//] } },
    // The default leaves a core idle, which on two cores doubles the time.
    maxWorkers: '100%',
    // Loading the source anew for each file would be a sixth of the run. So a test must undo what it stubs.
    isolate: false,
    // Time limits only end a test that hangs. Speed is the benchmark's business.
    testTimeout: 180_000,
    hookTimeout: 180_000,
  },
});
