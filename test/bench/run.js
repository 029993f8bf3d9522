// `npm run bench [WORKLOAD...] [window]`: the whole process beside ../shared/workloads/baseline.py,
// and then the window.
import { spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import path from 'node:path';
import { CLI, output, pythonEnvironment, SHARED } from '../environment.js';
import { benchWindow } from './window.js';

const ROUNDS = 3;
const MOST_MEGABYTES = 600;
/** The lengths are the script's. `target` is the least ratio that passes, where there is one. */
const WORKLOADS = [
  { file: 'tokens.jsonl', length: 256, target: 4 },
  { file: 'tokens.parquet', length: 256, target: 4 },
  { file: 'words.jsonl', length: 48 },
  { file: 'words.csv', length: 48 },
  { file: 'frames.parquet', length: 128 },
];
const REPORT_MEMORY = `data:text/javascript,import { writeSync } from 'node:fs';
  process.on('exit', () => writeSync(3, String(process.resourceUsage().maxRSS)));`;

/** @type {(numbers: number[]) => number} */
const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1] ?? NaN;

/**
 * @param {string[]} args
 * @returns {{seconds: number, megabytes: number}} from the start of the process to its end
 */
function timeHemline(args) {
  const start = performance.now();
  const run = spawnSync(process.execPath, ['--import', REPORT_MEMORY, CLI, ...args], {
    stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
    encoding: 'utf8',
  });
  const seconds = (performance.now() - start) / 1000;
  if (run.status !== 0) throw new Error(run.stderr);
  return { seconds, megabytes: (Number(run.output[3]) * 1024) / 1e6 };
}

if (!existsSync(SHARED)) {
  console.log('There is no ../shared, which holds the workloads, so the benchmark was skipped.');
  process.exit(0);
}
process.env.TF_CPP_MIN_LOG_LEVEL = '3';
const python = pythonEnvironment()('python');
const inputs = mkdtempSync(path.join(tmpdir(), 'hemline-bench-'));
// In memory where there is such a folder, so that the disk's noise counts for neither side.
const outputs = mkdtempSync(
  path.join(existsSync('/dev/shm') ? '/dev/shm' : tmpdir(), 'hemline-bench-'),
);
const [theirs, ours] = [path.join(outputs, 'baseline.tfrecord'), path.join(outputs, 'out')];
const chosen = process.argv.slice(2);

try {
  output(python, [path.join(SHARED, 'workloads/make.py'), inputs]);
  console.log(
    `${cpus().length} x ${cpus()[0]?.model}, Node ${process.versions.node}; medians of ${ROUNDS}\n`,
  );
  console.log(
    '| Input | Script s | Hemline s | Ratio | Peak MB | Target |\n|---|--:|--:|--:|--:|---|',
  );
  for (const { file, length, target } of WORKLOADS) {
    if (chosen.length > 0 && !chosen.includes(file)) continue;
    const source = path.join(inputs, file);
    const rounds = Array.from({ length: ROUNDS }, () => {
      const script = Number(
        output(python, [path.join(SHARED, 'workloads/baseline.py'), source, theirs]),
      );
      for (const old of [theirs, ours]) rmSync(old, { recursive: true, force: true });
      return {
        script,
        ...timeHemline([
          'convert',
          source,
          '-o',
          ours,
          '--length',
          `${length}`,
          '--overflow',
          'keep-start',
        ]),
      };
    });
    output(process.execPath, [CLI, 'verify', ours]);
    const script = median(rounds.map((round) => round.script));
    const seconds = median(rounds.map((round) => round.seconds));
    const megabytes = Math.max(...rounds.map((round) => round.megabytes));
    const met = !target || (script / seconds >= target && megabytes < MOST_MEGABYTES);
    if (!met) process.exitCode = 1;
    const verdict = target ? `${target}x, ${MOST_MEGABYTES} MB: ${met ? 'met' : 'MISSED'}` : '';
    const figures = [
      script.toFixed(2),
      seconds.toFixed(2),
      `${(script / seconds).toFixed(1)}x`,
      megabytes.toFixed(0),
    ];
    console.log(`| ${[file, ...figures, verdict].join(' | ')} |`);
  }
  if ((chosen.length === 0 || chosen.includes('window')) && !(await benchWindow(inputs)))
    process.exitCode = 1;
} finally {
  for (const folder of [inputs, outputs]) rmSync(folder, { recursive: true, force: true });
}
