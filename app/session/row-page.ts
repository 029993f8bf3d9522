import path from 'node:path';
import type { Batch } from '../columns/batch.js';
import { countRows, type Dataset } from '../columns/dataset.js';
import { holdsImages } from '../columns/images.js';
import { fileOf, placeOf } from '../columns/origin.js';
import { measureAxes, NO_LIST } from '../profile/row-shapes.js';
import type { TokenDecoder } from '../steps/tokens/decode.js';
import { cellReader, type Cell } from '../values/cell.js';
import { pickRows } from '../values/pick-rows.js';
import type { RowPage } from './api.js';
import { chartOf } from './cell-chart.js';
import { itemText } from './cell-text.js';
import type { RowTest } from './row-filters.js';
import { thumbnailOf } from './thumbnail.js';

const PAGE_ROWS = 50;
const PAGE_COLUMNS = 40;
const CELL_CHARACTERS = 80;
const THUMBNAIL_PIXELS = 96;
const DECODED_TOKENS = 2048;

type RowListener = (shown: RowPage['rows'][number], batch: Batch, row: number) => void;

/** A row's place within its file, such as "line 812", or the name of a file that is one row. */
export function placeInFile({ origin }: Pick<Batch, 'origin'>, row: number): string {
  const file = fileOf(origin, row);
  return placeOf(origin, row).slice(file.length + 1) || path.basename(file);
}

function showRows(
  { columns: infos }: Dataset,
  batch: Batch,
  rows: readonly number[],
  shown: number[],
): RowPage['rows'] {
  const columns = shown.map((index) => {
    const column = batch.columns[index]!;
    return { index, column, axes: measureAxes(column, batch.rows, {}) };
  });
  return rows.map((row) => ({
    file: fileOf(batch.origin, row),
    place: placeInFile(batch, row),
    cells: columns.map(({ index, column, axes }) => {
      const shape = axes.map(({ longest }) => longest[row]!).filter((size) => size !== NO_LIST);
      return {
        text:
          holdsImages(infos[index]!) && shape.length > 0
            ? ''
            : itemText(column, 0, row, CELL_CHARACTERS),
        thumbnail: thumbnailOf(infos, batch, index, row, THUMBNAIL_PIXELS),
        chart: chartOf(infos[index]!, column, row),
        shape: shape.length > 0 ? shape : undefined,
      };
    }),
  }));
}

/**
 * One page of the rows that pass `test` (or of all rows), beginning with the match numbered
 * `start`. If there are too many columns to show, those in `first` take priority.
 */
export function rowPage(
  dataset: Dataset,
  start: number,
  test?: RowTest,
  first: readonly string[] = [],
  onRow?: RowListener,
): RowPage {
  const all = [...dataset.columns.keys()];
  const isFirst = (index: number): boolean => first.includes(dataset.columns[index]!.name);
  const shown =
    all.length > PAGE_COLUMNS
      ? [...new Set([...all.filter(isFirst), ...all])].slice(0, PAGE_COLUMNS)
      : all;
  const rows: RowPage['rows'] = [];
  let [passed, index] = [0, 0];
  for (const batch of dataset.structures()) {
    const passes = test?.(batch, index);
    const picked: number[] = [];
    for (let row = 0; row < batch.rows; row++) {
      if (passes && !passes(row)) continue;
      if (passed >= start && passed < start + PAGE_ROWS) picked.push(row);
      passed++;
    }
    const whole = picked.length > 0 && dataset.batchAt(index);
    if (whole)
      for (const [at, own] of showRows(dataset, whole, picked, shown).entries()) {
        rows.push(own);
        onRow?.(own, whole, picked[at]!);
      }
    if (!test && rows.length === PAGE_ROWS) break;
    index++;
  }
  return {
    total: test ? passed : countRows(dataset),
    start,
    pageRows: PAGE_ROWS,
    columns: shown.map((column) => dataset.columns[column]!.name),
    moreColumns: all.length - shown.length,
    rows,
  };
}

/** The same page, with the first token ids of each row also as text. */
export async function decodedPage(
  decoders: readonly TokenDecoder[],
  ...[dataset, start, test, first]: Parameters<typeof rowPage>
): Promise<RowPage> {
  const found: Parameters<RowListener>[] = [];
  const page = rowPage(dataset, start, test, first, (...own) => found.push(own));
  for (const [{ cells }, { columns }, row] of found) {
    const idsOf = (name?: string): Cell | undefined => {
      const column = columns.find((own) => own.name === name);
      const cell = column && cellReader(pickRows(column, Int32Array.of(row)))(0);
      return Array.isArray(cell) ? cell.slice(0, DECODED_TOKENS) : cell;
    };
    for (const decoder of decoders) {
      const cell = cells[page.columns.indexOf(decoder.ids)];
      if (!cell) continue;
      cell.parts = await decoder.decode(idsOf(decoder.ids), idsOf(decoder.labels));
      if ((cell.shape?.[0] ?? 0) > DECODED_TOKENS)
        cell.parts?.push({ text: '…', isTrained: false });
    }
  }
  return page;
}

export function skippedPage(skippedRows: Dataset['skippedRows'], start: number): RowPage {
  return {
    total: skippedRows.length,
    start,
    pageRows: PAGE_ROWS,
    columns: ['why it was skipped'],
    moreColumns: 0,
    rows: skippedRows
      .slice(start, start + PAGE_ROWS)
      .map(({ place, problem }) => ({ file: '', place, cells: [{ text: problem }] })),
  };
}
