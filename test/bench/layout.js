// How good the packs are and how soon they are planned, and what each strategy costs in training.
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { output, SHARED } from '../environment.js';
import { overRounds, printRow, script, startTable, timeHemline, verdict } from './measure.js';

const MOST_SECONDS = 10;
const TRAINING_ROWS = 20_000;
const LONG_CONTEXT = 131_072;

/** @param {string} file a histogram of five million log-normal lengths, up to LONG_CONTEXT */
function writeLongContext(file) {
  const lines = Array.from({ length: LONG_CONTEXT }, (_, at) => {
    const density =
      Math.exp(-(((Math.log(at + 1) - 9) / 1.3) ** 2) / 2) /
      (at + 1) /
      1.3 /
      Math.sqrt(2 * Math.PI);
    return `${at + 1},${Math.round(5e6 * density)}\n`;
  });
  writeFileSync(file, `length,count\n${lines.join('')}`);
}

/** @param {import('./measure.js').Bench} bench */
export async function benchPlans({ inputs }) {
  const [wikipedia, squad] = ['wikipedia_512.csv', 'squad_1_1_384.csv'].map((name) =>
    path.join(SHARED, 'histograms', name),
  );
  const long = path.join(inputs, 'long_context.csv');
  writeLongContext(long);
  startTable('Lengths', 'Most a pack', 'Packs', 'Bound', 'Real values', 'Seconds', 'Target');
  for (const { file = '', cap, most } of [
    { file: wikipedia, cap: 3, most: 8_144_500 },
    { file: wikipedia, most: 8_138_483 },
    { file: squad, cap: 3, most: 40_250 },
    { file: squad, most: 40_250 },
    { file: long },
    { file: long, cap: 8 },
  ]) {
    const { records, bound, efficiency, seconds } = await overRounds(() => {
      const run = timeHemline([
        'plan',
        '--histogram',
        file,
        '--strategy',
        'pack',
        '--json',
        ...(cap ? ['--max-segments', `${cap}`] : []),
      ]);
      /** @type {{records: number, efficiency: number, packing: {bound: number}}} */
      const plan = JSON.parse(run.stdout);
      return {
        records: plan.records,
        bound: plan.packing.bound,
        efficiency: plan.efficiency,
        seconds: run.seconds,
      };
    });
    const target = most
      ? verdict(`${most}, ${MOST_SECONDS} s`, records <= most && seconds <= MOST_SECONDS)
      : '';
    printRow(
      path.basename(file),
      `${cap ?? 'any'}`,
      records,
      bound,
      `${(efficiency * 100).toFixed(3)}%`,
      seconds,
      target,
    );
  }
}

/** @param {import('./measure.js').Bench} bench */
export async function benchTraining({ python, inputs, outputs }) {
  const source = path.join(inputs, 'training.jsonl');
  writeFileSync(
    source,
    readFileSync(path.join(inputs, 'tokens.jsonl'), 'utf8').split('\n', TRAINING_ROWS).join('\n'),
  );
  startTable('Strategy', 'Real values', 'Real attention', 'Steps', 'Epoch s', 'Speed against pad');
  let padSeconds = 0;
  for (const flags of [['pad'], ['bucket'], ['bucket', '--bucket-cost', 'attention'], ['pack']]) {
    const folder = path.join(outputs, 'training');
    const layout = ['--length', '256', '--overflow', 'keep-start', '--strategy', ...flags];
    /** @type {{plan: {efficiency: number, attentionEfficiency: number}}} */
    const { plan } = JSON.parse(
      timeHemline(['convert', source, '-o', folder, '--overwrite', '--json', ...layout]).stdout,
    );
    const { steps, seconds } = await overRounds(() => {
      const printed = output(python, [script('train.py'), folder])
        .trim()
        .split(' ');
      return { steps: Number(printed[0]), seconds: Number(printed[1]) };
    });
    padSeconds ||= seconds;
    printRow(
      flags.join(' '),
      plan.efficiency,
      plan.attentionEfficiency,
      `${steps}`,
      seconds,
      padSeconds / seconds,
    );
  }
}
