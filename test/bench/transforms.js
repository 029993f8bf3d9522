// Log-mel beside tf.signal, and tokenizing beside Python's tokenizers.
import path from 'node:path';
import { output } from '../environment.js';
import { made, overRounds, printRow, startTable, timeHemline, verdict } from './measure.js';

const SCRIPT = path.join(import.meta.dirname, 'transforms.py');
export const TRANSFORMS = [
  {
    name: 'log-mel',
    input: 'clips',
    flags: ['audio=log-mel', '--widths', '200,400,600,800,1000,1200,1600,2000'],
  },
  {
    name: 'tokenize',
    input: 'text',
    flags: ['text=tokenize:google-bert/bert-base-uncased', '--strategy', 'ragged'],
  },
];

/**
 * @param {import('./measure.js').Bench} bench
 * @param {typeof TRANSFORMS} jobs
 */
export async function benchTransforms({ python, inputs, outputs }, jobs) {
  startTable(
    'Job',
    'Script s',
    'After its imports',
    'Its library alone',
    'Hemline s',
    'Ratio, less imports',
    'Peak MB',
    'Target',
  );
  for (const { name, input, flags } of jobs) {
    const source = made(path.join(inputs, input), (own) => output(python, [SCRIPT, input, own]));
    const { whole, working, alone, seconds, megabytes } = await overRounds(() => {
      const start = performance.now();
      const printed = output(python, [SCRIPT, name, source, outputs])
        .trim()
        .split('\n')
        .map(Number);
      const script = {
        whole: (performance.now() - start) / 1000,
        working: printed.at(-1) ?? NaN,
        alone: printed.at(-2) ?? 0,
      };
      const run = timeHemline([
        'convert',
        source,
        '-o',
        path.join(outputs, name),
        '--overwrite',
        '--transform',
        ...flags,
      ]);
      return { ...script, seconds: run.seconds, megabytes: run.megabytes };
    });
    const target =
      name === 'log-mel' ? verdict('1x, 600 MB', seconds <= working && megabytes < 600) : '';
    printRow(name, whole, working, alone || '', seconds, working / seconds, megabytes, target);
  }
}
