import type { Values } from '../columns/values.js';
import { native } from '../system/native.js';

/** A smaller array is not worth the call. */
const LEAST_BYTES = 2 ** 13;

/**
 * Frees values that nothing else uses. Left to the garbage collector they would cost a collection
 * every few batches, and each batch would be written into fresh memory.
 */
export function freeValues(columns: readonly { values: Values }[]): void {
  for (const array of columns.flatMap(({ values: { data, offsets } }) =>
    offsets ? [data, offsets] : [data],
  ))
    freeArray(array);
}

export function freeArray(array: ArrayBufferView): void {
  if (array.byteLength >= LEAST_BYTES && array.byteLength === array.buffer.byteLength)
    native().free(array.buffer);
}
