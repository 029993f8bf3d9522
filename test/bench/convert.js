// The whole process beside ../shared/workloads/baseline.py.
import { rmSync } from 'node:fs';
import path from 'node:path';
import { CLI, output, SHARED } from '../environment.js';
import { overRounds, printRow, startTable, timeHemline, verdict } from './measure.js';

const MOST_MEGABYTES = 600;
/** The lengths are the script's. `target` is the least ratio that passes, where there is one. */
export const WORKLOADS = [
  { file: 'tokens.jsonl', length: 256, target: 4 },
  { file: 'tokens.parquet', length: 256, target: 4 },
  { file: 'words.jsonl', length: 48 },
  { file: 'words.csv', length: 48 },
  { file: 'frames.parquet', length: 128 },
];

/**
 * @param {import('./measure.js').Bench} bench
 * @param {typeof WORKLOADS} workloads
 */
export function benchConvert({ python, inputs, outputs }, workloads) {
  const [theirs, ours] = [path.join(outputs, 'baseline.tfrecord'), path.join(outputs, 'out')];
  startTable('Input', 'Script s', 'Hemline s', 'Ratio', 'Peak MB', 'Target');
  for (const { file, length, target } of workloads) {
    const source = path.join(inputs, file);
    const { script, seconds, megabytes } = overRounds(() => {
      const printed = output(python, [path.join(SHARED, 'workloads/baseline.py'), source, theirs]);
      for (const old of [theirs, ours]) rmSync(old, { recursive: true, force: true });
      const run = timeHemline([
        'convert',
        source,
        '-o',
        ours,
        '--length',
        `${length}`,
        '--overflow',
        'keep-start',
      ]);
      return { script: Number(printed), seconds: run.seconds, megabytes: run.megabytes };
    });
    output(process.execPath, [CLI, 'verify', ours]);
    const met =
      target &&
      verdict(
        `${target}x, ${MOST_MEGABYTES} MB`,
        script / seconds >= target && megabytes < MOST_MEGABYTES,
      );
    printRow(file, script, seconds, script / seconds, megabytes, met || '');
  }
}
