// Numbers the distinct values of some columns, exactly and however many there are. Where they are
// too many for a table in memory, the rows are sorted by their values to find the equal ones, and
// then back into their own order.
import { DataError } from '../base/errors.js';
import { counted } from '../base/wording.js';
import type { Column } from '../columns/batch.js';
import { RankedSet } from '../columns/bit-set.js';
import { countRows, type ColumnInfo, type RowSource } from '../columns/dataset.js';
import { bytesOf } from '../columns/values.js';
import { countUp } from '../columns/vectors.js';
import type { Job } from '../system/job.js';
import { TempFile } from '../system/temp-file.js';
import { countOf, zipPieces, type Pieces } from '../values/pieces.js';
import { keyParts, keysOf } from '../values/row-keys.js';
import { KeySorter } from './key-sorter.js';
import { KeyTable } from './key-table.js';

/** Row numbers and codes are big-endian, so that they sort as bytes. */
const NUMBER_BYTES = 4;
const MOST_ROWS = 2 ** 31 - 1;
const TABLE_BYTES = 2 ** 26;

export interface DistinctValues {
  count: number;
  /** The codes of some consecutive rows. Codes count from 0, in order of first appearance. */
  codesOf(firstRow: number, rows: number): Int32Array;
  close(): void;
}

function fixedPieces(count: number, sizeBytes: number): Pieces {
  return {
    bytes: Buffer.allocUnsafeSlow(count * sizeBytes),
    offsets: countUp(count + 1, sizeBytes),
  };
}

/** Each batch's key columns, with a pause and a report of progress after each. */
async function* keyColumns(
  dataset: RowSource,
  indices: readonly number[],
  job: Job,
): AsyncGenerator<{ rows: number; columns: Column[] }> {
  let done = 0;
  for (const { rows, columns, free } of dataset.batches()) {
    yield { rows, columns: indices.map((at) => columns[at]!) };
    free?.();
    done += rows;
    job.progress({ phase: 'transform', done, total: countRows(dataset), unit: 'records' });
    await job.pause();
  }
}

type KeyColumns = ReturnType<typeof keyColumns>;

/** Writes the codes to `file`, and returns how many there are. Undefined if they outgrow the table. */
async function numberInMemory(
  batches: KeyColumns,
  infos: readonly ColumnInfo[],
  file: TempFile,
  tableBytes: number,
): Promise<number | undefined> {
  const table = new KeyTable();
  try {
    for await (const { rows, columns } of batches) {
      const { keys, valid } = keysOf(columns, infos, rows);
      file.append(bytesOf(table.numbersOf(keys, valid)));
      if (table.sizeBytes > tableBytes) return undefined;
    }
    return table.count;
  } finally {
    table.close();
  }
}

/** Adds to `byRow` each row's number, with that of the first row of the same values. */
async function findFirstRows(byValue: KeySorter, byRow: KeySorter, job: Job): Promise<void> {
  let first: { bytes: Buffer; start: number; end: number } | undefined;
  for (const sorted of byValue.sorted()) {
    const { bytes, offsets } = sorted;
    const pairs = fixedPieces(countOf(sorted), 2 * NUMBER_BYTES);
    for (let at = 0; at < countOf(sorted); at++) {
      const [start, end] = [offsets[at]!, offsets[at + 1]! - NUMBER_BYTES];
      if (first?.bytes.compare(bytes, start, end, first.start, first.end) !== 0)
        first = { bytes, start, end };
      pairs.bytes.writeInt32BE(bytes.readInt32BE(end), at * 2 * NUMBER_BYTES);
      pairs.bytes.writeInt32BE(first.bytes.readInt32BE(first.end), (at * 2 + 1) * NUMBER_BYTES);
    }
    byRow.add(pairs);
    await job.pause();
  }
}

async function numberBySorting(
  batches: KeyColumns,
  infos: readonly ColumnInfo[],
  file: TempFile,
  job: Job,
): Promise<number> {
  const [byValue, byRow] = [new KeySorter(), new KeySorter()];
  try {
    let done = 0;
    for await (const { rows, columns } of batches) {
      const numbers = fixedPieces(rows, NUMBER_BYTES);
      for (let row = 0; row < rows; row++) numbers.bytes.writeInt32BE(done++, row * NUMBER_BYTES);
      const parts = columns.flatMap((column, at) => keyParts(column, infos[at]!, rows));
      byValue.add(zipPieces([...parts, numbers]));
    }
    await findFirstRows(byValue, byRow, job);
    byValue.close();
    // A value's code is the number of other values' first rows that come before its own.
    const firstRows = new RankedSet(done);
    let row = 0;
    for (const { bytes, offsets } of byRow.sorted()) {
      const codes = offsets.subarray(1).map((end) => {
        const first = bytes.readInt32BE(end - NUMBER_BYTES);
        if (first === row++) firstRows.add(first);
        return firstRows.rankOf(first);
      });
      file.append(bytesOf(codes));
      await job.pause();
    }
    return firstRows.count;
  } finally {
    byValue.close();
    byRow.close();
  }
}

/** The caller closes the result. */
export async function distinctValues(
  dataset: RowSource,
  names: readonly string[],
  job: Job,
  tableBytes = TABLE_BYTES,
): Promise<DistinctValues> {
  if (countRows(dataset) > MOST_ROWS)
    throw new DataError(
      `At most ${counted(MOST_ROWS, 'row')} can be compared with each other. Divide the sources between several jobs.`,
    );
  const wanted = new Set(names);
  const indices = [...dataset.columns.keys()].filter((at) => wanted.has(dataset.columns[at]!.name));
  const infos = indices.map((at) => dataset.columns[at]!);
  let file = new TempFile();
  try {
    let count = await numberInMemory(keyColumns(dataset, indices, job), infos, file, tableBytes);
    if (count === undefined) {
      file.close();
      file = new TempFile();
      count = await numberBySorting(keyColumns(dataset, indices, job), infos, file, job);
    }
    return {
      count,
      codesOf: (firstRow, rows) => new Int32Array(file.read([firstRow * 4, rows * 4]).buffer),
      close: () => file.close(),
    };
  } catch (error) {
    file.close();
    throw error;
  }
}
