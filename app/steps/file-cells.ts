// The files of a column that holds their paths or their bytes, as for clips and images.
import path from 'node:path';
import { quoted } from '../base/wording.js';
import { columnIn, type Batch } from '../columns/batch.js';
import type { ColumnInfo } from '../columns/dataset.js';
import { fileOf } from '../columns/origin.js';
import { cellReader } from '../values/cell.js';
import type { StepContext } from './context.js';

/** A null cell has neither a path nor bytes. `label` stands for the file in a message. */
export interface FileCell {
  label: string;
  file?: string;
  bytes?: Buffer;
}

/** The columns that hold the files: the fields of a Hugging Face struct, or else the one column. */
export function fileColumns({ columnsRead, column }: StepContext, name: string): ColumnInfo[] {
  const fields = ['bytes', 'path'].flatMap(
    (key) => columnsRead.find((info) => info.name === `${name}/${key}` && !info.untyped) ?? [],
  );
  return fields.length > 0 ? fields : [column(name)];
}

/** Gives each row's file, from the first of `holders` that is not null there. */
export function fileReader(
  batch: Batch,
  holders: readonly ColumnInfo[],
  name: string,
  noun: string,
): (row: number) => FileCell {
  const readers = holders.map((holder) => cellReader(columnIn(batch, holder.name)));
  return (row) => {
    const cell = readers.map((cellAt) => cellAt(row)).find((own) => own !== null) as
      string | Uint8Array | undefined;
    if (typeof cell !== 'string')
      return { label: `the ${noun} in ${quoted(name)}`, bytes: cell && Buffer.from(cell.buffer) };
    // A path is relative to the file that holds it.
    const source = fileOf(batch.origin, row);
    const file = path.resolve(path.dirname(source), cell);
    const isRow = file === path.resolve(source);
    return { label: isRow ? `this ${noun}` : `the ${noun} ${quoted(cell.slice(0, 200))}`, file };
  };
}

/** It follows the label of a file that gave the system error `code`. */
export function describeUnreadable(code: string): string {
  return `${code === 'ENOENT' ? 'does not exist' : `cannot be opened (${code})`}. Correct the path, which is relative to this file.`;
}
