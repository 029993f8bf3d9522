import { sizeBytes } from '../columns/dtype.js';
import { BufferPool } from '../system/buffer-pool.js';
import { native, type FeatureColumn } from '../system/native.js';
import { freeArray } from '../values/free.js';
import { SLICE_CELLS } from './slices.js';

export interface Records {
  bytes: Buffer;
  /** Where each starts, and the end of the last. */
  offsets: Int32Array;
  /** Returns the memory to the pool, for later records to use. */
  release: () => void;
}

/** The size of the features whose cells all have one size, padding included. */
function fixedBytesOf(features: readonly FeatureColumn[]): number {
  let total = 0;
  for (const { encoding, values, runs } of features) {
    if (encoding !== 'float' && encoding !== 'raw') continue;
    const cellBytes = sizeBytes(values.dtype);
    for (let run = 1; run < runs.length; run += 2) total += runs[run]! * cellBytes;
  }
  return total;
}

/** Encodes slices of records, each on a thread of its own. */
export class Encoder {
  /** The buffers are large enough for nearly every slice. The addon allocates for the others. */
  readonly #pool = new BufferPool(SLICE_CELLS * 5);

  async encode(features: readonly FeatureColumn[], count: number): Promise<Records> {
    // What the addon allocates must be copied, which a record of an hour of audio cannot afford.
    const [fixedBytes, usualBytes] = [fixedBytesOf(features), this.#pool.sizeBytes];
    const isLarge = fixedBytes > usualBytes && fixedBytes < 2 ** 31;
    const buffer = isLarge ? Buffer.allocUnsafeSlow(fixedBytes + usualBytes) : this.#pool.take();
    const { bytes = buffer, offsets } = await native().encodeExamples(features, count, buffer);
    return {
      bytes,
      offsets,
      release: () => (isLarge ? freeArray(buffer) : this.#pool.give(buffer)),
    };
  }
}
