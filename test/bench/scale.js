// What the other strategies cost beside pad, and how time and memory grow with the data.
import { mkdirSync, rmSync } from 'node:fs';
import path from 'node:path';
import { output, SHARED } from '../environment.js';
import { cutTo, WORKLOADS } from './convert.js';
import { overRounds, printRow, script, startTable, timeConvert, verdict } from './measure.js';

const MOST = { timesPad: 2, growth: 11, megabytes: 600 };
/** Packs are always shuffled. */
const LAYOUTS = [
  ...['pad', 'bucket', 'ragged'].flatMap((strategy) => [[strategy], [strategy, '--shuffle']]),
  ['pack'],
].map((flags) => ['--strategy', ...flags]);

/** @param {import('./measure.js').Bench} bench */
export async function benchStrategies({ inputs, outputs }) {
  startTable('Input', 'pad s', 'bucket, times pad', 'pack, times pad', 'Target');
  for (const { file } of WORKLOADS) {
    /** @type {(strategy: string) => number} */
    const time = (strategy) =>
      timeConvert(path.join(inputs, file), path.join(outputs, 'out'), ['--strategy', strategy])
        .seconds;
    const { pad, bucket, pack } = await overRounds(() => ({
      pad: time('pad'),
      bucket: time('bucket'),
      pack: time('pack'),
    }));
    const met = Math.max(bucket, pack) <= MOST.timesPad * pad;
    printRow(file, pad, bucket / pad, pack / pad, verdict(`${MOST.timesPad}x`, met));
  }
}

/** @param {import('./measure.js').Bench} bench */
export function benchScale({ python, inputs, outputs }) {
  const [small, large] = [path.join(inputs, 'small'), path.join(inputs, 'large')];
  /** @type {(name: string, flags: string[], from?: string) => void} */
  const compare = (name, flags, from = small) => {
    /** @type {(folder: string) => ReturnType<typeof timeConvert>} */
    const run = (folder) => timeConvert(path.join(folder, name), path.join(outputs, 'out'), flags);
    // The machine's speed drifts, so the short job runs on both sides of the long one.
    const [before, { seconds, megabytes }, after] = [run(from), run(large), run(from)];
    const once = (before.seconds + after.seconds) / 2;
    const met = seconds <= MOST.growth * once && megabytes < MOST.megabytes;
    const target = verdict(`${MOST.growth}x, ${MOST.megabytes} MB`, met);
    printRow(name, flags.join(' '), once, seconds, seconds / once, megabytes, target);
  };

  output(python, [path.join(SHARED, 'workloads/make.py'), large, '10']);
  startTable('Input', 'Flags', 'Seconds', 'At ten times', 'Growth', 'Peak MB', 'Target');
  for (const { file, length } of WORKLOADS)
    for (const flags of [cutTo(length), ...LAYOUTS]) compare(file, flags, inputs);

  mkdirSync(small);
  for (const format of ['jsonl', 'parquet']) {
    const [name, source] = [`files-${format}`, path.join(inputs, `tokens.${format}`)];
    output(python, [script('inputs.py'), 'files', source, path.join(small, name), '1000']);
    output(python, [script('inputs.py'), 'files', source, path.join(large, name), '10000']);
    compare(name, []);
  }
  output(python, [script('inputs.py'), 'columns', small, '2000']);
  output(python, [script('inputs.py'), 'columns', large, '20000']);
  for (const format of ['jsonl', 'parquet']) compare(`columns.${format}`, []);
  for (const folder of [small, large]) rmSync(folder, { recursive: true });
}
