// One batch of one column, as the router lays it out.
import type { BatchLine, BatchPicture, Input } from '../api.js';
import type { Column } from '../columns/batch.js';
import type { Dataset } from '../columns/dataset.js';
import { firstSplit } from '../plan/element-spec.js';
import { Router, type Routes } from '../plan/route.js';
import { cellsOf, lastRaggedAxis, paddedShape, type Plan } from '../plan/types.js';
import { itemText } from './cell-text.js';
import { columnIndex } from './row-filters.js';
import { placeInFile } from './row-page.js';

const MOST_LINES = 48;
/** How many values are spelt out in a whole picture. The rest are drawn without their text. */
const MOST_TEXTS = 4096;
const ITEM_CHARACTERS = 12;

export function batchPicture(
  dataset: Dataset,
  plan: Plan,
  { column: name, bucket, size, index: batchIndex }: Omit<Input<'batch'>, 'draft'>,
): BatchPicture {
  const index = columnIndex(dataset, name);
  const planned = plan.columns[index]!;
  const padded = plan.strategy !== 'ragged';
  const shape = paddedShape(planned, plan.buckets[bucket]!);
  const last = Math.max(0, lastRaggedAxis(planned));
  const router = new Router(plan, dataset.splitRows.keys());
  const split = router.splits.indexOf(firstSplit(plan));
  const padText = JSON.stringify(planned.padValue);
  const textsPerLine = Math.ceil(
    MOST_TEXTS / size / Math.min(MOST_LINES, cellsOf(shape.slice(0, last))),
  );

  function draw(
    column: Column,
    routes: Routes,
    record: number,
  ): { lines: BatchLine[]; moreLines: number } {
    const lines: BatchLine[] = [];
    let moreLines = 0;
    const textOf = (level: number, item: number): string => {
      const text = itemText(column, level, item, ITEM_CHARACTERS);
      return text === 'null' && level === column.levels.length ? padText : text;
    };
    const addPadding = (count: number): void => {
      const room = Math.min(count, MOST_LINES - lines.length);
      for (let line = 0; line < room; line++)
        lines.push({ before: 0, kept: 0, after: 0, fate: 'padding', texts: [] });
      moreLines += count - room;
    };
    const addList = (list: number, axis: number, cut: boolean): void => {
      const { offsets } = column.levels[axis]!;
      const dimension = planned.dimensions[axis]!;
      const [first, length] = [offsets[list]!, offsets[list + 1]! - offsets[list]!];
      const start = router.keptStart(routes, record, dimension, length);
      const kept = router.keptCount(routes, record, dimension, length);
      // What a divided row has outside this record is in its other records, and is not lost.
      const lost = dimension !== routes.divided[record];
      if (axis === last) {
        if (lines.length === MOST_LINES) {
          moreLines++;
          return;
        }
        const head = router.keptHead(planned, length, kept);
        const placeOf = (item: number): number =>
          head === undefined ? start + item : item < head ? item : length - kept + item;
        const texts = Array.from({ length: cut ? 0 : Math.min(kept, textsPerLine) }, (_, item) =>
          textOf(axis + 1, first + placeOf(item)),
        );
        const [before, after] = lost ? [start, length - start - kept] : [0, 0];
        lines.push({ before, kept, after, fate: cut ? 'cut' : undefined, texts });
        return;
      }
      const padding =
        padded && !cut ? (shape[axis]! - kept) * cellsOf(shape.slice(axis + 1, last)) : 0;
      if (plan.padSide === 'left') addPadding(padding);
      for (let item = 0; item < length; item++) {
        const outside = item < start || item >= start + kept;
        if (!outside || lost) addList(first + item, axis + 1, cut || outside);
      }
      if (plan.padSide === 'right') addPadding(padding);
    };
    const row = routes.rows[record]!;
    if (column.levels.length > 0) addList(row, 0, false);
    else lines.push({ before: 0, kept: 1, after: 0, texts: [textOf(0, row)] });
    return { lines, moreLines };
  }

  const total = plan.splits[split]!.records[bucket]!;
  const wanted = Math.min(size, total - batchIndex * size);
  const records: BatchPicture['records'] = [];
  let [passed, at] = [0, 0];
  for (const outline of dataset.outlines()) {
    if (records.length >= wanted) break;
    const routes = router.route(outline);
    let column: Column | undefined;
    for (let record = 0; record < routes.count && records.length < wanted; record++) {
      if (routes.splits[record] !== split || routes.buckets[record] !== bucket) continue;
      if (passed++ < batchIndex * size) continue;
      column ??= dataset.batchAt(at).columns[index]!;
      const place = placeInFile(outline, routes.rows[record]!);
      records.push({ ...draw(column, routes, record), place });
    }
    at++;
  }
  const width = padded ? (shape[last] ?? 1) : null;
  return { total, width, padSide: padded ? plan.padSide : 'right', padText, records };
}
