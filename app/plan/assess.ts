// Computes everything that the window shows about the strategies. It is pure, so it can run in the
// window or in its host process.
import { HemlineError, problemOf, type Problem } from '../base/errors.js';
import type { DatasetStructure } from '../columns/dataset.js';
import type { Notice } from '../config/advice.js';
import { planningConfig, type Draft } from '../config/draft.js';
import { splitShares } from '../config/schema.js';
import { STRATEGIES, type Strategy } from '../config/values.js';
import { keptLengths } from './kept-lengths.js';
import { COSTS } from './optimal-widths.js';
import { planInput, planStrategy, type Planned } from './plan.js';
import { recommend, type Recommendation } from './recommend.js';
import { estimateBytes } from './size.js';
import { checkShares, withoutShares } from './split-draw.js';
import { strategyFor } from './strategies/list.js';
import type { Plan } from './types.js';
import { wasteCurve, type WasteCurve } from './waste-curve.js';

export type Outcome =
  | { plan: Plan; sizeBytes: number; advice: Notice[]; breaches: string[]; problem?: undefined }
  | { plan?: undefined; problem: Problem };

export interface Assessment {
  /**
   * These plans ignore the split shares, unless steps have already drawn them. Shares affect only
   * the number of packs.
   */
  outcomes: Record<Strategy, Outcome>;
  recommendation?: Recommendation;
  curve?: WasteCurve;
}

function attempt<Result>(work: () => Result): Result | { problem: Problem } {
  try {
    return work();
  } catch (error) {
    if (error instanceof HemlineError) return { problem: problemOf(error) };
    throw error;
  }
}

/**
 * `planPacks` gives the exact packing that the writer will use. Without it, the packing may be
 * marked as provisional.
 */
export function assess(
  data: DatasetStructure,
  draft: Draft,
  valueBytes: ReadonlyMap<string, number>,
  planPacks?: () => Planned,
): Assessment {
  const input = attempt(() => {
    if (!data.shares) checkShares(draft, data.splitRows);
    // Losses by label are computed by a separate call, since rows merged by shape have no labels.
    return planInput({ ...data, labels: undefined }, withoutShares(planningConfig(draft)));
  });
  const outcomeOf = (strategy: Strategy): Outcome =>
    'problem' in input
      ? input
      : attempt(() => {
          const { plan, advice, breaches } =
            (strategyFor({ strategy }).packs && planPacks?.()) || planStrategy(input, strategy);
          if (plan.packing && !planPacks && !data.shares && splitShares(draft).length > 0)
            plan.packing.provisional = true;
          return { plan, advice, breaches, sizeBytes: estimateBytes(plan, valueBytes) };
        });
  const outcomes = Object.fromEntries(
    STRATEGIES.map((strategy) => [strategy, outcomeOf(strategy)]),
  ) as Assessment['outcomes'];
  const [pad, bucket] = [outcomes.pad.plan, outcomes.bucket.plan];
  return {
    outcomes,
    recommendation: pad && bucket && recommend(pad, bucket),
    curve:
      bucket && bucket.main !== null
        ? wasteCurve(
            keptLengths(data, bucket, bucket.main),
            draft.multipleOf,
            COSTS[draft.bucketCost],
          )
        : undefined,
  };
}
