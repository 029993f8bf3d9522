// Bundles each process, which then starts in a fraction of the time that its modules take, and
// builds the JSON Schema, the page, and the notices of what they hold.
import { execFileSync } from 'node:child_process';
import { build } from 'rolldown';
import { build as buildPage } from 'vite';
import { writeBundleNotices } from './package/bundle-notices.js';

const processes = await build({
  input: [
    'dist/main/cli/hemline.js',
    'dist/main/jobs/job-process.js',
    'dist/main/desktop/desktop.js',
  ],
  platform: 'node',
  external: [
    '@alexanderolsen/libsamplerate-js',
    '@duckdb/node-bindings',
    '@wasm-audio-decoders/flac',
    '@wasm-audio-decoders/ogg-vorbis',
    'lz4-napi',
    'mpg123-decoder',
    'ogg-opus-decoder',
    'electron',
    'open',
    'undici',
    'ws',
  ],
  output: {
    dir: 'dist/bin',
    cleanDir: true,
    comments: { legal: true, jsdoc: false, annotation: false },
    // Node takes a millisecond to find each file, so all that a conversion starts with is one.
    codeSplitting: { groups: [{ name: 'core', test: /app[\\/]calls[\\/]convert\.js$/ }] },
  },
});

await build({
  input: 'dist/main/desktop/preload.js',
  external: ['electron'],
  output: { file: 'dist/bin/preload.cjs', format: 'cjs' },
});

execFileSync(process.execPath, [
  'dist/bin/hemline.js',
  'export',
  'schema',
  '-o',
  'dist/pipeline.schema.json',
  '--overwrite',
]);

const page = await buildPage({
  root: 'renderer',
  base: './',
  configFile: false,
  logLevel: 'warn',
  plugins: [
    {
      name: 'no-node',
      enforce: 'pre',
      resolveId(source, importer) {
        if (source.startsWith('node:'))
          this.error(`${importer} is in the page, and needs ${source}`);
      },
    },
  ],
  build: {
    outDir: '../dist/renderer',
    emptyOutDir: true,
    // One script and one style sheet, so that the server can put its token on every request.
    assetsDir: '.',
    assetsInlineLimit: Infinity,
    modulePreload: false,
    chunkSizeWarningLimit: Infinity,
    rolldownOptions: { checks: { moduleLevelDirective: false } },
  },
});

writeBundleNotices([processes, page].flat());
