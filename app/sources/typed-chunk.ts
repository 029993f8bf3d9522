import { isSelected } from '../columns/names.js';
import type { Origin } from '../columns/origin.js';
import { takeRows } from '../columns/rows.js';
import { rangesWithout } from '../columns/take.js';
import type { Parsed, ParsedColumn, ReadOptions, RowFault } from '../system/native.js';
import type { Chunk } from './source.js';

/** Applies the column selection and skipped rows of `options` to already decoded columns. */
export function selectParsed(
  columns: readonly ParsedColumn[],
  rows: number,
  options: ReadOptions,
): Parsed {
  const { wanted, skippedRows } = options;
  const kept = skippedRows?.length ? rangesWithout(rows, skippedRows) : undefined;
  return {
    columns: columns
      .filter(({ name }) => isSelected(name, wanted))
      .map((column) => (kept ? takeRows(column, kept) : column)),
    faults: [],
    unwanted: columns.map(({ name }) => name).filter((name) => !isSelected(name, wanted)),
  };
}

/** A chunk of a source whose values have their types already. */
export function typedChunk(
  columns: readonly ParsedColumn[],
  rows: number,
  origin: Origin,
  readBytes: number,
  unwanted: readonly string[] = [],
): Chunk {
  return {
    rows,
    origin,
    readBytes,
    hasAllColumns: true,
    parse(options) {
      const parsed = selectParsed(columns, rows, options);
      return Promise.resolve({ ...parsed, unwanted: [...parsed.unwanted, ...unwanted] });
    },
  };
}

/** The same for lines or files of text, of which some are bad. The columns hold the bad rows too. */
export function chunkWithFaults(
  columns: readonly ParsedColumn[],
  faults: RowFault[],
  origin: Origin,
  readBytes: number,
): Chunk {
  const rows = (origin.lines ?? origin.files)!.length;
  return {
    ...typedChunk(columns, rows, origin, readBytes),
    parse(options) {
      const skipped = [...(options.skippedRows ?? []), ...faults.map(({ row }) => row)];
      const skippedRows = Int32Array.from(skipped);
      return Promise.resolve({
        ...selectParsed(columns, rows, { ...options, skippedRows }),
        faults,
      });
    },
  };
}
