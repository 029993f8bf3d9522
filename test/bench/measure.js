// What the parts of the benchmark share.
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, renameSync, rmSync } from 'node:fs';
import path from 'node:path';
import { CLI } from '../environment.js';

export const ROUNDS = 3;
const REPORT_MEMORY = `data:text/javascript,import { writeSync } from 'node:fs';
  process.on('exit', () => writeSync(3, String(process.resourceUsage().maxRSS)));`;

/**
 * @typedef {object} Bench
 * @property {string} python
 * @property {string} inputs a folder on the disk
 * @property {string} outputs a folder in memory
 */

/** @type {(numbers: number[]) => number} */
const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1] ?? NaN;

/**
 * @param {string[]} args
 * @returns {{seconds: number, megabytes: number, stdout: string}} from the start of the process to its end
 */
export function timeHemline(args) {
  const start = performance.now();
  const run = spawnSync(process.execPath, ['--import', REPORT_MEMORY, CLI, ...args], {
    stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
    encoding: 'utf8',
    maxBuffer: Infinity,
  });
  const seconds = (performance.now() - start) / 1000;
  if (run.status !== 0) throw new Error(run.stderr);
  return { seconds, megabytes: (Number(run.output[3]) * 1024) / 1e6, stdout: run.stdout };
}

/**
 * Converts into a folder that does not exist by the time the clock starts.
 * @param {string} source
 * @param {string} folder
 * @param {string[]} flags
 */
export function timeConvert(source, folder, flags) {
  rmSync(folder, { recursive: true, force: true });
  return timeHemline(['convert', source, '-o', folder, ...flags]);
}

/** @type {(name: string) => string} */
export const script = (name) => path.join(import.meta.dirname, name);

/**
 * An input that is made unless an earlier run has left it whole.
 * @param {string} place
 * @param {(place: string) => unknown} make
 */
export function made(place, make) {
  if (existsSync(place)) return place;
  const unfinished = `${place}.unfinished`;
  rmSync(unfinished, { recursive: true, force: true });
  make(unfinished);
  renameSync(unfinished, place);
  return place;
}

/** @param {string} folder */
export function empty(folder) {
  for (const name of readdirSync(folder)) rmSync(path.join(folder, name), { recursive: true });
}

/**
 * @template {Record<string, number>} Figures
 * @param {() => Figures | Promise<Figures>} round
 * @returns {Promise<Figures>} the median of each figure, and the highest of `megabytes`
 */
export async function overRounds(round) {
  /** @type {Figures[]} */
  const rounds = [];
  while (rounds.length < ROUNDS) rounds.push(await round());
  const entries = Object.keys(rounds[0] ?? {}).map((key) => {
    const all = rounds.map((figures) => figures[key] ?? NaN);
    return [key, key === 'megabytes' ? Math.max(...all) : median(all)];
  });
  return Object.fromEntries(entries);
}

/** @param {string[]} titles */
export function startTable(...titles) {
  console.log(`\n| ${titles.join(' | ')} |\n|---${'|--:'.repeat(titles.length - 1)}|`);
}

/** @param {(string | number)[]} cells */
export function printRow(...cells) {
  const text = cells.map((cell) =>
    typeof cell === 'string' ? cell : cell.toFixed(cell < 100 ? 2 : 0),
  );
  console.log(`| ${text.join(' | ')} |`);
}

/**
 * A missed target fails the command.
 * @param {string} target
 * @param {boolean} met
 */
export function verdict(target, met) {
  if (!met) process.exitCode = 1;
  return `${target}: ${met ? 'met' : 'MISSED'}`;
}
