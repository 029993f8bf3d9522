// Brings together the rows that have the same code, however many rows there are. They are dealt out
// on disk into ranges of codes, and a range that is still too large is dealt out again.
import type { Column } from '../columns/batch.js';
import { sizeBytes as sizeOfDtype } from '../columns/dtype.js';
import { valuesOf } from '../columns/values.js';
import { sortedStarts } from '../columns/vectors.js';
import type { Job } from '../system/job.js';
import { native } from '../system/native.js';
import { numbersOf } from '../values/cast.js';
import { concatColumns } from '../values/concat-rows.js';
import { freeValues } from '../values/free.js';
import { addRowBytes, pickMany, pickRows } from '../values/pick-rows.js';
import { Spill } from './spill.js';

export interface CodedRows {
  codes: Int32Array;
  columns: Column[];
  /** Frees the rows once they have been used. Present only if nothing else refers to them. */
  free?: () => void;
}

/** All the rows whose codes are from `low` to before `high`, in the order in which they came. */
export interface CodeRange extends CodedRows {
  low: number;
  high: number;
}

export interface RangeOptions {
  job: Job;
  /** Called with the size of a code's rows, where they are many. It throws if that is too much. */
  checkSize?: (code: number, sizeBytes: number) => void;
  /** The size that ranges aim at. Up to eight times as much is held in memory. */
  rangeBytes?: number;
}

const RANGE_BYTES = 2 ** 22;
const MOST_RANGES = 128;
/** Sizes are counted for this many equal parts of the codes, so that memory does not grow with them. */
const BINS = 2 ** 16;

/** Coded rows in memory and on disk. */
export class CodedSpill {
  readonly #spill = new Spill(true);

  get count(): number {
    return this.#spill.batchCount;
  }

  /** It takes the rows over. */
  add(rows: CodedRows): void {
    const columns = withCodes(rows);
    const batch = { rows: rows.codes.length, split: '', origin: { file: '' }, columns };
    if (!this.#spill.add(batch)) freeValues(columns);
  }

  read(index: number): CodedRows {
    const { columns, free } = this.#spill.read(index, true);
    return { ...withoutCodes(columns as Column[]), free };
  }

  close(): void {
    this.#spill.close();
  }
}

function withCodes({ codes, columns }: CodedRows): Column[] {
  return [{ name: '', dtype: 'int32', levels: [], values: valuesOf('int32', codes) }, ...columns];
}

function withoutCodes([codes, ...columns]: readonly Column[]): CodedRows {
  return { codes: numbersOf(codes!.values, 'int32'), columns };
}

function concat(parts: readonly CodedRows[]): CodedRows {
  if (parts.length === 1) return parts[0]!;
  const joined = concatColumns(parts.map((part) => ({ columns: withCodes(part) })));
  for (const { free } of parts) free?.();
  return { ...withoutCodes(joined), free: () => freeValues(joined) };
}

function binsOf(codes: Int32Array, low: number, shift: number): Int32Array {
  if (low === 0 && shift === 0) return codes;
  const bins = new Int32Array(codes.length);
  for (let row = 0; row < codes.length; row++) bins[row] = (codes[row]! - low) >> shift;
  return bins;
}

/** Adds each row's size to its bin's total, and returns the size of them all. */
function addSizes(totals: Float64Array, bins: Int32Array, columns: readonly Column[]): number {
  const varying = columns.filter(({ levels, values }) => levels.length > 0 || values.offsets);
  const fixedBytes = columns.reduce(
    (sum, column) => sum + (varying.includes(column) ? 0 : sizeOfDtype(column.values.dtype)),
    0,
  );
  for (let row = 0; row < bins.length; row++) totals[bins[row]!]! += fixedBytes;
  let total = fixedBytes * bins.length;
  const sizes = new Float64Array(varying.length > 0 ? bins.length : 0);
  for (const column of varying) addRowBytes(sizes, column);
  for (let row = 0; row < sizes.length; row++) {
    totals[bins[row]!]! += sizes[row]!;
    total += sizes[row]!;
  }
  return total;
}

interface Range {
  low: number;
  high: number;
  sizeBytes: number;
  /** Its rows, as indices into the spill. */
  parts: number[];
}

/** Neighbouring bins make a range while they hold at most `goalBytes`. */
function chooseRanges(
  binBytes: Float64Array,
  codeOf: (bin: number) => number,
  goalBytes: number,
): { ranges: Range[]; rangeOfBin: Int32Array } {
  const ranges: Range[] = [];
  const rangeOfBin = new Int32Array(binBytes.length);
  for (const [bin, sizeBytes] of binBytes.entries()) {
    if (sizeBytes === 0) continue;
    if ((ranges.at(-1)?.sizeBytes ?? Infinity) + sizeBytes > goalBytes)
      ranges.push({ low: codeOf(bin), high: 0, sizeBytes: 0, parts: [] });
    const range = ranges.at(-1)!;
    range.sizeBytes += sizeBytes;
    range.high = codeOf(bin + 1);
    rangeOfBin[bin] = ranges.length - 1;
  }
  return { ranges, rangeOfBin };
}

/**
 * Gives the rows with codes from `low` to before `high`, a range at a time and in rising order.
 * `batches` is called twice, and each row must have a column that takes some bytes.
 */
export async function* codeRanges(
  batches: () => Iterable<CodedRows>,
  low: number,
  high: number,
  options: RangeOptions,
): AsyncGenerator<CodeRange> {
  const { job, checkSize, rangeBytes = RANGE_BYTES } = options;
  const shift = Math.max(0, Math.ceil(Math.log2((high - low) / BINS)));
  const binBytes = new Float64Array(((high - low - 1) >> shift) + 1);
  const batchBytes: number[] = [];
  for (const batch of batches()) {
    batchBytes.push(addSizes(binBytes, binsOf(batch.codes, low, shift), batch.columns));
    batch.free?.();
    await job.pause();
  }
  const { ranges, rangeOfBin } = chooseRanges(
    binBytes,
    (bin) => Math.min(high, low + bin * 2 ** shift),
    Math.max(rangeBytes, batchBytes.reduce((sum, own) => sum + own, 0) / MOST_RANGES),
  );
  for (const range of ranges)
    if (range.high - range.low === 1) checkSize?.(range.low, range.sizeBytes);

  const spill = new CodedSpill();
  const deal = (held: CodedRows[]): void => {
    const { codes, columns, free } = concat(held);
    const rangeOfRow = pickMany(rangeOfBin, binsOf(codes, low, shift));
    const order = native().orderByWords([rangeOfRow]);
    const starts = sortedStarts(rangeOfRow, order, 0, ranges.length);
    for (const [index, { parts }] of ranges.entries()) {
      const rows = order.subarray(starts[index], starts[index + 1]);
      if (rows.length === 0) continue;
      parts.push(spill.count);
      spill.add({
        codes: pickMany(codes, rows),
        columns: columns.map((own) => pickRows(own, rows)),
      });
    }
    free?.();
  };
  try {
    // Several batches are dealt at once, so that the parts on disk are not tiny.
    let [held, heldBytes, index]: [CodedRows[], number, number] = [[], 0, 0];
    for (const batch of batches()) {
      held.push(batch);
      heldBytes += batchBytes[index++]!;
      if (heldBytes < 2 * rangeBytes && index < batchBytes.length) continue;
      deal(held);
      [held, heldBytes] = [[], 0];
      await job.pause();
    }
    for (const range of ranges) {
      const parts = function* (): Generator<CodedRows> {
        for (const part of range.parts) yield spill.read(part);
      };
      if (range.sizeBytes > 8 * rangeBytes && range.high - range.low > 1)
        yield* codeRanges(parts, range.low, range.high, options);
      else yield { ...concat([...parts()]), low: range.low, high: range.high };
    }
  } finally {
    spill.close();
  }
}
