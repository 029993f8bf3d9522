// The linter's import rules, tried on files that break them.
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from './environment.js';
import { folderOf } from './support/files.js';

const REFUSED = [
  ['app', '../main/cli/program.js'],
  ['app', '../native/build.js'],
  ['app', 'electron'],
  ['app/write', 'zustand'],
  ['app/plan', 'node:fs'],
  ['app/plan', '../write/output.js'],
  ['app/config', '../native.js'],
  ['app/proof', '../plan/route.js'],
  ['main', '../renderer/state/store.js'],
  ['native', '../app/errors.js'],
  ['renderer', '../app/native.js'],
  ['renderer', '../app/transforms/apply.js'],
  ['renderer', '../main/cli/text.js'],
  ['renderer', 'node:path'],
];
const ALLOWED = [
  ['app/write', '../plan/route.js'],
  ['main', '../app/index.js'],
  ['renderer', '../app/api.js'],
  ['renderer', '../app/plan/packing/pack.js'],
];

test('imports point toward app/, and never in a circle', () => {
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
