import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    globalSetup: 'test/support/global-set-up.ts',
    // Time limits only end a test that hangs. Speed is the benchmark's business.
    testTimeout: 180_000,
    hookTimeout: 180_000,
  },
});
