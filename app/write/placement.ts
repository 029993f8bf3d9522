// Works out where a column's values go in some records, from its outline alone.
import { descend, type Outline } from '../columns/batch.js';
import { IntList } from '../columns/values.js';
import type { Router, Routes } from '../plan/route.js';
import {
  blockCells,
  lastRaggedAxis,
  paddedShape,
  type Plan,
  type PlannedColumn,
} from '../plan/types.js';

/** Some integers for each record: record r has those from ends[r] to ends[r + 1]. */
export interface RecordInts {
  values: Int32Array;
  ends: Int32Array;
}

export interface Placement {
  /** As in Cells. */
  runs: Int32Array;
  firstRuns: Int32Array;
  /** The cells in the fixed axes below the last one that varies. */
  block: number;
  /** For each record, the kept length of every axis; on a jagged one, the longest. */
  shapes: Int32Array;
  /** By axis, the kept length of each list. In a padded record, a list of padding has 0. */
  listLengths: Map<number, RecordInts>;
  /** The values placed, without padding. */
  written: number;
}

/** `records` are places in `routes`. `listAxes` are the axes to give `listLengths` for. */
export function place(
  plan: Plan,
  column: PlannedColumn,
  { levels, shapes: sourceShapes }: Outline,
  router: Router,
  routes: Routes,
  records: Int32Array,
  listAxes: readonly number[],
  padded: boolean,
): Placement {
  const rank = levels.length;
  const last = lastRaggedAxis(column);
  const block = blockCells(column);
  const left = plan.padSide === 'left';
  const bucketShapes = plan.buckets.map((bucket) => paddedShape(column, bucket));
  const runs = new IntList();
  const firstRuns = new Int32Array(records.length + 1);
  const shapes = new Int32Array(records.length * rank);
  const lists = listAxes.map((axis) => ({
    axis,
    lengths: new IntList(),
    ends: new Int32Array(records.length + 1),
  }));
  let written = 0;
  let shape: number[] = [];
  let record = 0;
  let shapeAt = 0;

  const addRun = (start: number, count: number): void => {
    if (count === 0) return;
    runs.push(start);
    runs.push(count);
  };
  /** Adds `items` of padding on `axis`. */
  const addPadding = (axis: number, items: number): void => {
    let count = items;
    for (let inner = axis + 1; inner <= last; inner++) {
      for (const list of lists)
        if (list.axis === inner) for (let item = 0; item < count; item++) list.lengths.push(0);
      count *= shape[inner]!;
    }
    addRun(-1, count * block);
  };
  const addValues = (item: number, level: number, count: number): void => {
    addRun(descend(levels, item, level, rank), count * block);
    written += count * block;
  };
  const addList = (index: number, axis: number): void => {
    const { offsets } = levels[axis]!;
    const dimension = column.dimensions[axis]!;
    const length = offsets[index + 1]! - offsets[index]!;
    const start = offsets[index]! + router.keptStart(routes, record, dimension, length);
    const count = router.keptCount(routes, record, dimension, length);
    if (count > shapes[shapeAt + axis]!) shapes[shapeAt + axis] = count;
    for (const list of lists) if (list.axis === axis) list.lengths.push(count);
    if (padded && left) addPadding(axis, shape[axis]! - count);
    const head = router.keptHead(column, length, count);
    if (head !== undefined) {
      addValues(offsets[index]!, axis + 1, head);
      addValues(offsets[index + 1]! - (count - head), axis + 1, count - head);
    } else if (axis === last) addValues(start, axis + 1, count);
    else for (let item = start; item < start + count; item++) addList(item, axis + 1);
    if (padded && !left) addPadding(axis, shape[axis]! - count);
  };

  for (let at = 0; at < records.length; at++, shapeAt += rank) {
    record = records[at]!;
    shape = bucketShapes[routes.buckets[record]!]!;
    const row = routes.rows[record]!;
    for (let axis = 0; axis < rank; axis++) {
      const dimension = column.dimensions[axis]!;
      if (dimension === null) shapes[shapeAt + axis] = shape[axis]!;
      else if (sourceShapes)
        shapes[shapeAt + axis] = router.keptCount(
          routes,
          record,
          dimension,
          sourceShapes[row * rank + axis]!,
        );
    }
    if (last < 0) addValues(row, 0, 1);
    else addList(row, 0);
    firstRuns[at + 1] = runs.length / 2;
    for (const { lengths, ends } of lists) ends[at + 1] = lengths.length;
  }
  const listLengths = new Map(
    lists.map(({ axis, lengths, ends }) => [axis, { values: lengths.toArray(), ends }]),
  );
  return { runs: runs.toArray(), firstRuns, block, shapes, listLengths, written };
}
