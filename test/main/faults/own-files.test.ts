// The user's own files and permissions, which a job must leave as they are. Root may do anything, so
// under root these commands run as nobody, from a copy of the program that nobody can read.
import { execFileSync, spawnSync } from 'node:child_process';
import {
  appendFileSync,
  chmodSync,
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import path from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { ROOT } from '../../environment.js';
import { folderOf } from '../../support/files.js';

const NOBODY = process.getuid?.() === 0 ? { uid: 65534, gid: 65534 } : undefined;
const PROGRAM_PARTS = [
  'package.json',
  'dist/bin',
  'dist/pipeline.schema.json',
  'app',
  'native/src',
  'native/binding.gyp',
  'native/build/Release/hemline.node',
];

let program = ROOT;
beforeAll(() => {
  if (!NOBODY) return;
  program = folderOf();
  for (const part of PROGRAM_PARTS)
    cpSync(path.join(ROOT, part), path.join(program, part), {
      recursive: true,
      preserveTimestamps: true,
    });
  execFileSync('chmod', ['-R', 'a+rX', program]);
});

/** A user's home, with the source a.jsonl and its output `out`. */
function home() {
  const folder = folderOf({ 'a.jsonl': '{"x":[1]}\n', 'b.jsonl': '{"x":[2]}\n' });
  const within = (name: string) => path.join(folder, name);
  const hemline = (line: string) => {
    if (NOBODY) execFileSync('chown', ['-R', `${NOBODY.uid}:${NOBODY.gid}`, folder]);
    const command = [path.join(program, 'dist/bin/hemline.js'), ...line.split(' ')];
    const env = { PATH: process.env.PATH, HOME: folder };
    return spawnSync(process.execPath, command, { cwd: folder, env, encoding: 'utf8', ...NOBODY });
  };
  expect(hemline('convert a.jsonl -o out')).toMatchObject({ status: 0 });
  return { within, hemline, textOf: (name: string) => readFileSync(within(name), 'utf8') };
}

describe.skipIf(process.platform === 'win32')('as an ordinary user', () => {
  test.each(['out', 'out/__pycache__'])(
    'a read-only %s is refused, and stays as it was',
    (name) => {
      const { within, hemline } = home();
      mkdirSync(within(name), { recursive: true });
      chmodSync(within(name), 0o555);
      const refused = hemline('convert b.jsonl -o out --overwrite');
      expect([refused.status, refused.stderr]).toEqual([
        1,
        expect.stringContaining('is read-only'),
      ]);
      expect(hemline('head out').stdout).toBe('{"x":[1]}\n');
      expect(readdirSync(within('.')).filter((own) => own.includes('out'))).toEqual(['out']);
      chmodSync(within(name), 0o755);
    },
  );

  test('an old folder that could not be deleted stops no later command', () => {
    const { within, hemline } = home();
    cpSync(within('out'), within('.out.hemline-old'), { recursive: true });
    chmodSync(within('.out.hemline-old'), 0o555);
    expect(hemline('verify out').status).toBe(0);
    const kept = readdirSync(within('.')).find((name) => name.startsWith('out.replaced-'))!;
    chmodSync(within(kept), 0o755);
  });

  test.each([0o700, 0o2770])('a folder keeps its mode %i', (mode) => {
    const { within, hemline } = home();
    mkdirSync(within('empty'));
    for (const name of ['out', 'empty']) {
      chmodSync(within(name), mode);
      expect(hemline(`convert b.jsonl -o ${name} --overwrite`).status).toBe(0);
      expect(statSync(within(name)).mode & 0o7777).toBe(mode);
    }
  });

  test.each(['loader.py', 'pipeline.yaml', 'torch_dataset.py'])('an edited %s is kept', (name) => {
    const { within, hemline, textOf } = home();
    hemline('export torch out');
    appendFileSync(within(`out/${name}`), '# My own work.\n');
    const edited = textOf(`out/${name}`);
    const { stderr } = hemline('run out/pipeline.yaml --overwrite');
    expect(stderr.match(/had been edited, and is kept as \S+/g)).toEqual([
      `had been edited, and is kept as ${name}.edited-1`,
    ]);
    expect(hemline('convert b.jsonl -o out --overwrite --engine native')).toMatchObject({
      status: 0,
      stderr: '',
    });
    expect(textOf(`out/${name}.edited-1`)).toBe(edited);
  });

  test('an export replaces no file unasked, and never an input or a shard', () => {
    const { within, hemline, textOf } = home();
    writeFileSync(within('torch_dataset.py'), 'mine');
    expect(hemline('export torch out -o .').stderr).toContain('torch_dataset.py is already there');
    expect(textOf('torch_dataset.py')).toBe('mine');
    expect(hemline('export torch out -o . --overwrite').status).toBe(0);
    expect(hemline('export torch out -o .').status).toBe(0);
    for (const name of ['a.jsonl', 'out/pipeline.yaml', 'out/manifest.json']) {
      const before = textOf(name);
      expect(hemline(`export report out -o ${name} --overwrite`).stderr).toContain(
        'is not replaced',
      );
      expect(textOf(name)).toBe(before);
    }
  });

  test('~ is the home folder, and an address is refused', () => {
    const { within, hemline } = home();
    mkdirSync(within('jobs'));
    writeFileSync(within('jobs/p.yaml'), 'sources: ~/a.jsonl\noutput: ~/y\n');
    for (const line of [
      'convert ~/a.jsonl -o ~/x',
      'run jobs/p.yaml',
      'verify ~/y --against-source',
      'export schema -o ~/z',
    ])
      expect(hemline(line)).toMatchObject({ status: 0 });
    writeFileSync(within('jobs/p.yaml'), 'sources: ~/a.jsonl\noutput: gs://bucket/out\n');
    for (const line of ['convert a.jsonl -o gs://bucket/out', 'run jobs/p.yaml'])
      expect(hemline(line).stderr).toContain('gs://bucket/out is an address');
    expect(['x', 'y', 'z', '~', 'gs:'].filter((name) => existsSync(within(name)))).toEqual([
      'x',
      'y',
      'z',
    ]);
    expect(readdirSync(within('jobs'))).toEqual(['p.yaml']);
  });
});
