import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/flink/**/*.flink.ts'],
    globalSetup: ['test/support/global-set-up.ts', 'test/support/flink-set-up.ts'],
    // The files share one cluster, and one of them kills a TaskManager.
    fileParallelism: false,
    isolate: false,
    testTimeout: 600_000,
    hookTimeout: 600_000,
  },
});
