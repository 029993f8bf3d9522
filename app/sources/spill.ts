import { randomUUID } from 'node:crypto';
import { closeSync, openSync, readSync, unlinkSync, writeSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { deserialize, serialize } from 'node:v8';
import type { Origin } from '../columns/origin.js';
import { bytesOf } from '../columns/values.js';
import { codeOf, DataError } from '../errors.js';
import type { ParsedColumn } from '../native.js';

export interface ParsedBatch {
  rows: number;
  split: string;
  origin: Origin;
  columns: ParsedColumn[];
}

type Extent = [position: number, sizeBytes: number];

/** A batch in memory, or its outline and the arrays of its values on disk. */
type Entry =
  { batch: ParsedBatch } | { outline: Extent; values: { data: Extent; offsets?: Extent }[] };

const MEMORY_BYTES = 2 ** 26;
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
 * stay in memory and the rest go to a temporary file, which has no name: the system removes it
 * when the process ends, however it ends.
 */
export class Spill {
  readonly #entries: Entry[] = [];
  readonly #keepValues: boolean;
  #roomBytes: number;
  #file?: number;
  #sizeBytes = 0;

  constructor(keepValues: boolean, memoryBytes = MEMORY_BYTES) {
    this.#keepValues = keepValues;
    this.#roomBytes = memoryBytes;
  }

  add(whole: ParsedBatch): void {
    const batch = this.#keepValues ? whole : withoutValues(whole);
    this.#roomBytes -= sizeOf(batch);
    if (this.#roomBytes >= 0) {
      this.#entries.push({ batch });
      return;
    }
    this.#entries.push({
      outline: this.#write(serialize(withoutValues(batch))),
      values: batch.columns.map(({ values: { data, offsets } }) => ({
        data: this.#write(data),
        offsets: offsets && this.#write(bytesOf(offsets)),
      })),
    });
  }

  get batchCount(): number {
    return this.#entries.length;
  }

  /** Without `withValues`, the columns' values have a length but may have no data. */
  read(index: number, withValues: boolean): ParsedBatch {
    const entry = this.#entries[index]!;
    if ('batch' in entry) return entry.batch;
    const batch = deserialize(this.#read(entry.outline)) as ParsedBatch;
    for (const [column, { values }] of withValues ? batch.columns.entries() : []) {
      const { data, offsets } = entry.values[column]!;
      values.data = this.#read(data);
      values.offsets = offsets && new Int32Array(this.#read(offsets).buffer);
    }
    return batch;
  }

  close(): void {
    if (this.#file !== undefined) closeSync(this.#file);
    this.#file = undefined;
    this.#entries.length = 0;
  }

  #write(bytes: Uint8Array): Extent {
    const position = this.#sizeBytes;
    try {
      if (this.#file === undefined) {
        const name = path.join(tmpdir(), `hemline-${randomUUID()}`);
        this.#file = openSync(name, 'wx+', 0o600);
        unlinkSync(name);
      }
      for (let done = 0; done < bytes.length;) {
        done += writeSync(this.#file, bytes, done, bytes.length - done, position + done);
      }
    } catch (error) {
      throw new DataError(
        `The rows could not be kept in ${tmpdir()} (${codeOf(error)}). Free space there, or set TMPDIR to another folder.`,
      );
    }
    this.#sizeBytes += bytes.length;
    return [position, bytes.length];
  }

  #read([position, sizeBytes]: Extent): Buffer {
    const buffer = Buffer.allocUnsafeSlow(sizeBytes);
    if (sizeBytes > 0 && readSync(this.#file!, buffer, 0, sizeBytes, position) !== sizeBytes) {
      throw new Error('The spill file is shorter than what was written to it');
    }
    return buffer;
  }
}
