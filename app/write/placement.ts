// Works out where a column's values go in some records, from its offsets alone.
import { descend, type Structure } from '../columns/batch.js';
import { IntList } from '../columns/values.js';
import { countUp, pick, sum } from '../columns/vectors.js';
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

/** The first item and the count that each record keeps of its row's list, which `offsets` give. */
function keptItems(
  router: Router,
  routes: Routes,
  records: Int32Array,
  dimension: number,
  offsets: Int32Array,
): [firsts: Int32Array, counts: Int32Array] {
  const kept: [Int32Array, Int32Array] = [records.slice(), records.slice()];
  const [firsts, counts] = kept;
  for (let at = 0; at < records.length; at++) {
    const record = records[at]!;
    const start = offsets[routes.rows[record]!]!;
    const length = offsets[routes.rows[record]! + 1]! - start;
    firsts[at] = start + router.keptStart(routes, record, dimension, length);
    counts[at] = router.keptCount(routes, record, dimension, length);
  }
  return kept;
}

/** Two runs for each record: its `counts` blocks of values, and the padding up to its width. */
function pairedRuns(
  starts: Int32Array,
  counts: Int32Array,
  widths: Int32Array,
  block: number,
  left: boolean,
): Int32Array {
  const runs = new Int32Array(starts.length * 4).fill(-1);
  const [values, padding] = left ? [2, 0] : [0, 2];
  for (let at = 0; at < starts.length; at++) {
    runs[at * 4 + values] = counts[at]! > 0 ? starts[at]! : -1;
    runs[at * 4 + values + 1] = counts[at]! * block;
    runs[at * 4 + padding + 1] = (widths[at]! - counts[at]!) * block;
  }
  return runs;
}

/** For a column in which at most the first axis varies, so that a record's values are one run. */
function placeFlat(
  plan: Plan,
  column: PlannedColumn,
  { levels }: Structure,
  router: Router,
  routes: Routes,
  records: Int32Array,
  padded: boolean,
): Placement {
  const varies = lastRaggedAxis(column) === 0;
  const block = blockCells(column);
  const [firsts, counts] = varies
    ? keptItems(router, routes, records, column.dimensions[0]!, levels[0]!.offsets)
    : [pick(routes.rows, records), new Int32Array(records.length).fill(1)];
  const starts = levels
    .slice(Number(varies))
    .reduce((at, { offsets }) => pick(offsets, at), firsts);
  const bucketWidths = Int32Array.from(plan.buckets, (bucket) => paddedShape(column, bucket)[0]!);
  const widths = varies && padded ? pick(bucketWidths, pick(routes.buckets, records)) : counts;
  const { shape } = column;
  const shapes =
    varies && shape.length === 1 ? counts : new Int32Array(records.length * shape.length);
  if (shapes !== counts)
    for (let at = 0; at < shapes.length; at++)
      shapes[at] = shape[at % shape.length] ?? counts[at / shape.length]!;
  return {
    runs: pairedRuns(starts, counts, widths, block, plan.padSide === 'left'),
    firstRuns: countUp(records.length + 1, 2),
    block,
    shapes,
    listLengths: new Map(),
    written: sum(counts) * block,
  };
}

/** `records` are indices into `routes`. `listAxes` are the axes to give `listLengths` for. */
export function place(
  plan: Plan,
  column: PlannedColumn,
  structure: Structure,
  router: Router,
  routes: Routes,
  records: Int32Array,
  listAxes: readonly number[],
  padded: boolean,
): Placement {
  const last = lastRaggedAxis(column);
  if (last < 0 || (last === 0 && !column.ends && listAxes.length === 0))
    return placeFlat(plan, column, structure, router, routes, records, padded);
  const { levels, shapes: sourceShapes } = structure;
  const rank = levels.length;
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
    addList(row, 0);
    firstRuns[at + 1] = runs.length / 2;
    for (const { lengths, ends } of lists) ends[at + 1] = lengths.length;
  }
  const listLengths = new Map(
    lists.map(({ axis, lengths, ends }) => [axis, { values: lengths.toArray(), ends }]),
  );
  return { runs: runs.toArray(), firstRuns, block, shapes, listLengths, written };
}
