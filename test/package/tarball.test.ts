// `npm pack`, installed with its scripts blocked.
import { existsSync, readdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { output } from '../environment.js';
import { folderOf } from '../support/files.js';
import { SENTENCES, testCommands } from './commands.js';
import { npmUser, packageFile, testLibrary } from './npm.js';

const user = npmUser();
const addon = packageFile(user, 'native/build/Release/hemline.node');
let packed: { filename: string; size: number; files: { path: string }[] };

beforeAll(async () => {
  // dist is built, and the other tests are reading it.
  const pack = ['pack', '--json', '--ignore-scripts', '--pack-destination', user.folder];
  [packed] = Object.values<typeof packed>(JSON.parse(output('npm', pack)));
  writeFileSync(path.join(user.folder, 'package.json'), '{}');
  await user.output(['npm', 'install', '--ignore-scripts', `./${packed.filename}`]);
});

test('it is small, and holds nothing that was compiled for this machine', () => {
  const strays = /\.(node|o)$|^(test|main|renderer|dist\/main|native\/(build|tensorflow))\//;
  expect(packed.files.filter((file) => strays.test(file.path))).toEqual([]);
  expect(packed.size).toBeLessThan(2e6);
});

test('with no compiler, the first use names the one that it needs', async () => {
  const programs = folderOf();
  const [make, python] = [
    output('sh', ['-c', 'command -v make']),
    output('python3', ['-c', 'import sys; print(sys.executable)']),
  ];
  const tools = output('sh', ['-c', 'for x in sh rm mkdir sed printf; do which $x; done']);
  for (const file of [process.execPath, ...`${make}${python}${tools}`.trim().split('\n')])
    symlinkSync(file, path.join(programs, path.basename(file)));
  expect(
    await user.hemline(['profile', SENTENCES], { PATH: programs, CXX: undefined }),
  ).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/error: .*needs a C\+\+20 compiler: g\+\+ 11.*said "make: g\+\+/),
  });
});

test('the first use compiles the addon, once: into the cache if the package cannot be written', async () => {
  const compiles = async (): Promise<boolean> => {
    const { status, stdout, stderr } = await user.hemline(['profile', SENTENCES, '--json']);
    expect(status, stderr).toBe(0);
    expect(JSON.parse(stdout).rows).toBe(200);
    return stderr.includes("Compiling Hemline's addon");
  };
  // Permissions would not stop root, but a file in the folder's place does.
  const build = packageFile(user, 'native/build');
  rmSync(build, { recursive: true, force: true });
  writeFileSync(build, '');
  expect([await compiles(), await compiles()]).toEqual([true, false]);
  const cache = path.join(user.env.XDG_CACHE_HOME!, 'hemline');
  expect(readdirSync(cache)).toEqual([expect.stringMatching(/^addon-/)]);

  for (const old of [build, cache]) rmSync(old, { recursive: true });
  expect([await compiles(), await compiles()]).toEqual([true, false]);
  expect([existsSync(addon), existsSync(cache)]).toEqual([true, false]);
});

testCommands(user);
testLibrary(user);
