// The app as electron-builder packs it, run under Node.
import { readFileSync, realpathSync, renameSync, statSync } from 'node:fs';
import path from 'node:path';
import { extractAll } from '@electron/asar';
import { FuseV1Options, getCurrentFuseWire } from '@electron/fuses';
import { globSync } from 'tinyglobby';
import { beforeAll, describe, expect, test } from 'vitest';
import { laterLibtensorflow, pythonEnvironment, ROOT } from '../environment.js';
import { newOutput } from '../support/calls.js';
import { folderOf, jsonl } from '../support/files.js';
import { expectConversion, SENTENCES, testCommands } from './commands.js';
import { npmUser } from './npm.js';
import { buildApp } from './placeholder.js';

const BINDING = 'node_modules/@tensorflow/tfjs-node-gpu';
const user = npmUser();
let resources: string;

const resource = (...parts: string[]) => path.join(resources, ...parts);
const filesIn = (folder: string, pattern = '**') =>
  globSync(pattern, { cwd: resource(folder), dot: true, expandDirectories: false }).toSorted();

beforeAll(async () => {
  const app = await buildApp(user);
  user.command = [path.join(app, 'hemline')];
  resources = path.join(app, 'resources');
  extractAll(resource('app.asar'), resource('extracted'));
  renameSync(resource('app.asar'), resource('archive'));
  renameSync(resource('extracted'), resource('app.asar'));
});

describe('what is in it', () => {
  test('it is small, and has no sources, maps or build tools', () => {
    const unpacked = filesIn('app.asar.unpacked').map((file) =>
      resource('app.asar.unpacked', file),
    );
    const archiveMb = statSync(resource('archive')).size / 1e6;
    const unpackedMb = unpacked.reduce((sum, file) => sum + statSync(file).size, 0) / 1e6;
    console.log(
      `app.asar has ${archiveMb.toFixed(1)} MB, and ${unpackedMb.toFixed(1)} MB lie beside it.`,
    );
    expect(archiveMb).toBeLessThan(25);
    // Of these, DuckDB takes 96 and libvips 19.
    expect(unpackedMb).toBeLessThan(130);
    const strays = /\.(map|ts|cc|cpp)$|^(test|main|dist\/(app|main))\/|\/(node-gyp|core-js|zod)\//;
    expect(filesIn('app.asar').filter((file) => strays.test(file))).toEqual([]);
  });

  test('the addons, libtensorflow, the Python and what is under the LGPL lie outside the archive', () => {
    const system = `linux-${process.arch}`;
    const binaries = '**/*.{node,dll,so,so.*}';
    expect(filesIn('app.asar.unpacked', binaries)).toEqual([
      'native/build/Release/hemline.node',
      `node_modules/@antoniomuso/lz4-napi-${system}-gnu/lz4-napi.${system}-gnu.node`,
      `node_modules/@duckdb/node-bindings-${system}/duckdb.node`,
      `node_modules/@duckdb/node-bindings-${system}/libduckdb.so`,
      expect.stringMatching(`@img/sharp-libvips-${system}/lib/libvips-cpp.so`),
      expect.stringMatching(`@img/sharp-${system}/lib/.*node$`),
      expect.stringMatching(`jpeg-turbo-${system}/libturbojpeg.so`),
      expect.stringMatching(`jpeg-turbo-${system}/.*node$`),
      `${BINDING}/deps/lib/libtensorflow.so`,
      `${BINDING}/deps/lib/libtensorflow.so.2`,
      `${BINDING}/deps/lib/libtensorflow.so.2.9.1`,
      `${BINDING}/lib/napi-v8/tfjs_binding.node`,
      `node_modules/tokenizers/tokenizers.${system}-gnu.node`,
    ]);
    for (const pattern of [binaries, '**/{mpg123-decoder,codec-parser}/**'])
      expect(filesIn('app.asar.unpacked', pattern)).toEqual(filesIn('app.asar', pattern));
    expect(filesIn('app.asar.unpacked', '**/*.py')).toEqual(
      globSync('app/**/*.py', { cwd: ROOT }).toSorted(),
    );
    // As copies, its other names would treble the largest file.
    const library = resource('app.asar.unpacked', BINDING, 'deps/lib/libtensorflow.so');
    expect(realpathSync(library)).toBe(`${library}.2.9.1`);
  });

  test('every package in it has its notice, and so has what is compiled into them', () => {
    const notices = readFileSync(resource('THIRD-PARTY-NOTICES.txt'), 'utf8');
    const packages = filesIn('app.asar', '**/node_modules/{*,@*/*}/package.json').map((file) =>
      JSON.parse(readFileSync(resource('app.asar', file), 'utf8')),
    );
    expect(packages.length).toBeGreaterThan(20);
    const wanted = [
      ...packages.map(({ name, version }) => `\n${name} ${version}`),
      '\nreact ',
      '\nmpg123 (LGPL-2.1-only)',
      'Version 2.1, February 1999',
      'GNU GENERAL PUBLIC LICENSE',
      'Erik de Castro Lopo',
      'Xiph.Org',
      'The licence of libtensorflow',
      'The licences of its parts',
    ];
    expect(wanted.filter((text) => !notices.includes(text))).toEqual([]);
    const unpacked = filesIn('app.asar.unpacked', '**/package.json').join();
    const lesser = packages.filter(({ license }) => /GPL/.test(license));
    expect(lesser.filter(({ name }) => !unpacked.includes(name))).toEqual([]);
    expect(readFileSync(resource('LICENSE'), 'utf8')).toContain('Apache License');
  });

  test('the fuses are set', async () => {
    const wire = await getCurrentFuseWire(user.command[0]);
    const on = Object.entries(wire).filter(([, state]) => Number(state) === '1'.charCodeAt(0));
    expect(on.map(([index]) => FuseV1Options[Number(index)])).toEqual([
      'EnableEmbeddedAsarIntegrityValidation',
      'OnlyLoadAppFromAsar',
    ]);
  });

  test('the solver and the decoders load from it', async () => {
    const script = `const { FLACDecoder } = await import('@wasm-audio-decoders/flac');
      await new FLACDecoder().ready;
      await new (await import('@wasm-audio-decoders/ogg-vorbis')).OggVorbisDecoder().ready;
      await new (await import('ogg-opus-decoder')).OggOpusDecoder().ready;
      await import('lz4-napi');
      const require = (await import('node:module')).createRequire(process.cwd() + '/');
      for (const name of ['sharp', '@julusian/jpeg-turbo']) require(name);
      const highs = await (await import('highs')).default();
      console.log(highs.solve('Maximize\\n obj: x\\nSubject To\\n c: x <= 3\\nEnd').ObjectiveValue);`;
    const node = [process.execPath, '--input-type=module', '-e', script];
    expect(await user.output(node, {}, resource('app.asar'))).toBe('3\n');
  });
});

describe('its command line', () => {
  testCommands(user);

  test('verify --python gives Python a script outside the archive', async () => {
    const { output } = await expectConversion(user, SENTENCES);
    const python = pythonEnvironment()('python');
    const script = resource('app.asar/app/proof/read_folder.py');
    renameSync(script, `${script}.hidden`);
    const verified = await user.hemline(['verify', output, '--python', python]);
    renameSync(`${script}.hidden`, script);
    expect(verified).toMatchObject({ status: 0, stdout: expect.stringContaining('TensorFlow') });
  });
});

describe('another libtensorflow', () => {
  const prefix = laterLibtensorflow();
  const later = { backend: 'tensorflow', version: '2.19.1' };
  const health = async (env = {}) => (await user.json(['doctor'], env)).tensorflow;

  test('without the setting, it loads the library that it came with', async () => {
    expect(await health()).toMatchObject({
      backend: null,
      problem: expect.stringMatching(/deps\/lib\/libtensorflow\.so\.2.*hemline use-tensorflow/),
    });
    expect(await user.hemline(['link-tensorflow', prefix])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('hemline use-tensorflow'),
    });
  });

  test('the environment names one for a single command', async () => {
    expect(await health({ HEMLINE_LIBTENSORFLOW: prefix })).toMatchObject(later);
    expect((await health({ HEMLINE_LIBTENSORFLOW: folderOf() })).problem).toMatch(
      /has no lib\/libtensorflow\.so\.2.*HEMLINE_LIBTENSORFLOW chose it/,
    );
  });

  test('a saved one runs commands and job processes, outlasts a bad choice, and can be undone', async () => {
    expect((await user.json(['use-tensorflow', prefix])).tensorflow).toMatchObject(later);
    for (const [files, words] of [
      [{ 'lib/libtensorflow.so.2': 'broken' }, 'The setting is as it was'],
      [{ 'libtensorflow_cc.so.2': '' }, "is Python's TensorFlow"],
    ] as const) {
      expect(await user.hemline(['use-tensorflow', folderOf(files)])).toMatchObject({
        status: 1,
        stderr: expect.stringContaining(words),
      });
    }

    const homeless = { HEMLINE_HOME: path.join(SENTENCES, 'home') };
    expect((await user.hemline(['use-tensorflow', prefix], homeless)).stderr).toMatch(
      /was not saved.*HEMLINE_HOME/,
    );

    const source = jsonl({ ids: [1, 2, 3] }, { ids: [4] });
    const { engine } = await expectConversion(user, source, { engine: 'tensorflow' });
    expect(engine).toMatchObject({ name: 'tensorflow', nativeColumns: [] });

    const { host, stop } = await user.serve();
    expect((await host.call('doctor', null)).tensorflow).toMatchObject(later);
    const { draft } = await host.call('open', { paths: [source] });
    const job = { ...draft, output: newOutput(), engine: 'tensorflow' } as const;
    expect((await host.call('convert', { draft: job })).engine).toEqual(engine);
    expect(await stop()).toBe(0);

    await user.json(['use-tensorflow', '--reset']);
    expect((await health()).backend).toBeNull();
  });
});
