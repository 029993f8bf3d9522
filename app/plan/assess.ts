// All that a window shows of the strategies. It is pure, so either the window or its host runs it.
import type { Notice } from '../advice.js';
import type { DataOutline } from '../columns/dataset.js';
import { planningConfig, type Draft } from '../config/draft.js';
import { STRATEGIES, type Strategy } from '../config/schema.js';
import { HemlineError, problemOf, type Problem } from '../errors.js';
import { survey } from '../profile/survey.js';
import { keptLengths, planStrategy } from './plan.js';
import { recommend, type Recommendation } from './recommend.js';
import { estimateBytes } from './size.js';
import { checkShares } from './split-draw.js';
import type { Plan } from './types.js';
import { wasteCurve, type WasteCurve } from './waste-curve.js';

export type Outcome =
  | { plan: Plan; sizeBytes: number; advice: Notice[]; problem?: undefined }
  | { plan?: undefined; problem: Problem };

export interface Assessment {
  /** The plans leave out the `split` shares, which change no total. */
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

export function assess(
  data: DataOutline,
  draft: Draft,
  valueBytes: ReadonlyMap<string, number>,
): Assessment {
  const surveyed = attempt(() => {
    checkShares(draft, data.splitRows);
    const config = { ...planningConfig(draft), split: new Map() };
    return { data, config, surveys: survey(data, config.nulls) };
  });
  const outcomeOf = (strategy: Strategy): Outcome =>
    'problem' in surveyed
      ? surveyed
      : attempt(() => {
          const { plan, advice } = planStrategy(surveyed, strategy);
          return { plan, advice, sizeBytes: estimateBytes(plan, valueBytes) };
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
        ? wasteCurve(keptLengths(data, bucket, bucket.main), draft.multipleOf)
        : undefined,
  };
}
