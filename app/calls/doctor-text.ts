// What `doctor` found, in words, for the terminal and the window alike.
import { counted } from '../base/wording.js';
import type { Health } from './doctor.js';

type Part = [name: string, state: 'ok' | 'missing', detail: string];

export function healthTitle({ hemline, node, platform, threads }: Health): string {
  return `Hemline ${hemline} on Node ${node}, ${platform}, ${counted(threads, 'thread')}`;
}

export function describeHealth({ native, parquet, tensorflow }: Health): Part[] {
  const part = (name: string, works: boolean, detail: string, problem: string | null): Part =>
    works ? [name, 'ok', detail] : [name, 'missing', problem ?? ''];
  const { backend, gpu, version, problem } = tensorflow;
  return [
    part(
      'addon',
      !native.problem,
      `CRC32C: ${native.crc32c}; simdjson: ${native.simdjson}`,
      native.problem,
    ),
    part('Parquet', !parquet.problem, `DuckDB ${parquet.duckdb}`, parquet.problem),
    part('TensorFlow', backend !== null, `libtensorflow ${version} ran an op`, problem),
    part('GPU', gpu, 'CUDA is in use', backend ? problem : 'It needs the TensorFlow binding.'),
  ];
}
