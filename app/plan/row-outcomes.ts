// Groups a batch's rows by outcome (kept, dropped, cut and so on), as one vector of weights for
// each outcome. A ledger count is then a dot product: `dot(cellsPerRow, outcomes.dropped)` is the
// number of cells in dropped rows.
import type { Batch, Structure } from '../columns/batch.js';
import { largest } from '../columns/vectors.js';
import type { Routes } from './route.js';

/**
 * Each vector has an entry per row, except `records` and `undividedRecords`, which have one per
 * record. The entry is the row's weight if the row has that outcome, and 0 otherwise. A row's
 * weight is 1, unless it stands for several merged rows of the same shape.
 */
export interface RowOutcomes {
  all: Float64Array;
  kept: Float64Array;
  dropped: Float64Array;
  /** `undivided` and `cut` are subsets of `kept`. */
  undivided: Float64Array;
  cut: Float64Array;
  records: Float64Array;
  undividedRecords: Float64Array;
  /** Vectors of ones, whose dot product with an outcome counts its rows or records. */
  onePerRow: Int32Array;
  onePerRecord: Int32Array;
}

/** Acts as a vector of zeros, because `dot` and `addByGroup` loop over the weights. */
const NONE: Float64Array = new Float64Array();

/** Recomputes the outcomes of a batch in which some rows are dropped or divided. */
function weighDroppedAndDivided(outcomes: RowOutcomes, { count, rows, divided }: Routes): void {
  const { all } = outcomes;
  const { kept, dropped, undivided, records, undividedRecords } = Object.assign(outcomes, {
    kept: new Float64Array(all.length),
    dropped: all.slice(),
    undivided: new Float64Array(all.length),
    records: new Float64Array(count),
    undividedRecords: new Float64Array(count),
    onePerRecord: new Int32Array(count).fill(1),
  });
  for (let record = 0; record < count; record++) {
    const row = rows[record]!;
    kept[row] = records[record] = all[row]!;
    undivided[row] = undividedRecords[record] = divided[record]! < 0 ? all[row]! : 0;
    dropped[row] = 0;
  }
}

function weighCutRows(
  { all, cut }: RowOutcomes,
  routes: Routes,
  dimension: number,
  kept: Int32Array,
): void {
  const { count, rows, divided, pieces } = routes;
  const lengths = routes.lengths[dimension]!;
  for (let record = 0; record < count; record++) {
    const row = rows[record]!;
    if (pieces[record] === 0 && divided[record] !== dimension && kept[record]! < lengths[row]!)
      cut[row] = all[row]!;
  }
}

/** `kept` holds the length that each record keeps, by dimension. */
export function rowOutcomes(
  { rows, weights }: Batch<Structure>,
  routes: Routes,
  kept: readonly Int32Array[],
): RowOutcomes {
  const all = weights ?? new Float64Array(rows).fill(1);
  const onePerRow = new Int32Array(rows).fill(1);
  const outcomes = {
    all,
    kept: all,
    dropped: NONE,
    undivided: all,
    cut: new Float64Array(rows),
    records: all,
    undividedRecords: all,
    onePerRow,
    onePerRecord: onePerRow,
  };
  if (routes.count < rows || largest(routes.divided) >= 0) weighDroppedAndDivided(outcomes, routes);
  for (const [dimension, lengths] of kept.entries())
    weighCutRows(outcomes, routes, dimension, lengths);
  return outcomes;
}
