import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, watch } from 'node:fs';
import path from 'node:path';
import { expect, test, vi } from 'vitest';
import { Reporter } from '../../main/cli/reporter.js';
import { CLI, ROOT } from '../environment.js';
import { hemline, newOutput, rowsOf, submit } from '../support/calls.js';
import { fileOf, folderOf, jsonl, manyLines } from '../support/files.js';

const source = () => jsonl({ x: [4, 5], y: 'a' }, { x: [1, 2, 3, 4, 5], y: 'b' });
const json = (...args: string[]) => JSON.parse(hemline([...args, '--json']).stdout);

test('every command has help', () => {
  const { stdout, status } = hemline(['--help']);
  expect(status).toBe(0);
  for (const command of ['profile', 'plan', 'convert', 'run', 'head', 'verify', 'doctor']) {
    expect(stdout).toContain(`  ${command} `);
    expect(hemline([command, '--help']).stdout).toContain('--json');
  }
});

test('profile draws a histogram', () => {
  expect(hemline(['profile', source()]).stdout).toMatch(/x +int64 +\[null\][^]*2 +1 +█+\n +3 +0\n/);
  expect(json('profile', source())).toMatchObject({
    rows: 2,
    columns: [
      { name: 'x', dtype: 'int64', shape: [null] },
      { name: 'y', dtype: 'string', shape: [] },
    ],
  });
});

test('plan gives one plan, or compares them', () => {
  expect(json('plan', source(), '--strategy', 'pad')).toMatchObject({
    strategy: 'pad',
    records: 2,
    efficiency: 0.7,
    widths: [5],
  });
  expect(
    json('plan', source(), '--buckets', '2').plans.map(
      ({ widths }: { widths: number[] }) => widths,
    ),
  ).toEqual([[5], [2, 5], [], [5]]);
  expect(hemline(['plan', source()]).stdout).toMatch(/pad +2 +70.00%/);
});

test('convert, head, verify and run, with results on stdout and notices on stderr', async () => {
  const output = newOutput();
  const flags = [
    '--length',
    'x=3',
    '--overflow',
    'keep-start',
    '--pad-value',
    '-1',
    '--pad-value',
    'x=4',
    '--dtype',
    'x=int16',
  ];
  const { stdout, stderr } = hemline(['convert', source(), '-o', output, ...flags]);
  expect(stdout).toContain('1 row cut, 2 values lost');
  expect(stderr).toContain('note: The pad value 4 is also a real value');
  await submit(output);
  expect(hemline(['head', output, '-n', '1']).stdout).toBe('{"x":[4,5],"y":"a"}\n');
  expect(json('head', output, '--padded')).toEqual([
    { x: [4, 5, 4], y: 'a' },
    { x: [1, 2, 3], y: 'b' },
  ]);
  expect(json('verify', output)).toMatchObject({ ok: true, records: 2 });
  const again = json(
    'run',
    path.join(output, 'pipeline.yaml'),
    jsonl({ x: [7], y: 'c' }),
    '-o',
    newOutput(),
  );
  await submit(again.output);
  expect(await rowsOf(again.output, { padded: true })).toEqual([{ x: [7, 4, 4], y: 'c' }]);
});

test('head keeps every digit, and reads no further than it must', () => {
  const line = '{"v":[9007199254740993,-1],"f":[NaN,37.774929501]}';
  expect(hemline(['head', jsonl(line, 'broken'), '-n', '1']).stdout).toBe(`${line}\n`);
});

test('--split takes shares and paths', () => {
  const { splits } = json(
    'plan',
    source(),
    '--strategy',
    'pad',
    '--split',
    'train=0.5,validation=0.5',
    '--split',
    `test=${source()}`,
  );
  expect(splits.map(({ name, rows }: { name: string; rows: number }) => [name, rows])).toEqual([
    ['train', 1],
    ['validation', 1],
    ['test', 2],
  ]);
});

test('bad input exits 1 with its place and remedy, and leaves no folder', () => {
  const [bad, output] = [jsonl({ x: [1.5, 2] }, { x: [4, 'missing'] }), newOutput()];
  const { status, stdout, stderr } = hemline(['convert', bad, '-o', output]);
  expect([status, stdout, existsSync(output)]).toEqual([1, '', false]);
  expect(stderr).toContain(`error: ${bad} line 2: "x" holds the string "missing"`);
  expect(stderr).toContain('--bad-rows skip');
});

test.each([
  [['frobnicate']],
  [['profile']],
  [['convert', 'a.jsonl']],
  [['convert', 'a.jsonl', '-o', 'out', '--strategy', 'stack']],
  [['convert', 'a.jsonl', '-o', 'out', '--scramble']],
  [['convert', 'a.jsonl', '-o', 'out', '--strategy', 'pad', '--max-segments', '2']],
  [['convert', 'a.jsonl', '-o', 'out', '--buckets', '2', '--max-segments', '2']],
  [['convert', 'a.jsonl', '-o', 'out', '--overflow', 'drop', '--overlap', '2']],
  [['convert', 'a.jsonl', '-o', 'out', '--max-padding', '120%']],
  [['export', 'onnx', 'pipeline.yaml']],
  [['export', 'report']],
  [['verify']],
  [['plan', 'a.jsonl', '--buckets', 'many']],
  [['plan', 'a.jsonl', '--dtype', 'int32']],
  [['plan']],
])('%j is a wrong call', (args) => {
  expect(hemline(args)).toMatchObject({
    status: 2,
    stdout: '',
    stderr: expect.stringMatching(/^error: /),
  });
});

test('data cannot steer the terminal', () => {
  const { stdout } = hemline(['profile', jsonl({ '\u001b[2J\nx': [1] }, { '\u001b[2J\nx': [] })]);
  expect(stdout).toContain(String.raw`\u001b[2J\u000ax`);
  expect(stdout).not.toContain('\u001b');
});

test('a terminal gets a progress bar', () => {
  const write = vi.spyOn(process.stderr, 'write').mockReturnValue(true);
  const { isTTY } = process.stderr;
  process.stderr.isTTY = true;
  const reporter = new Reporter();
  reporter.options(new AbortController().signal).onProgress!({
    phase: 'write',
    done: 1000,
    total: 4000,
    unit: 'records',
  });
  reporter.clear();
  const shown = write.mock.calls.map(([text]) => text).join('');
  process.stderr.isTTY = isTTY;
  write.mockRestore();
  expect(shown).toMatch(/Writing █+░+ 25% {2}1,000 of 4,000 records/);
});

test.each([
  ['SIGINT', 130, 0],
  ['SIGKILL', null, 1],
] as const)(
  '%s while writing leaves no output, and the next run clears up',
  async (signal, code, leftovers) => {
    const top = folderOf();
    const output = path.join(top, 'out');
    const big = fileOf('big.jsonl', manyLines('{"x":[1]}').text);
    const child = spawn(process.execPath, [CLI, 'convert', big, '-o', output, '--length', '2000']);
    const watcher = watch(top, () => {
      watcher.close();
      child.kill(signal);
    });
    expect((await once(child, 'exit'))[0]).toBe(code);
    expect([existsSync(output), readdirSync(top).length]).toEqual([false, leftovers]);
    hemline(['convert', source(), '-o', output]);
    await submit(output);
    expect(readdirSync(top)).toEqual(['out']);
  },
);

test("the manual's example compiles against the package's types, and a wrong setting does not", () => {
  const example = /```ts\n([^]*?)```/.exec(
    readFileSync(path.join(ROOT, 'docs/cli.md'), 'utf8'),
  )![1];
  const folder = folderOf({ 'use.mts': `${example}\nawait plan({ strategy: 'squeeze' });\n` });
  mkdirSync(path.join(folder, 'node_modules'));
  symlinkSync(ROOT, path.join(folder, 'node_modules/hemline'), 'junction');
  const tsc = [
    path.join(ROOT, 'node_modules/typescript/bin/tsc'),
    '--noEmit',
    '--strict',
    '--skipLibCheck',
    '--pretty',
    'false',
    '--module',
    'nodenext',
    'use.mts',
  ];
  const { stdout } = spawnSync(process.execPath, tsc, { cwd: folder, encoding: 'utf8' });
  expect(stdout.trim().split('\n')).toEqual([expect.stringContaining('"squeeze"')]);
});

test('the package exports the library under its name', () => {
  const script = `import { profile } from 'hemline'; console.log((await profile({ sources: process.argv[1] })).rows)`;
  expect(
    spawnSync(process.execPath, ['--input-type=module', '-e', script, source()], {
      cwd: ROOT,
      encoding: 'utf8',
    }).stdout,
  ).toBe('2\n');
});
