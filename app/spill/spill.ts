import { deserialize, serialize } from 'node:v8';
import type { Batch, Level } from '../columns/batch.js';
import { evenLevel, evennessOf, type Evenness } from '../columns/even-level.js';
import { numbersFrom, type Origin } from '../columns/origin.js';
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
  | { batch: ParsedBatch }
  | { structure: Extent; values: { data: Extent; offsets?: Extent }[]; firstLine?: number };

const MEMORY_BYTES = 2 ** 25;
const NO_BYTES = new Uint8Array();

function withoutValues(batch: ParsedBatch): ParsedBatch {
  const columns = batch.columns.map((column) => ({
    ...column,
    values: { dtype: column.values.dtype, length: column.values.length, data: NO_BYTES },
  }));
  return { ...batch, columns };
}

function serializeStructure(batch: ParsedBatch): Buffer {
  const columns = withoutValues(batch).columns.map((column) => ({
    ...column,
    levels: column.levels.map((level) => evennessOf(level) ?? level),
  }));
  return serialize({ ...batch, columns });
}

function deserializeStructure(bytes: Uint8Array): ParsedBatch {
  const batch = deserialize(bytes) as ParsedBatch;
  for (const column of batch.columns)
    column.levels = column.levels.map((level: Level | Evenness) =>
      'lists' in level ? evenLevel(level) : level,
    );
  return batch;
}

/** Where the rows are on consecutive lines, as a table's mostly are, only the first need be kept. */
function firstOfConsecutive(lines: Float64Array | undefined): number | undefined {
  if (!lines) return undefined;
  for (let row = 1; row < lines.length; row++)
    if (lines[row] !== lines[row - 1]! + 1) return undefined;
  return lines[0];
}

/** Most passes over the rows never look at their lines, so those are made only when they are asked for. */
function withLinesFrom(origin: Origin, firstLine: number, rows: number): Origin {
  let lines: Float64Array | undefined;
  return {
    ...origin,
    get lines() {
      return (lines ??= numbersFrom(firstLine, rows));
    },
  };
}

function sizeOf({ rows, columns }: ParsedBatch): number {
  const arrays = columns.flatMap(({ values, valid, levels }) => [
    values.data,
    values.offsets,
    valid,
    ...levels.map((level) => (evennessOf(level) ? undefined : level.offsets)),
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
    const firstLine = firstOfConsecutive(batch.origin.lines);
    const origin = firstLine === undefined ? batch.origin : { ...batch.origin, lines: undefined };
    this.#entries.push({
      firstLine,
      structure: this.#file.append(serializeStructure({ ...batch, origin })),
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
    const batch = deserializeStructure(this.#file.read(entry.structure));
    if (entry.firstLine !== undefined)
      batch.origin = withLinesFrom(batch.origin, entry.firstLine, batch.rows);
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
