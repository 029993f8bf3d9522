// Numbers strings and integers by their text. A Map would take several times the memory and the time.
import { CHUNK_ROWS } from '../../base/limits.js';
import type { Values } from '../../columns/values.js';
import { countUp } from '../../columns/vectors.js';
import { KeyTable } from '../../spill/key-table.js';
import { valueReader } from '../../values/cell.js';
import { freeArray } from '../../values/free.js';
import { piecesOf, type Pieces } from '../../values/pieces.js';

function piecesOfTexts(texts: readonly string[]): Pieces {
  const offsets = new Int32Array(texts.length + 1);
  texts.forEach((text, at) => (offsets[at + 1] = offsets[at]! + Buffer.byteLength(text)));
  const bytes = Buffer.allocUnsafeSlow(offsets.at(-1)!);
  texts.forEach((text, at) => bytes.write(text, offsets[at]!));
  return { bytes, offsets };
}

/** Strings as they are, and integers as their digits. */
export function textsOf(values: Values): Pieces {
  if (values.offsets) return piecesOf(values.data, values.offsets, 1);
  const valueAt = valueReader(values);
  return piecesOfTexts(Array.from(countUp(values.length), (at) => String(valueAt(at))));
}

/** Finds values in a list. A value that the list repeats has its last place. */
export class ValueTable {
  readonly #table = new KeyTable();
  /** By the table's number for a value. */
  readonly #places: Int32Array;

  constructor(values: readonly string[]) {
    this.#places = new Int32Array(values.length);
    for (let start = 0; start < values.length; start += CHUNK_ROWS) {
      const texts = piecesOfTexts(values.slice(start, start + CHUNK_ROWS));
      this.#table.numbersOf(texts).forEach((number, at) => (this.#places[number] = start + at));
      freeArray(texts.bytes);
    }
  }

  /** How many distinct values the list has. */
  get size(): number {
    return this.#table.count;
  }

  /** The place of each text in the list, or -1. */
  placesOf(texts: Pieces): Int32Array {
    return this.#table.find(texts).map((number) => (number < 0 ? -1 : this.#places[number]!));
  }

  close(): void {
    this.#table.close();
  }
}
