import type { Dtype } from './dtype.js';

/**
 * Flat little-endian values. `dtype` is how they are stored, which may differ from their column's:
 * int64 ids that fit are held as int32, and floats from text as float64 until they are written.
 */
export interface Values {
  dtype: Dtype;
  length: number;
  data: Uint8Array;
  /** For strings and bytes: where each starts in `data`, and the end of the last. */
  offsets?: Int32Array;
}

export function bytesOf(array: ArrayBufferView): Uint8Array {
  return new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
}

export function valuesOf(dtype: Dtype, array: ArrayBufferView & { length: number }): Values {
  return { dtype, length: array.length, data: bytesOf(array) };
}

export function textValue(dtype: Dtype, text: string): Values {
  const data = new TextEncoder().encode(text);
  return { dtype, length: 1, data, offsets: Int32Array.of(0, data.length) };
}

/** A list of integers that grows as it is filled. */
export class IntList {
  length = 0;
  #items = new Int32Array(64);

  push(value: number): void {
    if (this.length === this.#items.length) {
      const items = new Int32Array(this.length * 2);
      items.set(this.#items);
      this.#items = items;
    }
    this.#items[this.length++] = value;
  }

  toArray(): Int32Array {
    return this.#items.subarray(0, this.length);
  }
}
