// The linter's import rules, tried on files that break them.
import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from './environment.js';
import { folderOf } from './support/files.js';

// prettier-ignore
const LAYERS = [
  'base', 'columns', 'config', 'profile', 'plan', 'system', 'values', 'spill', 'media', 'engines',
  'audit', 'folder', 'sources', 'steps', 'write', 'proof', 'driver', 'export', 'suggest', 'calls',
  'session',
];
const WRITERS_CODE = ['profile', 'plan', 'engines', 'write'];
const pairs = LAYERS.flatMap((own, place) =>
  LAYERS.map((other, otherPlace) => ({
    imports: [`app/${own}`, `../${other}/any.js`],
    isAllowed: otherPlace <= place && !(own === 'proof' && WRITERS_CODE.includes(other)),
  })),
);

const REFUSED = [
  ...pairs.filter(({ isAllowed }) => !isAllowed).map(({ imports }) => imports),
  ...LAYERS.flatMap((own) =>
    [
      '../../main/cli/program.js',
      '../../native/build.js',
      '../index.js',
      'electron',
      'zustand',
    ].map((from) => [`app/${own}`, from]),
  ),
  ...LAYERS.slice(0, 5).map((own) => [`app/${own}`, 'node:fs']),
  ['app/sources/csv', '../../steps/run.js'],
  ['app/proof', '../folder/shard-records.js'],
  ['main', '../renderer/state/store.js'],
  ['native', '../app/base/errors.js'],
  ['renderer', '../app/system/native.js'],
  ['renderer', '../app/steps/run.js'],
  ['renderer', '../app/session/session.js'],
  ['renderer', '../main/cli/text.js'],
  ['renderer', 'node:path'],
];
const ALLOWED = [
  ...pairs.filter(({ isAllowed }) => isAllowed).map(({ imports }) => imports),
  ['app/system', 'node:fs'],
  ['main', '../app/index.js'],
  ['renderer', '../app/session/api.js'],
  ['renderer', '../app/plan/packing/pack.js'],
];

test('app/ holds just its layers and index.ts', () => {
  expect(new Set(readdirSync(path.join(ROOT, 'app')))).toEqual(new Set([...LAYERS, 'index.ts']));
});

test('imports point toward app/, one way within it, and never in a circle', () => {
  const cases = [...REFUSED, ...ALLOWED].map(([folder, from], at) => [
    `${folder}/case-${at}.ts`,
    `import { name } from '${from}';\nexport const own = name;\n`,
  ]);
  const cwd = folderOf({
    ...Object.fromEntries(cases),
    'app/one.ts': "import { two } from './two.js';\nexport const one = () => two;\n",
    'app/two.ts': "import { one } from './one.js';\nexport const two = () => one;\n",
    '.oxlintrc.json': readFileSync(path.join(ROOT, '.oxlintrc.json')),
  });
  const linter = path.join(ROOT, 'node_modules/oxlint/bin/oxlint');
  const { stdout } = spawnSync(process.execPath, [linter, '--format=json'], {
    cwd,
    encoding: 'utf8',
  });
  const found = JSON.parse(stdout).diagnostics.map(
    ({ filename, code }) => `${filename.replaceAll('\\', '/')} ${code}`,
  );
  expect(new Set(found)).toEqual(
    new Set([
      ...cases.slice(0, REFUSED.length).map(([file]) => `${file} eslint(no-restricted-imports)`),
      'app/one.ts import(no-cycle)',
      'app/two.ts import(no-cycle)',
    ]),
  );
});
