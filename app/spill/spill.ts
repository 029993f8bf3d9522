import { deserialize, serialize } from 'node:v8';
import type { Batch } from '../columns/batch.js';
import type { Origin } from '../columns/origin.js';
import { bytesOf } from '../columns/values.js';
import type { ParsedColumn } from '../system/native.js';
import { TempFile, type Extent } from '../system/temp-file.js';
import { freeValues } from '../values/free.js';

export interface ParsedBatch {
  rows: number;
  split: string;
  splits?: Batch['splits'];
  origin: Origin;
  columns: ParsedColumn[];
  codes?: Batch['codes'];
  free?: Batch['free'];
}

/** A batch in memory, or where its structure (offsets and validity) and its values are on disk. */
type Entry =
  { batch: ParsedBatch } | { structure: Extent; values: { data: Extent; offsets?: Extent }[] };

const MEMORY_BYTES = 2 ** 25;
const NO_BYTES = new Uint8Array();

function withoutValues(batch: ParsedBatch): ParsedBatch {
  const columns = batch.columns.map((column) => ({
    ...column,
    values: { dtype: column.values.dtype, length: column.values.length, data: NO_BYTES },
  }));
  return { ...batch, columns };
}

function sizeOf({ rows, columns }: ParsedBatch): number {
  const arrays = columns.flatMap(({ values, valid, levels }) => [
    values.data,
    values.offsets,
    valid,
    ...levels.map(({ offsets }) => offsets),
  ]);
  return arrays.reduce((sum, array) => sum + 256 + (array?.byteLength ?? 0), rows * 16);
}

/**
 * Keeps parsed batches, so that text is parsed once however often the rows are needed. The first
 * stay in memory and the rest go to a temporary file.
 */
export class Spill {
  readonly #entries: Entry[] = [];
  readonly #keepValues: boolean;
  #memoryBytesLeft: number;
  readonly #file = new TempFile();

  constructor(keepValues: boolean, memoryBytes = MEMORY_BYTES) {
    this.#keepValues = keepValues;
    this.#memoryBytesLeft = memoryBytes;
  }

  /** Returns whether the spill keeps a reference to the values, which must then not be freed. */
  add(given: ParsedBatch): boolean {
    const whole = { ...given, free: undefined };
    const batch = this.#keepValues ? whole : withoutValues(whole);
    this.#memoryBytesLeft -= sizeOf(batch);
    if (this.#memoryBytesLeft >= 0) {
      this.#entries.push({ batch });
      return this.#keepValues;
    }
    this.#entries.push({
      structure: this.#file.append(serialize(withoutValues(batch))),
      values: batch.columns.map(({ values: { data, offsets } }) => ({
        data: this.#file.append(data),
        offsets: offsets && this.#file.append(bytesOf(offsets)),
      })),
    });
    return false;
  }

  addStructure(batch: ParsedBatch): void {
    this.add(withoutValues(batch));
  }

  get batchCount(): number {
    return this.#entries.length;
  }

  /** Without `withValues`, the columns' values have a length but may have no data. */
  read(index: number, withValues: boolean): ParsedBatch {
    const entry = this.#entries[index]!;
    if ('batch' in entry) return entry.batch;
    const batch = deserialize(this.#file.read(entry.structure)) as ParsedBatch;
    for (const [column, { values }] of withValues ? batch.columns.entries() : []) {
      const { data, offsets } = entry.values[column]!;
      values.data = this.#file.read(data);
      values.offsets = offsets && new Int32Array(this.#file.read(offsets).buffer);
    }
    return withValues ? { ...batch, free: () => freeValues(batch.columns) } : batch;
  }

  close(): void {
    this.#file.close();
    this.#entries.length = 0;
  }
}
