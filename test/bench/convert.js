// The whole process beside ../shared/workloads/baseline.py, stronger peers and the floor.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { CLI, output } from '../environment.js';
import {
  empty,
  overRounds,
  printRow,
  script,
  startTable,
  timeConvert,
  verdict,
} from './measure.js';
import { runFloor, runScript, runTfx, runTwoScripts } from './peers.js';

/** The lengths are the script's, and `target` is the least ratio to it that passes. */
export const WORKLOADS = [
  { file: 'tokens.jsonl', length: 256, target: 12 },
  { file: 'tokens.parquet', length: 256, target: 9 },
  { file: 'words.jsonl', length: 48, target: 8 },
  { file: 'words.csv', length: 48, target: 12 },
  { file: 'frames.parquet', length: 128, target: 1 },
];

/** @type {(length: number) => string[]} */
export const cutTo = (length) => ['--length', `${length}`, '--overflow', 'keep-start'];

/**
 * @param {import('./measure.js').Bench} bench
 * @param {(typeof WORKLOADS)[number]} workload
 */
async function measure({ python, inputs, outputs }, { file, length }) {
  const source = path.join(inputs, file);
  const [ours, theirs, tfx] = [
    path.join(outputs, 'out'),
    path.join(outputs, 'script'),
    path.join(outputs, 'tfx'),
  ];
  const halves = ['0', '1'].map((half) => path.join(inputs, 'halves', half, file));
  output(python, [script('inputs.py'), 'halves', source, path.join(inputs, 'halves')]);
  const figures = await overRounds(async () => {
    empty(outputs);
    const peers = {
      one: runScript(python, source, theirs),
      two: await runTwoScripts(python, halves, theirs),
      tfx: runTfx(source, tfx),
    };
    const tensorflow = timeConvert(source, ours, [...cutTo(length), '--engine', 'tensorflow']);
    const onDisk = timeConvert(source, path.join(inputs, 'out'), cutTo(length));
    const { seconds, megabytes } = timeConvert(source, ours, cutTo(length));
    /** @type {{shards: {bytes: number}[]}} */
    const { shards } = JSON.parse(readFileSync(path.join(ours, 'manifest.json'), 'utf8'));
    const written = shards.reduce((sum, { bytes }) => sum + bytes, 0);
    const floor = runFloor(source, path.join(outputs, 'floor'), written);
    return {
      ...peers,
      seconds,
      megabytes,
      floor,
      tensorflow: tensorflow.seconds,
      onDisk: onDisk.seconds,
    };
  });
  output(process.execPath, [CLI, 'verify', ours, '--against-source']);
  output(python, [script('same_examples.py'), theirs, tfx]);
  empty(outputs);
  return figures;
}

/**
 * @param {import('./measure.js').Bench} bench
 * @param {typeof WORKLOADS} workloads
 */
export async function benchConvert(bench, workloads) {
  const rows = [];
  for (const workload of workloads) rows.push({ ...workload, ...(await measure(bench, workload)) });
  /** @type {(seconds: number, ours: number) => string} */
  const beside = (seconds, ours) => `${seconds.toFixed(2)} (${(seconds / ours).toFixed(1)}x)`;

  startTable('Input', 'Hemline s', 'Script s', 'Two scripts s', 'tfx-bsl s', 'Target');
  for (const { file, target, seconds, one, two, tfx } of rows) {
    const peers = [one, two, tfx].map((peer) => beside(peer, seconds));
    printRow(file, seconds, ...peers, verdict(`${target}x`, one / seconds >= target));
  }
  startTable('Input', 'Floor s', 'Times the floor', 'On disk s', 'tensorflow engine s', 'Peak MB');
  for (const { file, seconds, floor, onDisk, tensorflow, megabytes } of rows)
    printRow(file, floor, seconds / floor, onDisk, tensorflow, megabytes);
}
