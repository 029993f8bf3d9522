// Decoded records, by key.
import { DataError } from '../base/errors.js';
import { quoted } from '../base/wording.js';
import { sizeBytes } from '../columns/dtype.js';
import type { Values } from '../columns/values.js';
import type { StoredTensor } from '../plan/storage.js';
import type { ParsedColumn } from '../system/native.js';
import { castValues, numbersOf } from '../values/cast.js';

/** The features of some records, each converted when it is first asked for. */
export class Features {
  readonly #parsed: Map<string, ParsedColumn>;
  readonly #tensors = new Map<string, { values: Values; starts: Int32Array }>();
  readonly #ints = new Map<string, Int32Array>();

  constructor(columns: readonly ParsedColumn[]) {
    this.#parsed = new Map(columns.map((column) => [column.name, column]));
  }

  ints(key: string, record: number): number[] {
    const { values, levels } = this.#get(key);
    if (!this.#ints.has(key)) this.#ints.set(key, numbersOf(values, 'int32'));
    return Array.from(
      this.#ints.get(key)!.subarray(levels[0]!.offsets[record], levels[0]!.offsets[record + 1]),
    );
  }

  /**
   * The values of all the records in the tensor's dtype, and the offset where each record starts.
   */
  tensor({ key, dtype, encoding }: StoredTensor): { values: Values; starts: Int32Array } {
    if (this.#tensors.has(key)) return this.#tensors.get(key)!;
    let { values } = this.#get(key);
    let starts = this.#get(key).levels[0]!.offsets;
    if (encoding === 'raw') {
      const { offsets, data } = values;
      starts = starts.map((string) => offsets![string]! / sizeBytes(dtype));
      values = { dtype, length: starts.at(-1)!, data };
    } else values = { ...castValues(values, dtype === 'uint64' ? 'int64' : dtype), dtype };
    return this.#tensors.set(key, { values, starts }).get(key)!;
  }

  #get(key: string): ParsedColumn {
    const column = this.#parsed.get(key);
    if (!column) throw new DataError(`The records lack the feature ${quoted(key)}.`);
    return column;
  }
}
