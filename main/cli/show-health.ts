import type { Health } from '../../app/calls/doctor.js';
import { counted } from '../../app/wording.js';
import { table } from './text.js';

export function showHealth({
  hemline,
  node,
  platform,
  threads,
  native,
  parquet,
  tensorflow,
  engine,
}: Health): string[] {
  const row = (part: string, works: boolean, detail: string, problem: string | null): string[] =>
    works ? [part, 'ok', detail] : [part, 'missing', problem ?? ''];
  const { backend, gpu, version, problem } = tensorflow;
  return [
    `Hemline ${hemline} on Node ${node}, ${platform}, ${counted(threads, 'thread')}`,
    '',
    ...table(
      [
        row(
          'addon',
          !native.problem,
          `CRC32C: ${native.crc32c}; simdjson: ${native.simdjson}`,
          native.problem,
        ),
        row('Parquet', !parquet.problem, `DuckDB ${parquet.duckdb}`, parquet.problem),
        row('TensorFlow', backend !== null, `libtensorflow ${version} ran an op`, problem),
        row('GPU', gpu, 'CUDA is in use', backend ? problem : 'It needs the TensorFlow binding.'),
      ],
      'lll',
    ),
    '',
    `--engine auto takes ${engine} here. Both engines write the same bytes.`,
  ];
}
