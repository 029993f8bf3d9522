// Counts what a model will be trained on, once the plan has cut the rows. A plan sees only lengths,
// so this takes a pass of its own over the labels.
import { countTrained } from '../base/conventions.js';
import { counted, quoted } from '../base/wording.js';
import type { Dataset } from '../columns/dataset.js';
import { placeOf } from '../columns/origin.js';
import { Router } from '../plan/route.js';
import type { Plan, TrainedTokens } from '../plan/types.js';
import { numbersOf } from '../values/cast.js';

function countColumn(
  dataset: Dataset,
  plan: Plan,
  index: number,
): TrainedTokens & { first?: string } {
  const { name: column, dimensions } = plan.columns[index]!;
  const router = new Router(plan, dataset);
  let [tokens, trained, rowsWithNone] = [0, 0, 0];
  let first: string | undefined;
  for (const batch of dataset.batches()) {
    const { levels, values } = batch.columns[index]!;
    const [labels, { offsets }] = [numbersOf(values, 'int32'), levels[0]!];
    const routes = router.route(batch);
    for (const [record, row] of routes.rows.entries()) {
      const length = offsets[row + 1]! - offsets[row]!;
      const start = offsets[row]! + router.keptStart(routes, record, dimensions[0]!, length);
      const kept = router.keptCount(routes, record, dimensions[0]!, length);
      const own = countTrained(labels.subarray(start, start + kept));
      tokens += kept;
      trained += own;
      if (own === 0 && rowsWithNone++ === 0) first = placeOf(batch.origin, row);
    }
    batch.free?.();
  }
  return { column, tokens, trained, share: trained / (tokens || 1), rowsWithNone, first };
}

/** Adds the counts for the labels that `chat` made to a plan's ledger, with their notices. */
export function addTrainedTokens(dataset: Dataset, plan: Plan): void {
  for (const [index, { name, marksLoss, rank }] of dataset.columns.entries()) {
    if (!marksLoss || rank !== 1) continue;
    const { first, ...counts } = countColumn(dataset, plan, index);
    (plan.ledger.trained ??= []).push(counts);
    if (counts.rowsWithNone > 0)
      plan.notices.push(
        `The cut leaves ${counted(counts.rowsWithNone, 'row')} with no trained token in ${quoted(name)}. The first is ${first}. Such a row teaches nothing, and a batch of them has a loss of NaN. Raise --length, or choose --overflow drop or keep-end.`,
      );
  }
}
