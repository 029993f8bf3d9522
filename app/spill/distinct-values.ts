// Numbers the distinct values of some columns, exactly and however many there are. The rows are
// sorted by their values to find the equal ones, and then back into their own order.
import { DataError } from '../base/errors.js';
import { counted } from '../base/wording.js';
import { countRows, type Dataset } from '../columns/dataset.js';
import { bytesOf } from '../columns/values.js';
import { countUp } from '../columns/vectors.js';
import type { Job } from '../system/job.js';
import { TempFile } from '../system/temp-file.js';
import { countOf, zipPieces, type Pieces } from '../values/pieces.js';
import { keyParts } from '../values/row-keys.js';
import { KeySorter } from './key-sorter.js';

/** Row numbers and codes are big-endian, so that they sort as bytes. */
const NUMBER_BYTES = 4;
const MOST_ROWS = 2 ** 31 - 1;

export interface DistinctValues {
  count: number;
  /** The codes of some consecutive rows. Equal rows have the same code, from 0 to `count` - 1. */
  codesOf(firstRow: number, rows: number): Int32Array;
  close(): void;
}

function fixedPieces(count: number, sizeBytes: number): Pieces {
  return {
    bytes: Buffer.allocUnsafeSlow(count * sizeBytes),
    offsets: countUp(count + 1, sizeBytes),
  };
}

async function addKeys(
  byValue: KeySorter,
  dataset: Dataset,
  names: readonly string[],
  job: Job,
): Promise<void> {
  const wanted = new Set(names);
  const indices = [...dataset.columns.keys()].filter((at) => wanted.has(dataset.columns[at]!.name));
  let done = 0;
  for (const { rows, columns } of dataset.batches()) {
    const numbers = fixedPieces(rows, NUMBER_BYTES);
    for (let row = 0; row < rows; row++) numbers.bytes.writeInt32BE(done++, row * NUMBER_BYTES);
    const parts = indices.flatMap((at) => keyParts(columns[at]!, dataset.columns[at]!, rows));
    byValue.add(zipPieces([...parts, numbers]));
    job.progress({ phase: 'transform', done, total: countRows(dataset), unit: 'records' });
    await job.pause();
  }
}

/** Adds each row's number with its code to `byRow`, and returns how many codes there are. */
async function assignCodes(byValue: KeySorter, byRow: KeySorter, job: Job): Promise<number> {
  let code = -1;
  let last: { bytes: Buffer; start: number; end: number } | undefined;
  for (const sorted of byValue.sorted()) {
    const { bytes, offsets } = sorted;
    const pairs = fixedPieces(countOf(sorted), 2 * NUMBER_BYTES);
    for (let at = 0; at < countOf(sorted); at++) {
      const [start, end] = [offsets[at]!, offsets[at + 1]! - NUMBER_BYTES];
      if (last?.bytes.compare(bytes, start, end, last.start, last.end) !== 0) {
        code++;
        last = { bytes, start, end };
      }
      pairs.bytes.writeInt32BE(bytes.readInt32BE(end), at * 2 * NUMBER_BYTES);
      pairs.bytes.writeInt32BE(code, (at * 2 + 1) * NUMBER_BYTES);
    }
    byRow.add(pairs);
    await job.pause();
  }
  return code + 1;
}

/** The caller closes the result. */
export async function distinctValues(
  dataset: Dataset,
  names: readonly string[],
  job: Job,
): Promise<DistinctValues> {
  if (countRows(dataset) > MOST_ROWS)
    throw new DataError(
      `At most ${counted(MOST_ROWS, 'row')} can be compared with each other. Divide the sources between several jobs.`,
    );
  const [byValue, byRow, file] = [new KeySorter(), new KeySorter(), new TempFile()];
  try {
    await addKeys(byValue, dataset, names, job);
    const count = await assignCodes(byValue, byRow, job);
    byValue.close();
    for (const pairs of byRow.sorted()) {
      const codes = pairs.offsets
        .subarray(1)
        .map((end) => pairs.bytes.readInt32BE(end - NUMBER_BYTES));
      file.append(bytesOf(codes));
      await job.pause();
    }
    return {
      count,
      codesOf: (firstRow, rows) => new Int32Array(file.read([firstRow * 4, rows * 4]).buffer),
      close: () => file.close(),
    };
  } catch (error) {
    file.close();
    throw error;
  } finally {
    byValue.close();
    byRow.close();
  }
}
