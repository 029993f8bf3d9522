// Numbers strings and integers by their text. A Map would take several times the memory and the time.
import type { Values } from '../../columns/values.js';
import { countUp } from '../../columns/vectors.js';
import { KeyTable } from '../../spill/key-table.js';
import { valueReader } from '../../values/cell.js';
import { piecesOf, type Pieces } from '../../values/pieces.js';

export function piecesOfTexts(texts: readonly string[]): Pieces {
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
    const numbers = this.#table.numbersOf(piecesOfTexts(values));
    this.#places = new Int32Array(this.#table.count);
    numbers.forEach((number, place) => (this.#places[number] = place));
  }

  /** How many distinct values the list has. */
  get size(): number {
    return this.#places.length;
  }

  /** The place of each text in the list, or -1. */
  placesOf(texts: Pieces): Int32Array {
    return this.#table.find(texts).map((number) => (number < 0 ? -1 : this.#places[number]!));
  }

  close(): void {
    this.#table.close();
  }
}
