// The dry run: sends every row through the router and counts what would become of it.
import { itemsByRow, type Batch, type Outline } from '../columns/batch.js';
import type { DataOutline } from '../columns/dataset.js';
import { addByGroup, dot, pick, raiseByGroup } from '../columns/vectors.js';
import { countNulls } from '../profile/row-shapes.js';
import { fatesOf, type Fates } from './row-outcomes.js';
import { Router, type Routes } from './route.js';
import {
  blockCells,
  lastRaggedAxis,
  type ClassLoss,
  type ColumnLedger,
  type Ledger,
  type PlannedColumn,
  type PlannedSplit,
  type Rules,
} from './types.js';

export interface Tally {
  /** Without padding, which needs the widths. */
  ledger: Ledger;
  splits: PlannedSplit[];
  /** For each bucket and dimension, the longest that any record keeps. */
  longest: Int32Array[];
  /** The sum of the squares of the kept lengths on `main`. */
  squares: number;
  /** By the number of each label, where the batches have those. */
  classes: Omit<ClassLoss, 'label'>[];
}

type ByLabel = Record<keyof Tally['classes'][number], Float64Array>;

interface Routed {
  batch: Batch<Outline>;
  router: Router;
  routes: Routes;
  fates: Fates;
  /** Of each row and each record. */
  labels?: { rows: Int32Array; records: Int32Array; totals: ByLabel };
}

/** What each record keeps of a column, counted in blocks of its fixed inner axes. */
function keptBlocks(column: PlannedColumn, { levels }: Outline, routed: Routed): Int32Array {
  const { batch, router, routes, fates } = routed;
  const last = lastRaggedAxis(column);
  if (last < 0) return fates.onePerRecord;
  if (last === 0)
    return router.keptLengths(routes, column.dimensions[0]!, itemsByRow(levels, batch.rows, 1));
  const blocksIn = (record: number, list: number, axis: number): number => {
    const { offsets } = levels[axis]!;
    const dimension = column.dimensions[axis]!;
    const length = offsets[list + 1]! - offsets[list]!;
    const count = router.keptCount(routes, record, dimension, length);
    if (axis === last) return count;
    const start = offsets[list]! + router.keptStart(routes, record, dimension, length);
    let blocks = 0;
    for (let item = start; item < start + count; item++) blocks += blocksIn(record, item, axis + 1);
    return blocks;
  };
  return routes.rows.map((row, record) => blocksIn(record, row, 0));
}

function tallyColumn(
  ledger: ColumnLedger,
  column: PlannedColumn,
  outline: Outline,
  routed: Routed,
): void {
  const { batch, fates, labels } = routed;
  const { levels } = outline;
  const cells = levels.length > 0 ? itemsByRow(levels, batch.rows, levels.length) : fates.onePerRow;
  const nulls = countNulls(outline, batch.rows, levels.length);
  const blocks = keptBlocks(column, outline, routed);
  const block = blockCells(column);

  const [kept, dropped] = [dot(cells, fates.kept), dot(cells, fates.dropped)];
  const [filled, droppedNulls] = nulls
    ? [dot(nulls, fates.kept), dot(nulls, fates.dropped)]
    : [0, 0];
  const written = block * dot(blocks, fates.records);
  // A row that is divided loses nothing.
  const cut = dot(cells, fates.undivided) - block * dot(blocks, fates.undividedRecords);
  ledger.read += kept + dropped - filled - droppedNulls;
  ledger.dropped += dropped - droppedNulls;
  ledger.filled += filled;
  ledger.written += written;
  ledger.cut += cut;
  ledger.repeated += written + cut - kept;
  for (const level of levels.keys()) {
    const nullLists = countNulls(outline, batch.rows, level);
    if (nullLists) ledger.emptied += dot(nullLists, fates.kept);
  }

  if (!labels || lastRaggedAxis(column) < 0) return;
  const { values, valuesLost } = labels.totals;
  addByGroup(values, labels.rows, cells, fates.all);
  addByGroup(valuesLost, labels.rows, cells, fates.dropped);
  addByGroup(valuesLost, labels.rows, cells, fates.undivided);
  addByGroup(valuesLost, labels.records, blocks, fates.undividedRecords, -block);
  if (!nulls) return;
  addByGroup(values, labels.rows, nulls, fates.all, -1);
  addByGroup(valuesLost, labels.rows, nulls, fates.dropped, -1);
}

function sumOfSquares(numbers: Int32Array, weights: Float64Array): number {
  let total = 0;
  for (let at = 0; at < numbers.length; at++) total += numbers[at]! * weights[at]! * numbers[at]!;
  return total;
}

export function tally(data: DataOutline, rules: Rules): Tally {
  const router = new Router(rules, data);
  const buckets = router.caps.length;
  const records = new Float64Array(router.splits.length * buckets);
  const longest = rules.dimensions.map(() => new Int32Array(buckets));
  const columns = data.columns.map(({ name, rounded }): ColumnLedger => {
    return {
      name,
      read: 0,
      filled: 0,
      repeated: 0,
      written: 0,
      cut: 0,
      dropped: 0,
      padding: 0,
      rounded,
      emptied: 0,
    };
  });
  const { skipped } = data;
  const rows = { read: skipped, kept: 0, dropped: 0, skipped, cut: 0, divided: 0 };
  const zeros = (): Float64Array => new Float64Array(data.labels?.values.length ?? 0);
  const totals: ByLabel = {
    rows: zeros(),
    rowsCut: zeros(),
    rowsDropped: zeros(),
    values: zeros(),
    valuesLost: zeros(),
  };
  let squares = 0;

  for (const batch of data.outlines()) {
    const routes = router.route(batch);
    const kept = rules.dimensions.map((_, dimension) => router.keptLengths(routes, dimension));
    const fates = fatesOf(batch, routes, kept);
    const { onePerRow } = fates;
    const marks = data.labels && batch.marks!.label!;
    const labels = marks && { rows: marks, records: pick(marks, routes.rows), totals };
    for (const [index, column] of rules.columns.entries()) {
      const routed = { batch, router, routes, fates, labels };
      tallyColumn(columns[index]!, column, batch.columns[index]!, routed);
    }
    addByGroup(records, router.streamsOf(routes), fates.onePerRecord, fates.records);
    for (const [dimension, lengths] of kept.entries()) {
      raiseByGroup(longest[dimension]!, routes.buckets, lengths);
      if (dimension === rules.main) squares += sumOfSquares(lengths, fates.records);
    }
    rows.read += dot(onePerRow, fates.all);
    rows.kept += dot(onePerRow, fates.kept);
    rows.dropped += dot(onePerRow, fates.dropped);
    rows.cut += dot(onePerRow, fates.cut);
    rows.divided += dot(onePerRow, fates.kept) - dot(onePerRow, fates.undivided);
    if (!marks) continue;
    addByGroup(totals.rows, marks, onePerRow, fates.all);
    addByGroup(totals.rowsCut, marks, onePerRow, fates.cut);
    addByGroup(totals.rowsDropped, marks, onePerRow, fates.dropped);
  }
  return {
    ledger: { rows, records: records.reduce((sum, count) => sum + count, 0), columns },
    splits: router.splits.map((name, split) => ({
      name,
      rows: router.splitRows[split]!,
      records: [...records.subarray(split * buckets, (split + 1) * buckets)],
    })),
    longest: router.caps.map((caps, bucket) => caps.map((_, at) => longest[at]![bucket]!)),
    squares,
    classes: Array.from(totals.rows, (count, label) => ({
      rows: count,
      rowsCut: totals.rowsCut[label]!,
      rowsDropped: totals.rowsDropped[label]!,
      values: totals.values[label]!,
      valuesLost: totals.valuesLost[label]!,
    })),
  };
}
