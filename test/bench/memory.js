// The inputs that are hardest on memory, and very many small files.
import path from 'node:path';
import { output } from '../environment.js';
import {
  made,
  overRounds,
  printRow,
  script,
  startTable,
  timeConvert,
  timeHemline,
  verdict,
} from './measure.js';

const MOST = { megabytes: 600, filesSeconds: 20 };
const JOBS = [
  { name: 'An hour of audio in one file', file: 'hour.wav' },
  { name: 'The same as log-mel', file: 'hour.wav', flags: ['--step', 'log-mel: audio'] },
  { name: '600 Parquet rows of 160,000 floats', file: 'rows.parquet' },
  { name: 'A one-column CSV of 6 million rows', file: 'column.csv' },
  {
    name: 'A vocabulary of 2 million values',
    file: 'items.jsonl',
    flags: ['--step', 'vocab: items'],
  },
];

/** @param {import('./measure.js').Bench} bench */
export async function benchMemory({ python, inputs, outputs }) {
  const folder = made(path.join(inputs, 'heavy'), (own) =>
    output(python, [script('inputs.py'), 'heavy', own]),
  );
  const out = path.join(outputs, 'out');
  /** @type {(name: string, run: () => ReturnType<typeof timeHemline>) => Promise<void>} */
  const measure = async (name, run) => {
    const { seconds, megabytes } = await overRounds(() => {
      const { stdout: _, ...figures } = run();
      return figures;
    });
    printRow(name, seconds, megabytes, verdict(`${MOST.megabytes} MB`, megabytes < MOST.megabytes));
  };
  startTable('Input', 'Seconds', 'Peak MB', 'Target');
  for (const { name, file, flags = [] } of JOBS)
    await measure(name, () => timeConvert(path.join(folder, file), out, flags));
  const again = ['-o', path.join(outputs, 'again'), '--overwrite'];
  await measure('Running its pipeline', () =>
    timeHemline(['run', path.join(out, 'pipeline.yaml'), ...again]),
  );
}

/** @param {import('./measure.js').Bench} bench */
export async function benchFiles({ python, inputs, outputs }) {
  startTable('10,000 files of 20 rows', 'Seconds', 'Times the one file', 'Peak MB', 'Target');
  for (const format of ['jsonl', 'parquet']) {
    const source = path.join(inputs, `tokens.${format}`);
    const folder = made(path.join(inputs, `files-${format}`), (own) =>
      output(python, [script('inputs.py'), 'files', source, own, '10000']),
    );
    const { seconds, megabytes, whole } = await overRounds(() => {
      const run = timeConvert(folder, path.join(outputs, 'out'), []);
      const one = timeConvert(source, path.join(outputs, 'out'), []);
      return { seconds: run.seconds, megabytes: run.megabytes, whole: one.seconds };
    });
    const target = verdict(`${MOST.filesSeconds} s`, seconds <= MOST.filesSeconds);
    printRow(format, seconds, seconds / whole, megabytes, target);
  }
}
