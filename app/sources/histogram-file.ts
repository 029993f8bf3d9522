import { readFile } from 'node:fs/promises';
import type { Batch, Outline } from '../columns/batch.js';
import { MAX_WIDTH } from '../config/schema.js';
import { DataError } from '../errors.js';
import { quoted } from '../wording.js';

interface Bin {
  length: number;
  count: number;
  line: number;
}

function batchOf(file: string, bins: readonly Bin[]): Batch<Outline> {
  const offsets = new Int32Array(bins.length + 1);
  bins.forEach(({ length }, row) => (offsets[row + 1] = offsets[row]! + length));
  return {
    rows: bins.length,
    split: 'train',
    origin: { file, lines: Float64Array.from(bins, ({ line }) => line) },
    columns: [{ levels: [{ offsets }] }],
    weights: Float64Array.from(bins, ({ count }) => count),
  };
}

/** Reads lines of `length,count` as batches of one list column, with a weighted row a line. */
export async function readHistogram(file: string): Promise<Batch<Outline>[]> {
  const lines = new TextDecoder().decode(await readFile(file)).split(/\r\n?|\n/);
  const groups: Bin[][] = [];
  let room = 0;
  for (const [index, text] of lines.entries()) {
    const cells = text
      .replaceAll('"', '')
      .trim()
      .split(/\s*[,;\t]\s*/);
    if (
      cells.join('') === '' ||
      (groups.length === 0 && cells.join().toLowerCase() === 'length,count')
    )
      continue;
    const [length, count] = cells.map((cell) => (/^\d+(\.0*)?$/.test(cell) ? Number(cell) : NaN));
    if (cells.length !== 2 || !(length! <= MAX_WIDTH) || !Number.isSafeInteger(count)) {
      throw new DataError(
        `${file} line ${index + 1}: ${quoted(text.slice(0, 60))} is not a length (up to ${MAX_WIDTH}) ` +
          'and a count. Write two whole numbers a line, under the header length,count.',
      );
    }
    if (count === 0) continue;
    // A batch's offsets are int32.
    if (length! >= room) {
      groups.push([]);
      room = 2 ** 31;
    }
    room -= length!;
    groups.at(-1)!.push({ length: length!, count: count!, line: index + 1 });
  }
  if (groups.length === 0)
    throw new DataError(`${file} counts no rows. Write lines of length,count.`);
  return groups.map((bins) => batchOf(file, bins));
}
