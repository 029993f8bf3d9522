// `npm run fuzz [-- --seconds N] [TARGET...]`. With --quick, a fixed number of runs from a fixed seed.
import { execFile } from 'node:child_process';
import { createHash, randomInt } from 'node:crypto';
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import path from 'node:path';
import { parseArgs, promisify } from 'node:util';
import { cached, clangPath, output, pythonEnvironment, ROOT } from '../environment.js';

const NATIVE = ['tfrecord', 'example', 'cells', 'json', 'pages'];
const READERS = ['npy', 'pickle', 'literal'];
const QUICK_RUNS = { native: 15_000, readers: 1000 };
const SOURCES = path.join(ROOT, 'native/src');
const SIMDJSON = path.join(ROOT, 'node_modules/@nozbe/simdjson/src');
const PARSERS = [
  'builder',
  'cells',
  'crc32c',
  'example-decode',
  'framing',
  'json-items',
  'json-rows',
  'list-cell',
  'number',
  'parquet-column',
  'parquet-values',
  'plain-list',
  'snappy',
  'table-rows',
  'tensor-proto',
  'values',
];

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    quick: { type: 'boolean', default: false },
    seconds: { type: 'string', default: '600' },
    jobs: { type: 'string', default: String(availableParallelism()) },
  },
});
const targets = positionals.length > 0 ? positionals : [...NATIVE, ...READERS];
const unknown = targets.find((target) => ![...NATIVE, ...READERS].includes(target));
if (unknown)
  throw new Error(
    `There is no fuzzer ${unknown}. There are: ${[...NATIVE, ...READERS].join(', ')}`,
  );

/** @type {(...files: string[]) => string} */
const hashOf = (...files) =>
  files
    .reduce((hash, file) => hash.update(readFileSync(file)), createHash('sha256'))
    .digest('hex')
    .slice(0, 12);

/** @returns {string} the addon's parsers under libFuzzer and the sanitizers */
function buildFuzzer() {
  const own = path.join(import.meta.dirname, 'parsers.cc');
  const all = [
    own,
    import.meta.filename,
    ...readdirSync(SOURCES).map((name) => path.join(SOURCES, name)),
  ];
  const folder = cached(`fuzzer-${hashOf(...all, path.join(SIMDJSON, 'simdjson.h'))}`, (target) => {
    mkdirSync(target, { recursive: true });
    const clang = clangPath();
    const flags = ['-std=c++20', '-O1', '-gline-tables-only', `-I${SOURCES}`, '-isystem', SIMDJSON];
    const library = path.join(target, 'simdjson.o');
    output(clang, [...flags, '-w', '-c', path.join(SOURCES, 'simdjson-library.cc'), '-o', library]);
    output(clang, [
      ...flags,
      '-D_GLIBCXX_ASSERTIONS',
      '-fsanitize=fuzzer,address,undefined',
      '-fno-sanitize-recover=all',
      own,
      ...PARSERS.map((name) => path.join(SOURCES, `${name}.cc`)),
      library,
      '-o',
      path.join(target, 'parsers'),
    ]);
  });
  return path.join(folder, 'parsers');
}

const seedScript = path.join(import.meta.dirname, 'seeds.py');
const seeds = cached(`fuzz-seeds-${hashOf(seedScript)}`, (target) =>
  output(pythonEnvironment()('python'), [seedScript, target]),
);
const fuzzer = targets.some((target) => NATIVE.includes(target)) ? buildFuzzer() : '';
const scratch = mkdtempSync(path.join(tmpdir(), 'hemline-fuzz-'));
const seed = values.quick ? (process.env.HEMLINE_SEED ?? '1') : String(randomInt(1, 2 ** 31));
const seconds = values.quick ? '0' : values.seconds;

/** @param {string} target */
async function fuzz(target) {
  const corpus = path.join(scratch, target);
  cpSync(path.join(seeds, target), corpus, { recursive: true });
  const finding = `${corpus}-finding`;
  /** @type {(kind: 'native' | 'readers') => number} */
  const runs = (kind) => (values.quick ? QUICK_RUNS[kind] : 2 ** 31 - 1);
  const [program = '', ...args] = NATIVE.includes(target)
    ? [
        fuzzer,
        corpus,
        `-seed=${seed}`,
        `-runs=${runs('native')}`,
        `-max_total_time=${seconds}`,
        '-timeout=30',
        '-malloc_limit_mb=1024',
        `-exact_artifact_path=${finding}`,
      ]
    : [
        process.execPath,
        '--max-old-space-size=768',
        path.join(import.meta.dirname, 'readers.js'),
        target,
        corpus,
        finding,
        seed,
        `${runs('readers')}`,
        seconds,
      ];
  try {
    const { stderr } = await promisify(execFile)(program, args, {
      env: { ...process.env, FUZZ_TARGET: target },
      maxBuffer: Infinity,
    });
    console.log(`${target}: no finding. ${stderr.match(/^Done .*/m)?.[0]}, from seed ${seed}.`);
  } catch (error) {
    process.exitCode = 1;
    const lines = String(error)
      .split('\n')
      .filter((line) => !/^#\d/.test(line));
    console.log(
      `${target}: a FINDING from seed ${seed}, kept as ${finding}\n${lines.slice(-60).join('\n')}`,
    );
  }
}

const waiting = [...targets];
await Promise.all(
  Array.from({ length: Number(values.jobs) }, async () => {
    for (let target; (target = waiting.shift());) await fuzz(target);
  }),
);
if (!process.exitCode) rmSync(scratch, { recursive: true });
