// Reads the table that lies beside audio clips, as a small job of its own.
import { isFloat } from '../columns/dtype.js';
import { placeOf } from '../columns/origin.js';
import { parseConfig } from '../config/schema.js';
import type { ReadTable } from './media/media-files.js';
import { findFiles } from './files/splits.js';
import { floatText } from './json/from-text.js';
import { readDataset } from './read.js';
import { cellJson, cellReader, type Cell } from '../values/cell.js';

/** Its floats keep the digits that they were written with. */
export const readTable: ReadTable = async (file, dialect, job) => {
  const config = parseConfig({ sources: file, ...dialect });
  const spell = (cell: Cell, float: boolean): string => {
    if (Array.isArray(cell)) return `[${cell.map((item) => spell(item, float)).join()}]`;
    return float && typeof cell === 'number' ? floatText(cell) : cellJson(cell);
  };
  const dataset = await readDataset(
    await findFiles(config, job),
    config,
    job,
    { values: true },
    readTable,
  );
  try {
    return [...dataset.batches()].flatMap(({ rows, origin, columns }) => {
      const readers = columns.map((column) => ({ ...column, cellAt: cellReader(column) }));
      return Array.from({ length: rows }, (_, row) => ({
        place: placeOf(origin, row),
        cells: new Map(
          readers.map(({ name, dtype, cellAt }) => [
            name,
            { value: cellAt(row), json: spell(cellAt(row), isFloat(dtype)) },
          ]),
        ),
      }));
    });
  } finally {
    dataset.close();
  }
};
