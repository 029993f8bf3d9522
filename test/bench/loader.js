// How fast loader.py reads, beside a tf.data pipeline written by hand, and what its shuffle costs.
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { output } from '../environment.js';
import { printRow, script, startTable, timeConvert, verdict } from './measure.js';

const LEAST_RATIO = 0.9;
/** The buffer's 256 MiB, with a quarter to spare. */
const MOST_SHUFFLE_MB = 336;

/** @param {import('./measure.js').Bench} bench */
export function benchLoader({ python, inputs, outputs }) {
  const folder = path.join(outputs, 'out');
  startTable('Strategy', 'loader.py examples/s', 'By hand', 'Ratio', 'Target');
  for (const strategy of ['pad', 'bucket', 'pack', 'ragged']) {
    timeConvert(path.join(inputs, 'tokens.jsonl'), folder, ['--strategy', strategy]);
    const [ours = NaN, theirs = NaN] = output(python, [script('read.py'), folder])
      .split(' ')
      .map(Number);
    const met = verdict(`${LEAST_RATIO}x`, ours / theirs >= LEAST_RATIO);
    printRow(strategy, ours, theirs, ours / theirs, met);
  }
}

/** @param {import('./measure.js').Bench} bench */
export function benchShuffle({ python, outputs }) {
  const [source, folder] = [path.join(outputs, 'rows.jsonl'), path.join(outputs, 'out')];
  const long = ['--length', '8192'];
  /** @type {[string, number, string[]][]} */
  const cases = [
    ['6 million tiny records', 6e6, []],
    ['100,000 records padded to 8,192', 1e5, long],
    ['The same, compressed', 1e5, [...long, '--compression', 'gzip']],
  ];
  startTable('Shuffling', 'MB added', 'First batch s', 'Target');
  for (const [title, rows, flags] of cases) {
    writeFileSync(source, '{"x":[1]}\n{"x":[2,3]}\n'.repeat(rows / 2));
    timeConvert(source, folder, flags);
    const [megabytes = NaN, seconds = NaN] = output(python, [script('shuffle.py'), folder])
      .split(' ')
      .map(Number);
    printRow(
      title,
      megabytes,
      seconds,
      verdict(`${MOST_SHUFFLE_MB} MB`, megabytes <= MOST_SHUFFLE_MB),
    );
  }
}
