// A folder of photographs to buckets, beside a script that uses tf.data.
import path from 'node:path';
import { output, SHARED } from '../environment.js';
import {
  overRounds,
  printRow,
  script,
  startTable,
  timeConvert,
  timeHemline,
  verdict,
} from './measure.js';

const TARGETS = { timesScript: 1, megabytes: 600 };
const PHOTOS = 1000;
const FLAGS = ['--step=image: {column: image, longest: 256}', '--strategy=bucket'];

/** @param {import('./measure.js').Bench} bench */
export async function benchImages({ python, inputs, outputs }) {
  process.env.PYTHONPATH = path.join(SHARED, 'workloads');
  /** @type {(job: string, name: string, count: number) => string} */
  const made = (job, name, count) => {
    output(python, [script('tables.py'), job, path.join(inputs, name), String(count)]);
    return path.join(inputs, name);
  };
  const [photos, out] = [made('photos', 'photos', PHOTOS), path.join(outputs, 'out')];
  const peer = [
    path.join(SHARED, 'workloads/baseline_raw.py'),
    'photos',
    inputs,
    path.join(outputs, 'peer'),
  ];
  const { seconds, megabytes, theirs } = await overRounds(() => {
    const own = timeConvert(photos, out, FLAGS);
    return { seconds: own.seconds, megabytes: own.megabytes, theirs: Number(output(python, peer)) };
  });
  timeHemline(['verify', out, '--against-source']);
  startTable('Images', 'Hemline s', 'Script s', 'Ratio', 'Peak MB', 'Target');
  const isFast = theirs / seconds >= TARGETS.timesScript;
  printRow(
    'photos/',
    seconds,
    theirs,
    theirs / seconds,
    megabytes,
    verdict(`${TARGETS.timesScript}x`, isFast),
  );
  for (const [title = '', source = ''] of [
    ['Ten times the files', made('photos', 'more-photos', PHOTOS * 10)],
    ['40 of 24 megapixels', made('large-photos', 'large-photos', 40)],
  ]) {
    const own = timeConvert(source, out, FLAGS);
    printRow(
      title,
      own.seconds,
      '',
      '',
      own.megabytes,
      verdict(`${TARGETS.megabytes} MB`, own.megabytes < TARGETS.megabytes),
    );
  }
}
