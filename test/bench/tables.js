// Plain tables: reading them beside pandas and Polars, and making histories of an event log.
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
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

const EVENTS = 3_000_000;
const TARGETS = { timesPandas: 0.7, timesScript: 3, growth: 12, megabytes: 600 };
/** What the script writes: each user's last 128 items and values, padded. */
const HISTORIES = [
  '--step=sequence: {by: user, order: time}',
  '--step=select: [user, item, value]',
  '--length=128',
  '--overflow=keep-end',
];

/** @param {import('./measure.js').Bench} bench */
export async function benchTables({ python, inputs, outputs }) {
  process.env.PYTHONPATH = path.join(SHARED, 'workloads');
  /** @type {(job: string, name: string, size: number) => string} */
  const make = (job, name, size) => {
    output(python, [script('tables.py'), job, path.join(inputs, name), String(size)]);
    return path.join(inputs, name);
  };
  const [events, wide] = [make('events', 'events.csv', EVENTS), make('wide', 'wide.csv', 9000)];
  const tiny = path.join(inputs, 'tiny.csv');
  writeFileSync(tiny, readFileSync(events, 'latin1').slice(0, 2000).replace(/.*$/, ''));

  startTable('Reading', 'Hemline s', 'pandas s', 'Polars s', 'Times pandas', 'Peak MB', 'Target');
  for (const file of [events, wide]) {
    const { own, pandas, polars, megabytes } = await overRounds(() => {
      const [start, whole] = [timeHemline(['profile', tiny]), timeHemline(['profile', file])];
      const peers = output(python, [script('tables.py'), 'read', file])
        .trim()
        .split('\n')
        .map(Number);
      return {
        own: whole.seconds - start.seconds,
        pandas: peers[0] ?? NaN,
        polars: peers[1] ?? NaN,
        megabytes: whole.megabytes,
      };
    });
    const target =
      file === events
        ? verdict(`${TARGETS.timesPandas}x`, pandas / own >= TARGETS.timesPandas)
        : '';
    printRow(path.basename(file), own, pandas, polars, pandas / own, megabytes, target);
  }

  /** @type {(file: string) => ReturnType<typeof timeConvert>} */
  const histories = (file) => timeConvert(file, path.join(outputs, 'out'), HISTORIES);
  const peer = [
    path.join(SHARED, 'workloads/baseline_raw.py'),
    'polars',
    inputs,
    path.join(outputs, 'peer'),
  ];
  const once = await overRounds(() => {
    const { seconds, megabytes } = histories(events);
    return { seconds, megabytes, script: Number(output(python, peer)) };
  });
  timeHemline(['verify', path.join(outputs, 'out'), '--against-source']);
  const speed = once.script / once.seconds;
  startTable('Histories', 'Hemline s', 'Against s', 'Ratio', 'Peak MB', 'Target');
  printRow(
    'The Polars script',
    once.seconds,
    once.script,
    speed,
    once.megabytes,
    verdict(`${TARGETS.timesScript}x`, speed >= TARGETS.timesScript),
  );

  const large = make('events', 'more-events.csv', 10 * EVENTS);
  // The machine's speed drifts, so the short job runs on both sides of the long one.
  const [before, { seconds, megabytes }, after] = [
    histories(events),
    histories(large),
    histories(events),
  ];
  const short = (before.seconds + after.seconds) / 2;
  const met = seconds <= TARGETS.growth * short && megabytes < TARGETS.megabytes;
  printRow(
    'Ten times the events',
    seconds,
    short,
    seconds / short,
    megabytes,
    verdict(`${TARGETS.growth}x, ${TARGETS.megabytes} MB`, met),
  );
  rmSync(large);
}
