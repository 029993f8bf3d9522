// The whole process beside ../shared/workloads/baseline.py, stronger peers and the floor.
import { readFileSync, writeFileSync } from 'node:fs';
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
  { file: 'tokens.jsonl', length: 256, target: 14 },
  { file: 'tokens.parquet', length: 256, target: 11 },
  { file: 'words.jsonl', length: 48, target: 11 },
  { file: 'words.csv', length: 48, target: 24 },
  { file: 'frames.parquet', length: 128, target: 1.5 },
];

/** @type {(length: number) => string[]} */
export const cutTo = (length) => ['--length', `${length}`, '--overflow', 'keep-start'];

/**
 * @param {import('./measure.js').Bench} bench
 * @param {(typeof WORKLOADS)[number]} workload
 */
async function measurePeers({ python, inputs, outputs }, { file, length }) {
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
  output(python, [script('same_examples.py'), theirs, tfx]);
  empty(outputs);
  return figures;
}

/**
 * @param {import('./measure.js').Bench} bench
 * @param {typeof WORKLOADS} workloads
 */
export async function benchConvert({ python, inputs, outputs }, workloads) {
  const ours = path.join(outputs, 'out');
  startTable('Input', 'Hemline s', 'Script s', 'Times the script', 'Peak MB', 'Target');
  for (const { file, length, target } of workloads) {
    const source = path.join(inputs, file);
    const { seconds, megabytes, theirs } = await overRounds(() => {
      empty(outputs);
      const peer = runScript(python, source, path.join(outputs, 'script'));
      const run = timeConvert(source, ours, cutTo(length));
      return { theirs: peer, seconds: run.seconds, megabytes: run.megabytes };
    });
    output(process.execPath, [CLI, 'verify', ours, '--against-source']);
    const met = theirs / seconds >= target;
    printRow(file, seconds, theirs, theirs / seconds, megabytes, verdict(`${target}x`, met));
  }
  const tiny = path.join(inputs, 'tiny.jsonl');
  writeFileSync(tiny, '{"x": [1, 2, 3]}\n'.repeat(100));
  const { seconds } = await overRounds(() => ({ seconds: timeConvert(tiny, ours, []).seconds }));
  printRow('100 rows, for the start-up', seconds, '', '', '', '');
  empty(outputs);
}

/** @param {import('./measure.js').Bench} bench */
export async function benchPeers(bench) {
  const rows = [];
  for (const workload of WORKLOADS)
    rows.push({ ...workload, ...(await measurePeers(bench, workload)) });
  /** @type {(seconds: number, ours: number) => string} */
  const beside = (seconds, ours) => `${seconds.toFixed(2)} (${(seconds / ours).toFixed(1)}x)`;

  startTable('Input', 'Hemline s', 'Script s', 'Two scripts s', 'tfx-bsl s');
  for (const { file, seconds, one, two, tfx } of rows) {
    const peers = [one, two, tfx].map((peer) => beside(peer, seconds));
    printRow(file, seconds, ...peers);
  }
  startTable('Input', 'Floor s', 'Times the floor', 'On disk s', 'tensorflow engine s', 'Peak MB');
  for (const { file, seconds, floor, onDisk, tensorflow, megabytes } of rows)
    printRow(file, floor, seconds / floor, onDisk, tensorflow, megabytes);
}
