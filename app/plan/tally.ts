// The dry run: sends every row through the router and counts what would become of it.
import { descend, type Batch, type Outline } from '../columns/batch.js';
import type { DataOutline } from '../columns/dataset.js';
import { countNulls } from '../profile/row-shapes.js';
import { Router, type Routes } from './route.js';
import {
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

function tallyColumn(
  ledger: ColumnLedger,
  column: PlannedColumn,
  outline: Outline,
  { rows, weights, marks }: Batch<Outline>,
  router: Router,
  routes: Routes,
  classes: Tally['classes'],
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
  const labels = lastRagged >= 0 && classes.length > 0 ? marks?.label : undefined;

  for (let row = 0, record = 0; row < rows; row++) {
    const weight = weights ? weights[row]! : 1;
    const cells = cellsIn(row, row + 1, 0);
    const nulls = nullValues ? nullValues[row]! : 0;
    ledger.read += (cells - nulls) * weight;
    const own = labels && classes[labels[row]!]!;
    if (own) own.values += cells - nulls;
    if (routes.rows[record] !== row) {
      if (own) own.valuesLost += cells - nulls;
      ledger.dropped += (cells - nulls) * weight;
      continue;
    }
    const first = record;
    let written = 0;
    for (; routes.rows[record] === row; record++)
      written += lastRagged < 0 ? cells : keptCells(record, row, 0);
    // A row that is divided loses nothing.
    const repeated = routes.divided[first]! < 0 ? 0 : written - cells;
    if (own) own.valuesLost += cells + repeated - written;
    ledger.filled += nulls * weight;
    for (const counts of nullLists) ledger.emptied += counts[row]! * weight;
    ledger.repeated += repeated * weight;
    ledger.written += written * weight;
    ledger.cut += (cells + repeated - written) * weight;
  }
}

export function tally(data: DataOutline, rules: Rules): Tally {
  const router = new Router(rules, data);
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
  const classes = (data.labels?.values ?? []).map(() => ({
    rows: 0,
    rowsCut: 0,
    rowsDropped: 0,
    values: 0,
    valuesLost: 0,
  }));
  let squares = 0;

  for (const batch of data.outlines()) {
    const routes = router.route(batch);
    const labels = data.labels && batch.marks!.label!;
    for (const label of labels ?? []) {
      classes[label]!.rows++;
      classes[label]!.rowsDropped++;
    }
    for (const [index, column] of rules.columns.entries()) {
      tallyColumn(columns[index]!, column, batch.columns[index]!, batch, router, routes, classes);
    }
    for (let record = 0; record < routes.count; record++) {
      const row = routes.rows[record]!;
      const bucket = routes.buckets[record]!;
      const weight = batch.weights ? batch.weights[row]! : 1;
      records[routes.splits[record]!]![bucket]! += weight;
      const most = longest[bucket]!;
      for (let dimension = 0; dimension < most.length; dimension++) {
        const kept = router.keptLength(routes, record, dimension);
        if (dimension === rules.main) squares += kept * kept * weight;
        if (kept > most[dimension]!) most[dimension] = kept;
      }
      if (routes.pieces[record] !== 0) continue;
      rows.kept += weight;
      if (routes.divided[record]! >= 0) rows.divided += weight;
      const isCut = router.isCut(routes, record);
      if (isCut) rows.cut += weight;
      if (!labels) continue;
      classes[labels[row]!]!.rowsDropped--;
      if (isCut) classes[labels[row]!]!.rowsCut++;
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
    squares,
    classes,
  };
}
