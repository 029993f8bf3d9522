// The dry run: sends every row through the router and counts what would become of it.
import { descend, type Batch, type Outline } from '../columns/batch.js';
import type { DataOutline } from '../columns/dataset.js';
import { countNulls } from '../profile/row-shapes.js';
import { Router, type Routes } from './route.js';
import {
  lastRaggedAxis,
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
}

function tallyColumn(
  ledger: ColumnLedger,
  column: PlannedColumn,
  outline: Outline,
  { rows, weights }: Batch<Outline>,
  router: Router,
  routes: Routes,
): void {
  const { levels } = outline;
  const rank = levels.length;
  const lastRagged = lastRaggedAxis(column);
  const cellsIn = (start: number, end: number, level: number): number =>
    descend(levels, end, level, rank) - descend(levels, start, level, rank);
  const keptCells = (record: number, list: number, axis: number): number => {
    const { offsets } = levels[axis]!;
    const dimension = column.dimensions[axis]!;
    const length = offsets[list + 1]! - offsets[list]!;
    const start = offsets[list]! + router.keptStart(routes, record, dimension, length);
    const count = router.keptCount(routes, record, dimension, length);
    if (axis === lastRagged) return cellsIn(start, start + count, axis + 1);
    let cells = 0;
    for (let item = start; item < start + count; item++) cells += keptCells(record, item, axis + 1);
    return cells;
  };
  const nullValues = countNulls(outline, rows, rank);
  const nullLists = levels.flatMap((_, level) => countNulls(outline, rows, level) ?? []);

  for (let row = 0, record = 0; row < rows; row++) {
    const weight = weights ? weights[row]! : 1;
    const cells = cellsIn(row, row + 1, 0);
    const nulls = nullValues ? nullValues[row]! : 0;
    ledger.read += (cells - nulls) * weight;
    if (routes.rows[record] !== row) {
      ledger.dropped += (cells - nulls) * weight;
      continue;
    }
    const first = record;
    let written = 0;
    for (; routes.rows[record] === row; record++)
      written += lastRagged < 0 ? cells : keptCells(record, row, 0);
    const repeated =
      record - first === 1 || column.dimensions.includes(routes.divided[first]!)
        ? 0
        : cells * (record - first - 1);
    ledger.filled += nulls * weight;
    for (const counts of nullLists) ledger.emptied += counts[row]! * weight;
    ledger.repeated += repeated * weight;
    ledger.written += written * weight;
    ledger.cut += (cells + repeated - written) * weight;
  }
}

export function tally(data: DataOutline, rules: Rules): Tally {
  const router = new Router(rules, data.splitRows.keys());
  const records = router.splits.map(() => router.caps.map(() => 0));
  const longest = router.caps.map((caps) => new Int32Array(caps.length));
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
  const rows = {
    read: data.skipped,
    kept: 0,
    dropped: 0,
    skipped: data.skipped,
    cut: 0,
    divided: 0,
  };

  for (const batch of data.outlines()) {
    const routes = router.route(batch);
    for (const [index, column] of rules.columns.entries()) {
      tallyColumn(columns[index]!, column, batch.columns[index]!, batch, router, routes);
    }
    for (let record = 0; record < routes.count; record++) {
      const row = routes.rows[record]!;
      const bucket = routes.buckets[record]!;
      const weight = batch.weights ? batch.weights[row]! : 1;
      records[routes.splits[record]!]![bucket]! += weight;
      const most = longest[bucket]!;
      for (let dimension = 0; dimension < most.length; dimension++) {
        const length = routes.lengths[dimension]![row]!;
        const kept = router.keptCount(routes, record, dimension, length);
        if (kept > most[dimension]!) most[dimension] = kept;
      }
      if (routes.pieces[record] !== 0) continue;
      rows.kept += weight;
      if (routes.divided[record]! >= 0) rows.divided += weight;
      if (router.isCut(routes, record)) rows.cut += weight;
    }
  }
  const readable = router.splitRows.reduce((sum, count) => sum + count, 0);
  rows.read += readable;
  rows.dropped = readable - rows.kept;
  return {
    ledger: { rows, records: records.flat().reduce((sum, count) => sum + count, 0), columns },
    splits: router.splits.map((name, split) => ({
      name,
      rows: router.splitRows[split]!,
      records: records[split]!,
    })),
    longest,
  };
}
