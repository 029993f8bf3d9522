import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    exclude: ['test/package/**'],
    setupFiles: ['test/support/setup.ts'],
    // The default leaves a core idle, which is half of a small machine.
    maxWorkers: '100%',
    testTimeout: 120_000,
  },
});
