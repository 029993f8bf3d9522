// A row group is decoded on one thread, so several ranges of a file's rows are read side by side.
import type { ColumnMetaData, RowGroup } from 'hyparquet';
import { inOrder } from '../../system/in-order.js';
import type { ParsedColumn } from '../../system/native.js';

export type RowRange = [start: number, end: number];

export interface Fetched {
  rows: number;
  columns: ParsedColumn[];
  sizeBytes: number;
}

/** Its cause says what is wrong with the file. */
export class QueryFailure extends Error {}

/** About what DuckDB sets aside for each column of a chunk or a query. */
export const COLUMN_BYTES = 2 ** 18;
const LEAST_RANGE_BYTES = 2 ** 22;
/**
 * Each query parses the whole footer. One entry in it (a column of a row group) costs about as much
 * as decoding this many bytes of data.
 */
const FOOTER_ENTRY_BYTES = 2 ** 12;
/** A range larger than this is not worth reading ahead. */
const MOST_RANGE_BYTES = 2 ** 25;
const MOST_QUERIES = 4;

/** About how large the columns are once they are decoded. */
export function bytesIn(columns: readonly (ColumnMetaData | undefined)[]): number {
  return columns.reduce(
    (sum, column) =>
      sum + Math.max(Number(column?.total_uncompressed_size), 4 * Number(column?.num_values)),
    0,
  );
}

export function isWorthReadingAhead(columns: readonly ColumnMetaData[]): boolean {
  return bytesIn(columns) <= MOST_RANGE_BYTES;
}

/** Runs of whole row groups, or nothing where the file is better read by one query. */
export function rowRanges(groups: readonly RowGroup[]): RowRange[] | undefined {
  const columns = groups[0]?.columns.length ?? 0;
  const least = Math.max(LEAST_RANGE_BYTES, groups.length * columns * FOOTER_ENTRY_BYTES);
  const ranges: RowRange[] = [];
  let sizeBytes = Infinity;
  for (const group of groups) {
    const end = ranges.at(-1)?.[1] ?? 0;
    if (sizeBytes >= least) {
      ranges.push([end, end]);
      sizeBytes = 0;
    }
    ranges.at(-1)![1] += Number(group.num_rows);
    sizeBytes += bytesIn(group.columns.map((column) => column.meta_data));
    if (!(sizeBytes + columns * COLUMN_BYTES <= MOST_RANGE_BYTES)) return undefined;
  }
  return ranges.length > 1 ? ranges : undefined;
}

/** The items of each stream in turn, while the next few streams are read ahead. */
export async function* sideBySide<Item extends { sizeBytes: number }>(
  streams: readonly AsyncGenerator<Item>[],
  threads: number,
): AsyncGenerator<Item> {
  // Read-ahead is capped by the decoded size, because the footer's sizes may be far too low, as for
  // a dictionary of long strings.
  const readAhead = async (rest: AsyncGenerator<Item>): Promise<[Item[], AsyncGenerator<Item>]> => {
    const items: Item[] = [];
    for (let bytesLeft = MOST_RANGE_BYTES; bytesLeft > 0; bytesLeft -= items.at(-1)!.sizeBytes) {
      const next = await rest.next();
      if (next.done) break;
      items.push(next.value);
    }
    return [items, rest];
  };
  try {
    for await (const [items, rest] of inOrder(
      streams,
      Math.min(threads, MOST_QUERIES),
      readAhead,
    )) {
      yield* items;
      yield* rest;
    }
  } finally {
    for (const stream of streams) await stream.return(undefined);
  }
}
