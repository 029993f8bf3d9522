// `doctor --full`: runs small jobs on the device in use, and compares each result with the CPU's.
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { HemlineError } from '../base/errors.js';
import { causeOf } from '../engines/faults.js';
import { explained } from '../system/os-errors.js';
import { convert } from './convert.js';
import { SAMPLES, type Sample } from './device-samples.js';
import type { DeviceCheck } from './doctor.js';
import { head } from './head.js';

/** The values that the job gives. Without a `device`, its step runs on the wasm backend. */
async function resultOf(
  { rows, steps, files }: Sample,
  folder: string,
  device: string | undefined,
  signal?: AbortSignal,
): Promise<number[]> {
  const [sources, output] = [path.join(folder, 'rows.jsonl'), path.join(folder, 'out')];
  await writeFile(sources, rows.map((x) => `${JSON.stringify({ x })}\n`).join(''));
  for (const [name, content] of Object.entries(files ?? {}))
    await writeFile(path.join(folder, name), content);
  // With the device named, a failure is an error, and nothing else takes over the work.
  const where = device ? ({ engine: 'tensorflow', device } as const) : {};
  await convert({ sources, output, overwrite: true, steps, ...where }, { signal });
  const written = await head({ sources: output, rows: rows.length, padded: true }, { signal });
  return written.flatMap((row) => (row.get('x') as unknown[]).flat(2).map(Number));
}

/** Infinity where a value is missing or is not a number. */
function largestDifference(found: readonly number[], expected: readonly number[]): number {
  const largest = Math.max(...expected.map((value, at) => Math.abs(value - found[at]!)));
  return found.length === expected.length && !Number.isNaN(largest) ? largest : Infinity;
}

async function check(
  name: string,
  folder: string,
  device: string | undefined,
  signal?: AbortSignal,
): Promise<DeviceCheck> {
  const sample = SAMPLES[name]!(folder);
  const { tolerance } = sample;
  const start = performance.now();
  const outcome = (difference: number | null, problem: string | null): DeviceCheck => {
    const ms = Math.round(performance.now() - start);
    return { name, device: device ?? 'wasm', ms, difference, tolerance, problem };
  };
  try {
    const found = await resultOf(sample, folder, device, signal);
    const difference = largestDifference(found, sample.expected);
    if (difference === Infinity)
      return outcome(null, 'Its result has values missing, or is not finite.');
    return outcome(
      difference,
      difference > tolerance
        ? `It differs from the CPU's result by ${difference.toExponential(1)}, where ${tolerance} is allowed.`
        : null,
    );
  } catch (error) {
    signal?.throwIfAborted();
    return outcome(null, error instanceof HemlineError ? error.message : causeOf(error));
  }
}

/** `device` is the binding's. Where there is no binding, no job gathers, so that is not checked. */
export function checkDevice(
  device: string | undefined,
  signal?: AbortSignal,
): Promise<DeviceCheck[]> {
  return explained(async () => {
    const folder = await mkdtemp(path.join(tmpdir(), 'hemline-doctor-'));
    try {
      const checks: DeviceCheck[] = [];
      for (const name of Object.keys(SAMPLES))
        if (device || name !== 'gather') checks.push(await check(name, folder, device, signal));
      return checks;
    } finally {
      await rm(folder, { recursive: true, force: true });
    }
  });
}
