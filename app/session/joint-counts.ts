import type { Batch, Structure } from '../columns/batch.js';
import type { DatasetStructure } from '../columns/dataset.js';
import type { LengthSpan } from '../config/advice.js';
import { measureAxes } from '../profile/row-shapes.js';
import { columnIndex } from './row-filters.js';

/**
 * A 2D histogram: counts the rows by the span in `xs` and the span in `ys` that their longest lists
 * fall in. All the spans in `xs` are on one axis, and likewise for `ys`.
 */
export function jointCounts(
  data: DatasetStructure,
  xs: readonly LengthSpan[],
  ys: readonly LengthSpan[],
): number[][] {
  const counts = xs.map(() => ys.map(() => 0));
  const spanOfRow = (batch: Batch<Structure>, spans: readonly LengthSpan[]): Int32Array => {
    const { column, axis } = spans[0]!;
    const structure = batch.columns[columnIndex(data, column)]!;
    return measureAxes(structure, batch.rows, {})[axis]!.longest.map((length) =>
      spans.findIndex(({ from, to }) => length >= from && length <= to),
    );
  };
  for (const batch of data.structures()) {
    const [x, y] = [spanOfRow(batch, xs), spanOfRow(batch, ys)];
    for (let row = 0; row < batch.rows; row++) {
      if (x[row]! >= 0 && y[row]! >= 0) counts[x[row]!]![y[row]!]! += batch.weights?.[row] ?? 1;
    }
  }
  return counts;
}
