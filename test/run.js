// `npm test`: installs what is missing, then runs every check. With --format, rewrites the files.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import {
  chatTemplates,
  chromiumPath,
  clangPath,
  javaHome,
  laterLibtensorflow,
  linkBinding,
  node24,
  output,
  packagingTools,
  pythonEnvironment,
  ROOT,
  SHARED,
  systemPython,
} from './environment.js';

process.chdir(ROOT);
const fix = process.argv.includes('--format');

// What cannot be fetched is looked for first, before gigabytes are installed.
const missing = (fix ? [systemPython] : [systemPython, chromiumPath, clangPath]).flatMap((find) => {
  try {
    find();
    return [];
  } catch (error) {
    return error instanceof Error ? error.message : String(error);
  }
});
if (missing.length > 0) {
  console.error([...missing, '`npm run test:fast` runs without them.'].join('\n'));
  process.exit(1);
}

process.env.HEMLINE_STRICT_BUILD = '1';
output(process.execPath, ['main/bootstrap.js']);
const python = pythonEnvironment();
const totals = { passed: 0, failed: 0 };

/**
 * Counts a check as one test, or as those in the JUnit file `report`.
 * @param {number | null} status
 * @param {string} [report]
 */
function count(status, report) {
  const xml = report && existsSync(report) ? readFileSync(report, 'utf8') : '<testcase ';
  const cases = xml
    .split('<testcase ')
    .slice(1)
    .filter((own) => !own.includes('<skipped'));
  const failed = Math.max(
    cases.filter((own) => /<(failure|error)\b/.test(own)).length,
    status === 0 ? 0 : 1,
  );
  totals.failed += failed;
  totals.passed += Math.max(0, cases.length - failed);
}

/** @type {(title: string, command: string[], report?: string) => void} */
function check(title, [program = '', ...args], report) {
  console.log(`\n== ${title}`);
  count(spawnSync(program, args, { stdio: 'inherit' }).status, report);
}

/**
 * The same for checks that run beside others. Each prints only once it has ended.
 * @param {[title: string, command: string[], report?: string][]} checks
 */
async function checkQuietly(checks) {
  for (const [title, [program = '', ...args], report] of checks) {
    const child = spawn(program, args, { stdio: ['ignore', 'pipe', 'pipe'] });
    const [out, errors] = await Promise.all([
      text(child.stdout),
      text(child.stderr),
      once(child, 'close'),
    ]);
    console.log(`\n== ${title}\n${errors}${out.trimEnd()}`);
    count(child.exitCode, report);
  }
}

/** @type {(script: string, ...args: string[]) => string[]} */
const tool = (script, ...args) => [process.execPath, path.join('node_modules', script), ...args];
/** @type {(config: string, report: string) => string[]} */
const vitestOn = (config, report) =>
  tool(
    'vitest/vitest.mjs',
    'run',
    `--config=${config}`,
    '--reporter=default',
    '--reporter=junit',
    `--outputFile=${report}`,
  );
const cpp = [
  ...readdirSync('native/src').map((name) => path.join('native/src', name)),
  'test/fuzz/parsers.cc',
  'test/main/faults/intercept.cc',
  'test/tensorflow/libhdfs.cc',
];
const ruff = ['--config', 'test/ruff.toml', '--no-cache', 'app', 'test', 'examples'];

check(
  'Prettier',
  tool('prettier/bin/prettier.cjs', fix ? '--write' : '--check', '--log-level=warn', '.'),
);
check('clang-format', [
  python('clang-format'),
  '--style=file:native/.clang-format',
  ...(fix ? ['-i'] : ['--dry-run', '-Werror']),
  ...cpp,
]);
check('Ruff format', [python('ruff'), 'format', ...(fix ? [] : ['--check']), ...ruff]);

if (!fix) {
  check('C++ warnings', [process.execPath, 'native/build.js']);
  check('Oxlint', tool('oxlint/bin/oxlint', '--type-aware', '--deny-warnings'));
  check('Ruff', [python('ruff'), 'check', ...ruff]);
  check('TypeScript', tool('typescript/bin/tsc', '--noEmit'));
  check('TypeScript, on the page', tool('typescript/bin/tsc', '-p', 'renderer'));
  check(
    'TypeScript, on the scripts and the stand-in for Electron',
    tool('typescript/bin/tsc', '-p', 'test/tsconfig.scripts.json'),
  );
  const scratch = mkdtempSync(path.join(tmpdir(), 'hemline-test-'));
  check('mypy', [
    python('mypy'),
    '--strict',
    '--ignore-missing-imports',
    `--cache-dir=${scratch}/mypy`,
    'examples',
    ...readdirSync('app', { recursive: true, encoding: 'utf8' })
      .filter((name) => name.endsWith('.py'))
      .map((name) => path.join('app', name)),
  ]);

  linkBinding();
  process.env.HEMLINE_NODE_24 = node24();
  process.env.HEMLINE_PYTHON = python('python');
  process.env.HEMLINE_TORCH_PYTHON = pythonEnvironment('requirements-torch.txt')('python');
  process.env.HEMLINE_NUMPY_PYTHON = pythonEnvironment('requirements-numpy.txt')('python');
  process.env.HEMLINE_SPARK_PYTHON = pythonEnvironment('requirements-spark.txt')('python');
  process.env.HEMLINE_CHAT_TEMPLATES = chatTemplates();
  process.env.JAVA_HOME = javaHome();
  // The Vitest tests leave each folder that they write here, and TensorFlow then reads them all.
  process.env.HEMLINE_WRITTEN = path.join(scratch, 'written');
  process.env.PYTHONDONTWRITEBYTECODE = '1';
  const [vitest, pytest] = [path.join(scratch, 'vitest.xml'), path.join(scratch, 'pytest.xml')];
  check('Vitest', vitestOn('test/vitest.config.ts', vitest), vitest);
  check(
    'TensorFlow',
    [
      python('pytest'),
      '-q',
      '-rs',
      '-n2',
      '--dist=worksteal',
      '--durations=12',
      '-pno:cacheprovider',
      `--junitxml=${pytest}`,
      'test/tensorflow',
    ],
    pytest,
  );

  laterLibtensorflow();
  process.env.PATH += path.delimiter + packagingTools();
  check('The workflow', ['actionlint', '.github/workflows/build.yml']);
  const packages = path.join(scratch, 'packages.xml');
  /** @type {[string, string[]][]} */
  const others = [['The fuzzers, briefly', [process.execPath, 'test/fuzz/run.js', '--quick']]];
  if (existsSync(SHARED) || process.env.HEMLINE_REQUIRE_SHARED) {
    others.push([
      'The five founding problems',
      [python('python'), path.join(SHARED, 'cases/check.py')],
    ]);
    for (const group of ['rows', 'tables', 'text', 'images', 'loader'])
      others.push([
        `Whole jobs: ${group}`,
        [python('python'), path.join(SHARED, 'cases/jobs.py'), group],
      ]);
  } else {
    console.log('\nThere is no ../shared, so the checks on its data were skipped.');
  }
  // The packages mostly wait for npm, which leaves a core for the others.
  await Promise.all([
    checkQuietly([['The packages', vitestOn('test/package/vitest.config.ts', packages), packages]]),
    checkQuietly(others),
  ]);
  rmSync(scratch, { recursive: true, force: true });
}

console.log(`\n${totals.passed} passed, ${totals.failed} failed`);
process.exitCode = totals.failed > 0 ? 1 : 0;
