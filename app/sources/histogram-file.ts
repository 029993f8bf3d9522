import { readFile } from 'node:fs/promises';
import { TRAINING_SPLIT } from '../base/conventions.js';
import { DataError } from '../base/errors.js';
import { quoted } from '../base/wording.js';
import type { Batch, Structure } from '../columns/batch.js';
import type { DatasetStructure } from '../columns/dataset.js';
import { HISTOGRAM_COLUMN, MAX_WIDTH } from '../config/values.js';

interface Bin {
  length: number;
  count: number;
  line: number;
}

/** NaN for anything but a whole number. 2.000 is refused too, since it may mean two thousand. */
function toWhole(cell = ''): number {
  const number = /^\d+(\.0|(\.\d+)?e\+?\d+)?$/.test(cell) ? Number(cell) : NaN;
  return Number.isSafeInteger(number) ? number : NaN;
}

function batchOf(file: string, bins: readonly Bin[]): Batch<Structure> {
  const offsets = new Int32Array(bins.length + 1);
  bins.forEach(({ length }, row) => (offsets[row + 1] = offsets[row]! + length));
  return {
    rows: bins.length,
    split: TRAINING_SPLIT,
    origin: { file, lines: Float64Array.from(bins, ({ line }) => line) },
    columns: [{ levels: [{ offsets }] }],
    weights: Float64Array.from(bins, ({ count }) => count),
  };
}

/** Reads lines of `length,count` as one list column, with a weighted row a line. */
export async function readHistogram(file: string): Promise<DatasetStructure> {
  const lines = new TextDecoder().decode(await readFile(file)).split(/\r\n?|\n/);
  const table = lines.map((text) =>
    text
      .replaceAll('"', '')
      .split(/[,;\t]/)
      .map((cell) => cell.trim().toLowerCase()),
  );
  const header = table.findIndex((cells) => cells.includes('length') && cells.includes('count'));
  const names = table[header] ?? ['length', 'count'];
  const groups: Bin[][] = [];
  let valuesLeft = 0;
  for (const [index, cells] of table.entries()) {
    if (index <= header || cells.join('') === '') continue;
    const [length, count] = ['length', 'count'].map((name) => toWhole(cells[names.indexOf(name)]));
    if (cells.length !== names.length || !(length! <= MAX_WIDTH) || Number.isNaN(count)) {
      throw new DataError(
        `${file} line ${index + 1}: ${quoted(lines[index]!.slice(0, 60))} is not a length (up to ${MAX_WIDTH}) ` +
          'and a count. Write two whole numbers a line, under the header length,count.',
      );
    }
    if (count === 0) continue;
    // A batch's offsets are int32.
    if (length! >= valuesLeft) {
      groups.push([]);
      valuesLeft = 2 ** 31;
    }
    valuesLeft -= length!;
    groups.at(-1)!.push({ length: length!, count: count!, line: index + 1 });
  }
  if (groups.length === 0)
    throw new DataError(`${file} counts no rows. Write lines of length,count.`);
  const batches = groups.map((bins) => batchOf(file, bins));
  const counts = { nans: 0, infinities: 0, rounded: 0 };
  return {
    columns: [{ name: HISTOGRAM_COLUMN, dtype: 'int64', rank: 1, untyped: false, ...counts }],
    splitRows: new Map([
      [TRAINING_SPLIT, groups.flat().reduce((sum, { count }) => sum + count, 0)],
    ]),
    skipped: 0,
    structures: () => batches,
  };
}
