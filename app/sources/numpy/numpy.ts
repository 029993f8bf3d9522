import type { SourceKind } from '../source.js';

export function isZip(head: Buffer): boolean {
  return head.toString('latin1', 0, 4) === 'PK\x03\x04';
}

export const numpy: SourceKind = {
  formats: ['numpy-rows', 'numpy-example'],
  detect(head) {
    if (!isZip(head)) return head.toString('latin1', 0, 6) === '\x93NUMPY';
    // The name of the archive's first member.
    return (
      head.length > 30 && head.toString('latin1', 30, 30 + head.readUInt16LE(26)).endsWith('.npy')
    );
  },
  async *read(reading) {
    const { numpyChunks } = await import('./chunks.js');
    yield* numpyChunks(reading);
  },
};
