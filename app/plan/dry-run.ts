// The dry run: sends every row through the router and counts what would become of it.
import { itemsByRow, type Batch, type Structure } from '../columns/batch.js';
import type { DatasetStructure } from '../columns/dataset.js';
import { addByGroup, dot, pick, raiseByGroup } from '../columns/vectors.js';
import { countCodes, totalsByValue } from '../profile/label-counts.js';
import { countNulls } from '../profile/row-shapes.js';
import { withNullSegments } from './null-segments.js';
import { Router, type Routes } from './route.js';
import { rowOutcomes, type RowOutcomes } from './row-outcomes.js';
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

export interface DryRun {
  /** The padding counts are still 0, since they depend on the widths. */
  ledger: Ledger;
  splits: PlannedSplit[];
  /** For each bucket and dimension, the longest length that any record keeps. */
  longest: Int32Array[];
  /** The sum of the squares of the kept lengths on `main`. */
  squares: number;
  /** In the order of the label's values. Empty if the data has no label. */
  classes: Omit<ClassLoss, 'label'>[];
}

type ByLabel = Record<keyof DryRun['classes'][number], Float64Array>;

interface Routed {
  batch: Batch<Structure>;
  router: Router;
  routes: Routes;
  outcomes: RowOutcomes;
  /** The label code of each row and of each record, and the running totals by label. */
  labels?: { rows: Int32Array; records: Int32Array; totals: ByLabel };
}

/** What each record keeps of a column, counted in blocks of its fixed inner axes. */
function keptBlocks(column: PlannedColumn, { levels }: Structure, routed: Routed): Int32Array {
  const { batch, router, routes, outcomes } = routed;
  const last = lastRaggedAxis(column);
  if (last < 0) return outcomes.onePerRecord;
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

function countColumn(
  ledger: ColumnLedger,
  column: PlannedColumn,
  structure: Structure,
  routed: Routed,
): void {
  const { batch, outcomes, labels } = routed;
  const { levels } = structure;
  const cells =
    levels.length > 0 ? itemsByRow(levels, batch.rows, levels.length) : outcomes.onePerRow;
  const nulls = countNulls(structure, batch.rows, levels.length);
  const blocks = keptBlocks(column, structure, routed);
  const block = blockCells(column);

  const [kept, dropped] = [dot(cells, outcomes.kept), dot(cells, outcomes.dropped)];
  const [filled, droppedNulls] = nulls
    ? [dot(nulls, outcomes.kept), dot(nulls, outcomes.dropped)]
    : [0, 0];
  const written = block * dot(blocks, outcomes.records);
  // A row that is divided into pieces loses nothing, so only undivided rows count as cut.
  const cut = dot(cells, outcomes.undivided) - block * dot(blocks, outcomes.undividedRecords);
  ledger.read += kept + dropped - filled - droppedNulls;
  ledger.dropped += dropped - droppedNulls;
  ledger.filled += filled;
  ledger.written += written;
  ledger.cut += cut;
  ledger.repeated += written + cut - kept;
  for (const level of levels.keys()) {
    const nullLists = countNulls(structure, batch.rows, level);
    if (nullLists) ledger.emptied += dot(nullLists, outcomes.kept);
  }

  if (!labels || lastRaggedAxis(column) < 0) return;
  const { values, valuesLost } = labels.totals;
  addByGroup(values, labels.rows, cells, outcomes.all);
  addByGroup(valuesLost, labels.rows, cells, outcomes.dropped);
  addByGroup(valuesLost, labels.rows, cells, outcomes.undivided);
  addByGroup(valuesLost, labels.records, blocks, outcomes.undividedRecords, -block);
  if (!nulls) return;
  addByGroup(values, labels.rows, nulls, outcomes.all, -1);
  addByGroup(valuesLost, labels.rows, nulls, outcomes.dropped, -1);
}

function sumOfSquares(numbers: Int32Array, weights: Float64Array): number {
  let total = 0;
  for (let at = 0; at < numbers.length; at++) total += numbers[at]! * weights[at]! * numbers[at]!;
  return total;
}

export function dryRun(data: DatasetStructure, rules: Rules): DryRun {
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
  const zeros = (): Float64Array => new Float64Array(data.labels ? countCodes(data.labels) : 0);
  const totals: ByLabel = {
    rows: zeros(),
    rowsCut: zeros(),
    rowsDropped: zeros(),
    values: zeros(),
    valuesLost: zeros(),
  };
  let squares = 0;

  for (const read of data.structures()) {
    const batch = withNullSegments(read, rules);
    const routes = router.route(batch);
    const kept = rules.dimensions.map((_, dimension) => router.keptLengths(routes, dimension));
    const outcomes = rowOutcomes(batch, routes, kept);
    const { onePerRow } = outcomes;
    const codes = data.labels && batch.codes!.label!;
    const labels = codes && { rows: codes, records: pick(codes, routes.rows), totals };
    for (const [index, column] of rules.columns.entries()) {
      const routed = { batch, router, routes, outcomes, labels };
      countColumn(columns[index]!, column, batch.columns[index]!, routed);
    }
    addByGroup(records, router.streamsOf(routes), outcomes.onePerRecord, outcomes.records);
    for (const [dimension, lengths] of kept.entries()) {
      raiseByGroup(longest[dimension]!, routes.buckets, lengths);
      if (dimension === rules.main) squares += sumOfSquares(lengths, outcomes.records);
    }
    rows.read += dot(onePerRow, outcomes.all);
    rows.kept += dot(onePerRow, outcomes.kept);
    rows.dropped += dot(onePerRow, outcomes.dropped);
    rows.cut += dot(onePerRow, outcomes.cut);
    rows.divided += dot(onePerRow, outcomes.kept) - dot(onePerRow, outcomes.undivided);
    if (!codes) continue;
    addByGroup(totals.rows, codes, onePerRow, outcomes.all);
    addByGroup(totals.rowsCut, codes, onePerRow, outcomes.cut);
    addByGroup(totals.rowsDropped, codes, onePerRow, outcomes.dropped);
  }
  for (const key of Object.keys(totals) as (keyof ByLabel)[])
    if (data.labels) totals[key] = totalsByValue(data.labels, totals[key]);
  return {
    ledger: {
      rows,
      records: records.reduce((sum, count) => sum + count, 0),
      columns,
      ...(data.steps && { steps: data.steps }),
    },
    splits: router.splits.map((name, split) => ({
      name,
      rows: data.splitRows.get(name)!,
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
