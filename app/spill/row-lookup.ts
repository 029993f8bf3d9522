// Gives rows of a table by their numbers, in an order that is known beforehand. A table that does not
// fit in memory is taken a block at a time, and the rows that are wanted are sorted on disk.
import type { Column } from '../columns/batch.js';
import type { Dataset } from '../columns/dataset.js';
import { countUp, orderByGroup, pick } from '../columns/vectors.js';
import type { Job } from '../system/job.js';
import { concatColumns } from '../values/concat-rows.js';
import { addRowBytes, pickRows } from '../values/pick-rows.js';
import { codeRanges, CodedSpill, type CodedRows, type CodeRange } from './code-ranges.js';

const BLOCK_BYTES = 2 ** 25;
const REQUESTS_AT_ONCE = 2 ** 18;

export interface Requests {
  count: number;
  /** The table's row for each of some consecutive requests. */
  rowsOf(first: number, count: number): Int32Array;
}

export interface RowLookup {
  /** The rows for some consecutive requests. Each call must start where the last one ended. */
  take(first: number, count: number): Promise<Column[]> | Column[];
  close(): void;
}

interface Block {
  firstRow: number;
  columns: Column[];
  rowBytes: Float64Array;
  isWholeTable: boolean;
}

function* blocksOf(table: Pick<Dataset, 'batches'>, blockBytes: number): Generator<Block> {
  let held: { columns: Column[] }[] = [];
  let [firstRow, rows, heldBytes] = [0, 0, 0];
  const block = (isLast: boolean): Block => {
    const rowBytes = new Float64Array(rows);
    const columns = concatColumns(held);
    for (const column of columns) addRowBytes(rowBytes, column);
    return { firstRow, columns, rowBytes, isWholeTable: isLast && firstRow === 0 };
  };
  for (const batch of table.batches()) {
    if (heldBytes >= blockBytes) {
      yield block(false);
      [held, firstRow, rows, heldBytes] = [[], firstRow + rows, 0, 0];
    }
    const rowBytes = new Float64Array(batch.rows);
    for (const column of batch.columns) addRowBytes(rowBytes, column);
    held.push(batch);
    rows += batch.rows;
    heldBytes += rowBytes.reduce((sum, own) => sum + own, 0);
  }
  yield block(true);
}

/** The rows of a block that are wanted, each with its request's number as its code. */
function* answers(
  { firstRow, columns, rowBytes }: Block,
  requests: Requests,
  mostBytes: number,
): Generator<CodedRows> {
  for (let first = 0; first < requests.count; first += REQUESTS_AT_ONCE) {
    const rows = requests
      .rowsOf(first, Math.min(REQUESTS_AT_ONCE, requests.count - first))
      .map((row) => row - firstRow);
    const hits = countUp(rows.length).filter((at) => rows[at]! >= 0 && rows[at]! < rowBytes.length);
    for (let start = 0, end = 0; start < hits.length; start = end) {
      for (let bytes = 0; end < hits.length && bytes < mostBytes; end++)
        bytes += rowBytes[rows[hits[end]!]!]!;
      const own = hits.subarray(start, end);
      const picked = pick(rows, own);
      yield {
        codes: own.map((at) => first + at),
        columns: columns.map((column) => pickRows(column, picked)),
      };
    }
  }
}

function takeFromRanges(ranges: AsyncIterator<CodeRange>): RowLookup['take'] {
  let range = { columns: [] as Column[], low: 0, high: 0, order: new Int32Array() as Int32Array };
  return async (first, count) => {
    const parts: { columns: Column[] }[] = [];
    for (let next = first; next < first + count; next = range.high) {
      if (next >= range.high) {
        const { codes, ...own } = (await ranges.next()).value as CodeRange;
        const places = codes.map((code) => code - own.low);
        range = { ...own, order: orderByGroup(places, own.high - own.low) };
      }
      const rows = range.order.subarray(next - range.low, first + count - range.low);
      parts.push({ columns: range.columns.map((column) => pickRows(column, rows)) });
    }
    return concatColumns(parts);
  };
}

/** The caller closes the result. */
export async function lookUpRows(
  table: Pick<Dataset, 'batches'>,
  requests: Requests,
  job: Job,
  blockBytes = BLOCK_BYTES,
): Promise<RowLookup> {
  const spill = new CodedSpill();
  const close = (): void => spill.close();
  try {
    for (const block of blocksOf(table, blockBytes)) {
      if (block.isWholeTable) {
        const take = (first: number, count: number): Column[] => {
          const rows = requests.rowsOf(first, count);
          return block.columns.map((column) => pickRows(column, rows));
        };
        return { take, close };
      }
      for (const rows of answers(block, requests, blockBytes / 8)) {
        spill.add(rows);
        await job.pause();
      }
    }
  } catch (error) {
    close();
    throw error;
  }
  function* answered(): Generator<CodedRows> {
    for (let index = 0; index < spill.count; index++) yield spill.read(index);
  }
  const ranges = codeRanges(answered, 0, requests.count, { job, rangeBytes: blockBytes / 8 });
  return {
    take: takeFromRanges(ranges),
    close() {
      void ranges.return(undefined);
      close();
    },
  };
}
