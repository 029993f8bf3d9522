import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    // HEMLINE_APP names the command of an app that a real installer has installed.
    include: [
      `test/package/${process.env.HEMLINE_APP ? 'installed' : '{archive,git,tarball}'}.test.ts`,
    ],
    setupFiles: ['test/support/setup.ts'],
    maxWorkers: 3,
    testTimeout: 600_000,
    hookTimeout: 600_000,
  },
});
