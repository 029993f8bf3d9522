import type { LengthSpan } from '../config/advice.js';
import type { Batch, Outline } from '../columns/batch.js';
import type { DataOutline } from '../columns/dataset.js';
import { measureAxes } from '../profile/row-shapes.js';
import { columnIndex } from './row-filters.js';

/** The rows in each pair of spans, by their longest lists. Each list of spans is of one axis. */
export function jointCounts(
  data: DataOutline,
  xs: readonly LengthSpan[],
  ys: readonly LengthSpan[],
): number[][] {
  const counts = xs.map(() => ys.map(() => 0));
  const spanOfRow = (batch: Batch<Outline>, spans: readonly LengthSpan[]): Int32Array => {
    const { column, axis } = spans[0]!;
    const outline = batch.columns[columnIndex(data, column)]!;
    return measureAxes(outline, batch.rows, {})[axis]!.longest.map((length) =>
      spans.findIndex(({ from, to }) => length >= from && length <= to),
    );
  };
  for (const batch of data.outlines()) {
    const [x, y] = [spanOfRow(batch, xs), spanOfRow(batch, ys)];
    for (let row = 0; row < batch.rows; row++) {
      if (x[row]! >= 0 && y[row]! >= 0) counts[x[row]!]![y[row]!]! += batch.weights?.[row] ?? 1;
    }
  }
  return counts;
}
