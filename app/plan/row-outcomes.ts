// What becomes of a batch's rows, as weights: any count in the ledger is a sum under one of them.
import type { Batch, Structure } from '../columns/batch.js';
import { largest } from '../columns/vectors.js';
import type { Routes } from './route.js';

/** Each has, for every row or record, how many it stands for if it has that fate, and else 0. */
export interface RowOutcomes {
  all: Float64Array;
  kept: Float64Array;
  dropped: Float64Array;
  /** These two are among the kept. */
  undivided: Float64Array;
  cut: Float64Array;
  records: Float64Array;
  undividedRecords: Float64Array;
  /** What to sum, to count rows or records. */
  onePerRow: Int32Array;
  onePerRecord: Int32Array;
}

/** Weights that are left out count as 0. */
const NONE: Float64Array = new Float64Array();

/** For a batch in which not every row is one record. */
function markKept(outcomes: RowOutcomes, { count, rows, divided }: Routes): void {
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

function markCut(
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
  if (routes.count < rows || largest(routes.divided) >= 0) markKept(outcomes, routes);
  for (const [dimension, lengths] of kept.entries()) markCut(outcomes, routes, dimension, lengths);
  return outcomes;
}
