// `npm run test:fast`: the tests that need nothing but Node, less the slowest.
import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/{app,docs,native,promises}/**/*.test.ts', 'test/*.test.ts'],
    exclude: [
      // These need libtensorflow or Python.
      'test/app/engines/**',
      'test/app/{host,calls/next-steps,write/one-pass}.test.ts',
      // These take about ten seconds or more.
      'test/app/{audit/audit,plan/packing,plan/labels,session/session,session/step-views}.test.ts',
      'test/app/{calls/changes,calls/merge,driver/parts/same-rows}.test.ts',
      'test/app/{suggest/tables,suggest/text,sources/csv/spreadsheets}.test.ts',
    ],
    setupFiles: ['test/support/setup.ts'],
    maxWorkers: '100%',
    isolate: false,
    testTimeout: 120_000,
  },
});
