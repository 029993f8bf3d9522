// How fast loader.py reads, beside a tf.data pipeline written by hand.
import path from 'node:path';
import { output } from '../environment.js';
import { printRow, script, startTable, timeConvert, verdict } from './measure.js';

const LEAST_RATIO = 0.9;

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
