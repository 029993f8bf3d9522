import type { SourceKind } from '../source.js';

export const arrow: SourceKind = {
  formats: ['arrow'],
  detect: (head) => /^(ARROW1|\xff{4})/.test(head.toString('latin1', 0, 6)),
  async *read(reading) {
    const { arrowChunks } = await import('./chunks.js');
    yield* arrowChunks(reading);
  },
};
