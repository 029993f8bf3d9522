// Real processes meet real faults. After each, the folder holds the old rows or the new, whole.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  appendFileSync,
  closeSync,
  cpSync,
  existsSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
  utimesSync,
  watch,
  writeFileSync,
  writeSync,
} from 'node:fs';
import { constants } from 'node:os';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { beforeAll, describe, expect, test } from 'vitest';
import { convert, verify } from '../../../app/index.js';
import { CLI } from '../../environment.js';
import { converted, rowsOf } from '../../support/calls.js';
import { fileOf, folderOf, jsonl, manyLines } from '../../support/files.js';

const OLD = [{ x: [1] }, { x: [2, 3] }];
const NEW = [{ x: [4, 5, 6] }, { x: [7] }];

function start(args: string[], env: Record<string, string> = {}) {
  const child = spawn(process.execPath, [CLI, ...args], {
    env: { ...process.env, ...env },
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  const ended = Promise.all([once(child, 'exit'), text(child.stderr)]).then(
    ([[status, signal], stderr]) => ({ status, signal, stderr }),
  );
  return { child, ended };
}

let oldFolder: string;
beforeAll(async () => {
  oldFolder = (await converted(jsonl(...OLD))).output;
});

/** A folder `top` that holds the old output as `out`, and an empty `tmp`. */
function scene() {
  const top = folderOf();
  const [output, tmp] = [path.join(top, 'out'), path.join(top, 'tmp')];
  cpSync(oldFolder, output, { recursive: true });
  mkdirSync(tmp);
  const leftovers = () => [
    ...readdirSync(top).filter((name) => name !== 'out' && name !== 'tmp'),
    ...readdirSync(tmp),
  ];
  return { top, output, tmp, leftovers };
}

async function ageOf(output: string) {
  await verify(output);
  const rows = await rowsOf(output);
  expect([OLD, NEW]).toContainEqual(rows);
  return JSON.stringify(rows) === JSON.stringify(OLD) ? 'old' : 'new';
}

describe.skipIf(process.platform !== 'linux')('at each call that changes a file', () => {
  let library: string;
  let source: string;
  let calls: string[][];
  const job = (own: ReturnType<typeof scene>, env: Record<string, string>) =>
    start(['convert', source, '-o', own.output, '--overwrite'], {
      LD_PRELOAD: library,
      FAULT_ROOT: own.top,
      TMPDIR: own.tmp,
      UV_THREADPOOL_SIZE: '1',
      ...env,
    }).ended;

  beforeAll(async () => {
    library = fileOf('intercept.so', '');
    execFileSync('g++', [
      '-std=c++20',
      '-shared',
      '-fPIC',
      path.join(import.meta.dirname, 'intercept.cc'),
      '-o',
      library,
      '-ldl',
    ]);
    // Gzipped, so that the job has a temporary file too.
    source = fileOf('new.jsonl.gz', gzipSync(readFileSync(jsonl(...NEW))));
    const [own, log] = [scene(), fileOf('log', '')];
    const { status, stderr } = await job(own, { FAULT_AT: '9999', FAULT_LOG: log });
    if (status !== 0) throw new Error(stderr);
    calls = readFileSync(log, 'utf8')
      .replaceAll(own.top, '')
      .trim()
      .split('\n')
      .map((line) => line.split(' '));
  }, 120_000);

  test('every file and the folder are synced before the rename, and its parent after', () => {
    const swap = calls.findIndex(([call, , to]) => call === 'rename' && to === '/out');
    const staging = calls[swap][1];
    const last = (kind: string, file: string) =>
      calls.findLastIndex(([call, own]) => call === kind && own === file);
    const written = new Set(
      calls
        .filter(([call, file]) => call === 'write' && file.startsWith(staging))
        .map(([, file]) => file),
    );
    expect(written.size).toBe(readdirSync(oldFolder).length);
    for (const file of written)
      expect([
        last('write', file) < last('fsync', file),
        last('fsync', file) < last('fsync', staging),
      ]).toEqual([true, true]);
    expect(last('fsync', staging)).toBeLessThan(swap);
    expect(calls.slice(swap).some(([call, file = '']) => call === 'fsync' && file === '')).toBe(
      true,
    );
  });

  test(
    'kill -9 leaves the old folder or the new, and the next run clears the rest',
    { timeout: 300_000 },
    async () => {
      const ages = new Set<string>();
      let littered = 0;
      for (const at of calls.keys()) {
        const own = scene();
        expect(await job(own, { FAULT_AT: `${at + 1}` })).toMatchObject({ signal: 'SIGKILL' });
        littered += Number(own.leftovers().length > 0);
        // A dead job's lock is waited out where the folder is missing, and otherwise made old.
        const lock = path.join(own.top, '.out.hemline-lock');
        if (existsSync(lock) && existsSync(own.output)) utimesSync(lock, 1, 1);
        ages.add(await ageOf(own.output));
        expect(await job(own, { FAULT_AT: '9999' })).toMatchObject({ status: 0 });
        expect([await ageOf(own.output), own.leftovers()], calls[at].join(' ')).toEqual([
          'new',
          [],
        ]);
      }
      expect([[...ages], littered > 20]).toEqual([['old', 'new'], true]);
    },
  );

  test('a disk that fills is named, and leaves the old folder', { timeout: 300_000 }, async () => {
    const swap = calls.findIndex(([call, from]) => call === 'rename' && from === '/out');
    const points = [...calls.keys()].filter(
      (at) => at < swap && ['write', 'fsync'].includes(calls[at][0]),
    );
    expect(points.length).toBeGreaterThan(10);
    for (const at of points) {
      const own = scene();
      const { status, stderr } = await job(own, {
        FAULT_AT: `${at + 1}`,
        FAULT_ERROR: `${constants.errno.ENOSPC}`,
        FAULT_CALLS: 'write fsync',
      });
      expect(stderr).toContain(
        calls[at][1].startsWith('/tmp')
          ? `could not be kept in ${own.tmp}`
          : `${own.output}: the disk is full`,
      );
      expect([status, await ageOf(own.output), own.leftovers()]).toEqual([1, 'old', []]);
    }
  });

  test.each([
    ['EROFS', 'mkdir', 'the disk is read-only'],
    ['EACCES', 'mkdir', 'access is denied'],
  ] as const)('%s from %s', async (code, call, message) => {
    const own = scene();
    const { status, stderr } = await job(own, {
      FAULT_AT: '1',
      FAULT_ERROR: `${constants.errno[code]}`,
      FAULT_CALLS: call,
    });
    expect(stderr).toContain(`${own.output}: ${message}`);
    expect([status, await ageOf(own.output), own.leftovers()]).toEqual([1, 'old', []]);
  });

  const refusing = (code: 'EPERM' | 'EBUSY' | 'EIO', more: Record<string, string>) => ({
    FAULT_AT: '1',
    FAULT_ERROR: `${constants.errno[code]}`,
    FAULT_CALLS: 'rename',
    ...more,
  });

  test.each([
    ['a shard, for a while', { FAULT_PATH: '/part-', FAULT_COUNT: '3' }],
    ['a shard, for good', { FAULT_PATH: '/part-' }],
    ['the old folder, for a while', { FAULT_PATH: '/out ', FAULT_COUNT: '3' }],
    ['the new folder, for a while', { FAULT_PATH: '/out', FAULT_COUNT: '3' }, true],
  ])('a job ends well though a virus scanner holds %s', async (_, fault, isFirst = false) => {
    const own = scene();
    if (isFirst) rmSync(own.output, { recursive: true });
    const { status } = await job(own, refusing('EPERM', fault));
    expect([status, await ageOf(own.output), own.leftovers()]).toEqual([0, 'new', []]);
  });

  test.each([
    [
      'the old folder stays in use',
      refusing('EBUSY', { FAULT_PATH: '/out ' }),
      /out\.finished-\w+$/,
    ],
    [
      'the swap fails for another reason',
      refusing('EIO', { FAULT_PATH: '/out ' }),
      /out\.finished-\w+$/,
    ],
    ['nothing can be renamed', refusing('EPERM', {}), /\.out\.hemline-new-/],
  ])('if %s, the finished job is kept and its place is told', async (_, fault, place) => {
    const own = scene();
    const { status, stderr } = await job(own, fault);
    const [, kept] = /its output is in (\S+)\. /.exec(stderr);
    expect([status, await ageOf(own.output), kept]).toEqual([
      1,
      'old',
      expect.stringMatching(place),
    ]);
    expect(await job(own, { FAULT_AT: '9999' })).toMatchObject({ status: 0 });
    expect(await ageOf(kept)).toBe('new');
    rmSync(kept, { recursive: true });
    await job(own, { FAULT_AT: '9999' });
    expect(own.leftovers()).toEqual([]);
  });
});

test.each([
  ['SIGINT', []],
  ['SIGINT', ['--shuffle']],
  ['SIGHUP', []],
] as const)('%s while it writes leaves the old folder: %j', async (signal, flags) => {
  const own = scene();
  const source = fileOf('big.jsonl', manyLines('{"x":[1,2,3]}').text);
  const { child, ended } = start(
    ['convert', source, '-o', own.output, '--overwrite', '--length', '2000', ...flags],
    { TMPDIR: own.tmp },
  );
  const watcher = watch(own.top, () => {
    watcher.close();
    child.kill(signal);
  });
  expect(await ended).toMatchObject({
    status: 128 + constants.signals[signal],
    stderr: expect.stringContaining('Nothing was written'),
  });
  expect([await ageOf(own.output), own.leftovers()]).toEqual(['old', []]);
});

test('a job whose notices no one reads any more still ends whole', async () => {
  const own = scene();
  const source = fileOf('new.jsonl', `${readFileSync(jsonl(...NEW), 'utf8')}{\n`);
  const args = ['convert', source, '-o', own.output, '--overwrite', '--bad-rows', 'skip'];
  const child = spawn(process.execPath, [CLI, ...args], { stdio: ['ignore', 'ignore', 'pipe'] });
  child.stderr.destroy();
  expect(await once(child, 'exit')).toEqual([0, null]);
  expect([await ageOf(own.output), own.leftovers()]).toEqual(['new', []]);
});

test.skipIf(process.platform !== 'linux')('a relaunched job ends with its parent', async () => {
  // A library that brings a newer C++ runtime than the system's makes the command start again.
  const runtime = execFileSync('g++', ['-print-file-name=libstdc++.so.6'], { encoding: 'utf8' });
  const prefix = folderOf({ 'lib/libstdc++.so.6.0.999': readFileSync(runtime.trim()) });
  symlinkSync('libstdc++.so.6.0.999', path.join(prefix, 'lib/libstdc++.so.6'));
  const own = scene();
  const source = fileOf('big.jsonl', manyLines('{"x":[1,2,3]}').text);
  const { child, ended } = start(
    ['convert', source, '-o', own.output, '--overwrite', '--length', '2000', '--engine', 'native'],
    { TMPDIR: own.tmp, HEMLINE_LIBTENSORFLOW: prefix },
  );
  const watcher = watch(own.top, () => {
    watcher.close();
    child.kill('SIGKILL');
  });
  // Standard error ends only when the child, which shares it, has ended too.
  expect(await ended).toMatchObject({
    signal: 'SIGKILL',
    stderr: expect.stringContaining('Nothing was written'),
  });
  expect([await ageOf(own.output), own.leftovers()]).toEqual(['old', []]);
});

test("jobs that race for one folder leave one job's rows, whole", async () => {
  const own = scene();
  const sources = [0, 1, 2, 3].map((job) =>
    jsonl(...Array.from({ length: 40 }, (_, row) => ({ job, x: Array(row % 7).fill(1) }))),
  );
  const race = async (...flags: string[]) =>
    (
      await Promise.all(
        sources.map(
          (source) =>
            start(['convert', source, '-o', own.output, '--shard-size', '3', ...flags]).ended,
        ),
      )
    ).map(({ status }) => status);
  expect(await race('--overwrite')).toEqual([0, 0, 0, 0]);
  expect(await verify(own.output, { againstSource: true })).toMatchObject({ compared: 40 });
  rmSync(own.output, { recursive: true });
  const statuses = await race();
  expect(statuses.toSorted((a, b) => a - b)).toEqual([0, 1, 1, 1]);
  expect(new Set((await rowsOf(own.output)).map(({ job }) => job))).toEqual(
    new Set([statuses.indexOf(0)]),
  );
  expect(own.leftovers()).toEqual([]);
});

describe('a source that changes while it is read', () => {
  const rewrite = (file: string) => {
    const handle = openSync(file, 'r+');
    writeSync(handle, '7', 6);
    closeSync(handle);
  };
  const replace = (file: string) => {
    cpSync(file, `${file}.new`, { preserveTimestamps: true });
    renameSync(`${file}.new`, file);
  };
  test.each<[string, (file: string) => void]>([
    ['grows', (file) => appendFileSync(file, '{"x":[1]}\n')],
    ['shrinks', (file) => writeFileSync(file, '{"x":[1]}\n')],
    ['is rewritten at its size', rewrite],
    ['is replaced', replace],
    ['is removed', (file) => rmSync(file)],
  ])('%s', async (_, change) => {
    const own = scene();
    const sources = fileOf('big.jsonl', manyLines('{"x":[1,2,3]}').text.repeat(4));
    let changes = 0;
    const onProgress = () => changes++ === 0 && change(sources);
    await expect(
      convert({ sources, output: own.output, overwrite: true, threads: 1 }, { onProgress }),
    ).rejects.toThrow('big.jsonl changed while it was read');
    expect([await ageOf(own.output), own.leftovers()]).toEqual(['old', []]);
  });
});
