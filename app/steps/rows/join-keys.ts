// Matches the keys of the job's rows with those of a table's rows, exactly.
import { DataError } from '../../base/errors.js';
import { quoted } from '../../base/wording.js';
import { columnIn, type Batch, type Column } from '../../columns/batch.js';
import { textValues } from '../../columns/builder.js';
import { countRows, type ColumnInfo, type Dataset } from '../../columns/dataset.js';
import { isFloat, isInteger, isText } from '../../columns/dtype.js';
import { placeOf } from '../../columns/origin.js';
import { distinctValues } from '../../spill/distinct-values.js';
import type { Job } from '../../system/job.js';
import { cellJson, cellReader, valueReader, type Cell } from '../../values/cell.js';
import { checkPresent } from '../keys.js';

export type KeyPair = [ours: ColumnInfo, theirs: ColumnInfo];

export interface Matches {
  /** For some consecutive rows of the job, the table's row with the same key, or -1. */
  rowsOf(firstRow: number, rows: number): Int32Array;
  close(): void;
}

/** Equal for a number and for any text that spells it, such as 7, 7.0 and "007". */
function spelling(cell: Cell, hasFloats: boolean): string {
  if (typeof cell === 'boolean') return String(Number(cell));
  if (typeof cell === 'number') return String(Number.isInteger(cell) ? BigInt(cell) : cell);
  const text = String(cell);
  if (/^\s*[-+]?\d+\s*$/.test(text)) return String(BigInt(text));
  return hasFloats && /^-?\d*\.\d+$/.test(text) ? spelling(Number(text), true) : `text ${text}`;
}

/** The type in which both columns of a pair are compared, and how each is brought to it. */
function commonKey(
  [ours, theirs]: KeyPair,
  name: string,
): { info: ColumnInfo; convert: (column: Column) => Column } {
  const dtypes = [ours.dtype, theirs.dtype];
  const info = { ...ours, name, range: [-Infinity, Infinity] as [number, number] };
  if (dtypes.every(isText)) return { info, convert: (column) => column };
  if (dtypes.every((dtype) => isInteger(dtype) && dtype !== 'uint64'))
    return { info: { ...info, dtype: 'int64' }, convert: (column) => column };
  const convert = (column: Column): Column => {
    const cellAt = valueReader(
      column.values.offsets ? { ...column.values, dtype: 'string' } : column.values,
    );
    const texts = Array.from({ length: column.values.length }, (_, row) =>
      spelling(cellAt(row), dtypes.some(isFloat)),
    );
    return { ...column, values: textValues('string', texts) };
  };
  return { info: { ...info, dtype: 'string' }, convert };
}

/** A row's key as a message shows it. */
export function describeKey(batch: Batch, keys: readonly ColumnInfo[], row: number): string {
  return keys
    .map(
      ({ name }) =>
        `${quoted(name)} ${cellJson(cellReader(columnIn(batch, name))(row)).slice(0, 60)}`,
    )
    .join(' and ');
}

function placeInTable(table: Dataset, row: number): string {
  let before = 0;
  for (const { rows, origin } of table.structures()) {
    if (row < before + rows) return placeOf(origin, row - before);
    before += rows;
  }
  throw new Error(`The table has no row ${row}`);
}

/** It throws where the table has a key twice. A missing key matches nothing. The caller closes the result. */
export async function matchKeys(
  rows: Dataset,
  table: Dataset,
  pairs: readonly KeyPair[],
  job: Job,
): Promise<Matches> {
  const keys = pairs.map((pair, at) => commonKey(pair, String(at)));
  const theirs = pairs.map(([, info]) => info);
  const tableRows = countRows(table);
  // The table's rows come first, so the codes of its keys are below its number of rows.
  const both = {
    columns: keys.map(({ info }) => info),
    splitRows: new Map([['', tableRows + countRows(rows)]]),
    *batches(): Generator<Batch> {
      for (const [side, dataset] of [
        [1, table],
        [0, rows],
      ] as const)
        for (const batch of dataset.batches())
          yield {
            ...batch,
            columns: keys.map(({ convert }, at) => convert(columnIn(batch, pairs[at]![side].name))),
          };
    },
  };
  const distinct = await distinctValues(
    both,
    both.columns.map(({ name }) => name),
    job,
  );
  const rowOfCode = new Int32Array(tableRows).fill(-1);
  let first = 0;
  for (const batch of table.batches()) {
    const codes = distinct.codesOf(first, batch.rows);
    for (const info of theirs)
      checkPresent(columnIn(batch, info.name), info, (row) => (codes[row] = -1), '');
    for (const [row, code] of codes.entries()) {
      if (code < 0) continue;
      if (rowOfCode[code]! >= 0) {
        distinct.close();
        throw new DataError(
          `${placeOf(batch.origin, row)} has ${describeKey(batch, theirs, row)}, and so has ${placeInTable(table, rowOfCode[code]!)}. Keep one row for each key, or join by more columns.`,
        );
      }
      rowOfCode[code] = first + row;
    }
    first += batch.rows;
  }
  return {
    rowsOf: (firstRow, count) =>
      distinct
        .codesOf(tableRows + firstRow, count)
        .map((code) => (code < tableRows ? rowOfCode[code]! : -1)),
    close: () => distinct.close(),
  };
}
