import type { SourceKind } from '../source.js';

export const parquet: SourceKind = {
  formats: ['parquet'],
  detect: (head) => head.toString('latin1', 0, 4) === 'PAR1',
  async *read(reading) {
    const { parquetChunks } = await import('./chunks.js');
    yield* parquetChunks(reading);
  },
};
