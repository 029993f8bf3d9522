// What a conversion is measured against. Each gives its seconds.
import { execFile } from 'node:child_process';
import { closeSync, openSync, readSync, writeSync } from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { output, pythonEnvironment, SHARED } from '../environment.js';
import { script } from './measure.js';

const BASELINE = path.join(SHARED, 'workloads/baseline.py');

/** @type {(python: string, source: string, target: string) => number} */
export const runScript = (python, source, target) =>
  Number(output(python, [BASELINE, source, target]));

/**
 * The slower of two scripts that start together, each on a half that was cut beforehand.
 * @param {string} python
 * @param {string[]} halves
 * @param {string} target
 */
export async function runTwoScripts(python, halves, target) {
  const runs = halves.map((half, at) =>
    promisify(execFile)(python, [BASELINE, half, `${target}-${at}`]),
  );
  return Math.max(...(await Promise.all(runs)).map(({ stdout }) => Number(stdout)));
}

/** @type {(source: string, target: string) => number} */
export const runTfx = (source, target) =>
  Number(
    output(pythonEnvironment('requirements-tfx.txt')('python'), [
      script('tfx_peer.py'),
      source,
      target,
    ]),
  );

/**
 * Reads the source and writes as many bytes as the shards have, in a process that is already running.
 * @param {string} source
 * @param {string} target
 * @param {number} sizeBytes
 */
export function runFloor(source, target, sizeBytes) {
  const buffer = Buffer.alloc(2 ** 21);
  const start = performance.now();
  const [from, to] = [openSync(source, 'r'), openSync(target, 'w')];
  while (readSync(from, buffer) > 0);
  for (let left = sizeBytes; left > 0;)
    left -= writeSync(to, buffer, 0, Math.min(left, buffer.length));
  for (const file of [from, to]) closeSync(file);
  return (performance.now() - start) / 1000;
}
