// What `doctor` found, in words, for the terminal and the window alike.
import { counted, grouped } from '../base/wording.js';
import type { DeviceCheck, Health } from './doctor.js';

type Part = [name: string, state: 'ok' | 'missing' | 'found' | 'failed', detail: string];

export function healthTitle({ hemline, node, platform, threads }: Health): string {
  return `Hemline ${hemline} on Node ${node}, ${platform}, ${counted(threads, 'thread')}`;
}

function describeCheck({ name, device, ms, difference, problem }: DeviceCheck): Part {
  const run = `${grouped(ms)} ms on ${device}.`;
  if (problem) return [name, 'failed', `${run} ${problem}`];
  const agreement = difference ? `is within ${difference.toExponential(1)} of` : 'equals';
  return [name, 'ok', `${run} It ${agreement} the CPU's result.`];
}

/** A GPU that can add two numbers may still fail on every step, so only the checks make it "ok". */
function describeGpu({ tensorflow: { backend, gpu, problem }, checks }: Health): Part {
  if (!gpu) return ['GPU', 'missing', backend ? problem! : 'It needs the TensorFlow binding.'];
  if (!checks)
    return ['GPU', 'found', 'CUDA is in use. `hemline doctor --full` tests its results.'];
  return checks.some((check) => check.problem)
    ? ['GPU', 'failed', 'It fails a check below. Run jobs with --device cpu.']
    : ['GPU', 'ok', 'CUDA is in use, and passes the checks below.'];
}

export function describeHealth(health: Health): Part[] {
  const { native, parquet, tensorflow, checks = [] } = health;
  const part = (name: string, works: boolean, detail: string, problem: string | null): Part =>
    works ? [name, 'ok', detail] : [name, 'missing', problem ?? ''];
  const { backend, version, problem } = tensorflow;
  return [
    part(
      'addon',
      !native.problem,
      `CRC32C: ${native.crc32c}; simdjson: ${native.simdjson}`,
      native.problem,
    ),
    part('Parquet', !parquet.problem, `DuckDB ${parquet.duckdb}`, parquet.problem),
    part('TensorFlow', backend !== null, `libtensorflow ${version} ran an op`, problem),
    describeGpu(health),
    ...checks.map(describeCheck),
  ];
}
