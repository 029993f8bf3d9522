// The records' lengths after rows are cut, dropped or divided. Widths and packs are chosen for
// these lengths.
import type { DatasetStructure } from '../columns/dataset.js';
import { HistogramBuilder, type Histogram } from '../profile/histogram.js';
import { Router } from './route.js';
import type { Rules } from './types.js';

/** Each array has an entry for each record of a batch. */
export interface KeptLengths {
  lengthsOn: (dimension: number) => Int32Array;
  weights?: Float64Array;
  splits: Int32Array;
}

export function* eachBatch(data: DatasetStructure, rules: Rules): Generator<KeptLengths> {
  const router = new Router(rules, data);
  for (const batch of data.structures()) {
    const routes = router.route(batch);
    yield {
      lengthsOn: (dimension) => router.keptLengths(routes, dimension),
      weights: batch.weights && Float64Array.from(routes.rows, (row) => batch.weights![row]!),
      splits: routes.splits,
    };
  }
}

export function keptLengths(data: DatasetStructure, rules: Rules, dimension: number): Histogram {
  const histogram = new HistogramBuilder();
  for (const { lengthsOn, weights } of eachBatch(data, rules))
    histogram.addEach(lengthsOn(dimension), weights);
  return histogram.build();
}
