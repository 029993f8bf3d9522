import { audioFormat } from '../../media/audio-format.js';
import type { Reading, SourceKind } from '../source.js';

/**
 * For audio that is recognized only by its content. Files with an audio extension bypass this and
 * are read many to a chunk, in `chunksOf`.
 */
export const clip: SourceKind = {
  formats: ['audio'],
  detect: (head) => audioFormat(head) !== undefined,
  async *read({ file, clips }: Reading) {
    yield await clips.chunk([file]);
  },
};
