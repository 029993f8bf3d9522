// Bundles the command line, which then starts in a fraction of the time that its modules take.
import { build } from 'rolldown';

await build({
  input: 'dist/main/cli/hemline.js',
  platform: 'node',
  external: ['@duckdb/node-bindings'],
  output: { dir: 'dist/bin', cleanDir: true },
});
