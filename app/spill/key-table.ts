import { native } from '../system/native.js';
import type { Pieces } from '../values/pieces.js';

/** A hash table in the addon's memory, which numbers byte strings in the order in which it first sees them. */
export class KeyTable {
  count = 0;
  sizeBytes = 0;
  readonly #table = native().openKeyTable();

  /** The number of each key. Those that `valid` marks as null are all one key, unlike any other. */
  numbersOf({ bytes, offsets }: Pieces, valid?: Uint8Array): Int32Array {
    const { numbers, count, sizeBytes } = native().numberKeys(this.#table, bytes, offsets, valid);
    [this.count, this.sizeBytes] = [count, sizeBytes];
    return numbers;
  }

  /** The same, but a key that it has not seen gives -1 and is not added. */
  find({ bytes, offsets }: Pieces): Int32Array {
    return native().findKeys(this.#table, bytes, offsets);
  }

  /** Frees the memory, which the garbage collector cannot see. */
  close(): void {
    native().emptyKeyTable(this.#table);
  }
}
