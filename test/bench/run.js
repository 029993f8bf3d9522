// `npm run bench [PART...]`. A part is a workload's file, or one of the names below.
// HEMLINE_BENCH_INPUTS names a folder in which the generated inputs are kept for later runs.
import { existsSync, mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import path from 'node:path';
import { linkBinding, output, pythonEnvironment, SHARED } from '../environment.js';
import { benchConvert, benchPeers, WORKLOADS } from './convert.js';
import { benchImages } from './images.js';
import { benchPlans, benchTraining } from './layout.js';
import { benchLoader, benchShuffle } from './loader.js';
import { made, ROUNDS } from './measure.js';
import { benchFiles, benchMemory } from './memory.js';
import { benchScale, benchStrategies } from './scale.js';
import { benchTables } from './tables.js';
import { benchText } from './text.js';
import { benchTransforms, TRANSFORMS } from './transforms.js';
import { benchWindow } from './window.js';

if (!existsSync(SHARED)) {
  console.log('There is no ../shared, which holds the workloads, so the benchmark was skipped.');
  process.exit(0);
}
process.env.TF_CPP_MIN_LOG_LEVEL = '3';
linkBinding();
const kept = process.env.HEMLINE_BENCH_INPUTS;
const scratch = kept ?? mkdtempSync(path.join(tmpdir(), 'hemline-bench-'));
mkdirSync(scratch, { recursive: true });
const bench = {
  python: pythonEnvironment()('python'),
  inputs: path.resolve(scratch, 'inputs'),
  // In memory where there is such a folder, so that the disk's noise counts for neither side.
  outputs: mkdtempSync(path.join(existsSync('/dev/shm') ? '/dev/shm' : tmpdir(), 'hemline-bench-')),
};
const parts = process.argv.slice(2);
/** @type {(part: string) => boolean} */
const isChosen = (part) => parts.length === 0 || parts.includes(part);

try {
  made(bench.inputs, (own) => output(bench.python, [path.join(SHARED, 'workloads/make.py'), own]));
  console.log(
    `${cpus().length} x ${cpus()[0]?.model}, Node ${process.versions.node}; medians of ${ROUNDS}`,
  );
  const workloads = WORKLOADS.filter(({ file }) => isChosen(file) || isChosen('convert'));
  if (workloads.length > 0) await benchConvert(bench, workloads);
  if (isChosen('peers')) await benchPeers(bench);
  if (isChosen('memory')) await benchMemory(bench);
  if (isChosen('files')) await benchFiles(bench);
  if (isChosen('strategies')) await benchStrategies(bench);
  if (isChosen('scale')) benchScale(bench);
  if (isChosen('tables')) await benchTables(bench);
  if (isChosen('text')) await benchText(bench);
  if (isChosen('images')) await benchImages(bench);
  if (isChosen('loader')) benchLoader(bench);
  if (isChosen('shuffle')) benchShuffle(bench);
  const transforms = TRANSFORMS.filter(({ name }) => isChosen(name) || isChosen('transforms'));
  if (transforms.length > 0) await benchTransforms(bench, transforms);
  if (isChosen('plans')) await benchPlans(bench);
  if (isChosen('training')) await benchTraining(bench);
  if (isChosen('window') && !(await benchWindow(bench.inputs))) process.exitCode = 1;
} finally {
  for (const folder of [...(kept ? [] : [scratch]), bench.outputs])
    rmSync(folder, { recursive: true, force: true });
}
