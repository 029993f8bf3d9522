// The records' lengths as they are after any cut, drop or division, which widths and packs are chosen for.
import type { DataOutline } from '../columns/dataset.js';
import { HistogramBuilder, type Histogram } from '../profile/histogram.js';
import { Router } from './route.js';
import type { Rules } from './types.js';

/** `lengthOn` holds only during the visit. */
export function eachRecord(
  data: DataOutline,
  rules: Rules,
  visit: (lengthOn: (dimension: number) => number, weight: number, split: number) => void,
): void {
  const router = new Router(rules, data);
  for (const batch of data.outlines()) {
    const routes = router.route(batch);
    let record = 0;
    const lengthOn = (dimension: number): number => router.keptLength(routes, record, dimension);
    for (; record < routes.count; record++)
      visit(
        lengthOn,
        batch.weights ? batch.weights[routes.rows[record]!]! : 1,
        routes.splits[record]!,
      );
  }
}

export function keptLengths(data: DataOutline, rules: Rules, dimension: number): Histogram {
  const histogram = new HistogramBuilder();
  eachRecord(data, rules, (lengthOn, weight) => histogram.add(lengthOn(dimension), weight));
  return histogram.build();
}
