import { BufferPool } from '../system/buffer-pool.js';
import { native, type FeatureColumn } from '../system/native.js';
import { SLICE_CELLS } from './slices.js';

export interface Records {
  bytes: Buffer;
  /** Where each starts, and the end of the last. */
  offsets: Int32Array;
  /** Returns the memory to the pool, for later records to use. */
  release: () => void;
}

/** Encodes slices of records, each on a thread of its own. */
export class Encoder {
  /** The buffers are large enough for nearly every slice. The addon allocates for the others. */
  readonly #pool = new BufferPool(SLICE_CELLS * 5);

  async encode(features: readonly FeatureColumn[], count: number): Promise<Records> {
    const buffer = this.#pool.take();
    const { bytes = buffer, offsets } = await native().encodeExamples(features, count, buffer);
    return { bytes, offsets, release: () => this.#pool.give(buffer) };
  }
}
