import type { SourceKind } from '../source.js';

export const parquet: SourceKind = {
  formats: ['parquet'],
  detect: (head) => head.toString('latin1', 0, 4) === 'PAR1',
  async *read(reading) {
    // DuckDB is large, so only a job with a Parquet file loads it.
    const { parquetChunks } = await import('./chunks.js');
    yield* parquetChunks(reading);
  },
};
