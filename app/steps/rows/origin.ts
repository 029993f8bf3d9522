import path from 'node:path';
import * as z from 'zod';
import type { Batch, Column } from '../../columns/batch.js';
import { textValues } from '../../columns/builder.js';
import { numbersFrom } from '../../columns/origin.js';
import { valuesOf } from '../../columns/values.js';
import { castValues } from '../../values/cast.js';
import { pickRows } from '../../values/pick-rows.js';
import { newName, defineStep } from '../kind.js';

/** Compression is no part of the name either, so train.jsonl.gz gives "train". */
function stemOf(file: string): string {
  return path.parse(file.replace(/\.gz$/i, '')).name;
}

function folderOf(file: string): string {
  return path.basename(path.dirname(path.resolve(file)));
}

function textColumn(
  name: string,
  { rows, origin }: Batch,
  textOf: (file: string) => string,
): Column {
  const values = textValues('string', (origin.files ?? [origin.file]).map(textOf));
  const column: Column = { name, dtype: 'string', levels: [], values };
  return origin.files ? column : pickRows(column, new Int32Array(rows));
}

function numberColumn(name: string, rows: number, firstRow: number): Column {
  const numbers = valuesOf('float64', numbersFrom(firstRow, rows));
  return { name, dtype: 'int64', levels: [], values: castValues(numbers, 'int64') };
}

export const origin = defineStep({
  name: 'origin',
  primitive: 'map',
  summary: 'Adds columns that say where each row came from.',
  examples: ['origin: {file: name, folder: label, row: row}'],
  settings: z
    .strictObject({
      file: newName.optional().describe("the new column of the file's name, without its extension"),
      folder: newName.optional().describe("the new column of the name of the file's folder"),
      row: newName.optional().describe("the new column of the row's number at this step, from 0"),
    })
    .refine(
      ({ file, folder, row }) => (file ?? folder ?? row) !== undefined,
      'it needs file, folder or row',
    ),
  columns(names, { file, folder, row }) {
    for (const name of [file, folder, row]) if (name !== undefined) names.add(name);
  },
  needsEarlierRows: ({ row }) => row !== undefined,
  prepare: ({ file, folder, row }) => ({
    map: (batch, _, firstRow) => [
      ...(file === undefined ? [] : [textColumn(file, batch, stemOf)]),
      ...(folder === undefined ? [] : [textColumn(folder, batch, folderOf)]),
      ...(row === undefined ? [] : [numberColumn(row, batch.rows, firstRow)]),
    ],
  }),
});
