// The widths that the sample fixes for all the rows that a Spark job will read.
import { grouped, listed, quoted } from '../base/wording.js';
import type { Config } from '../config/schema.js';
import { strategyFor } from '../plan/strategies/list.js';
import { dimensionName, hasSlots, type Plan } from '../plan/types.js';

function widest({ buckets }: Plan, dimension: number): number {
  return Math.max(...buckets.map(({ widths }) => widths[dimension]!));
}

/**
 * Turns each width that was derived from the sample into a fixed limit, as the pinned pipeline does
 * when it is run on other rows.
 */
export function withFixedWidths(plan: Plan, config: Config): Plan {
  const unset = plan.dimensions.map((_, at) => strategyFor(plan).missingSetting(plan, at, config));
  return {
    ...plan,
    dimensions: plan.dimensions.map(({ members, limit }, at) => {
      const width = widest(plan, at);
      if (unset[at] === undefined) return { members, limit };
      return {
        members,
        limit: at === plan.main ? Math.min(limit ?? width, width) : (limit ?? width),
      };
    }),
    fixedWidths: plan.fixedWidths.map((fixed, at) =>
      unset[at] === 'other-widths' ? plan.buckets.map(({ widths }) => widths[at]!) : fixed,
    ),
  };
}

/** Notices about widths and nullability that came from the sample and may not fit the full data. */
export function sampleNotices(plan: Plan, config: Config): string[] {
  const { dimensions, buckets, columns } = plan;
  const widths = dimensions.flatMap((dimension, at) => {
    const setting = strategyFor(plan).missingSetting(plan, at, config);
    const name = quoted(dimensionName(plan, dimension));
    return setting ? `${name} at up to ${grouped(widest(plan, at))} (${setting})` : [];
  });
  if (hasSlots(plan) && (config.segmentSlots ?? config.maxSegments) === undefined)
    widths.push(`a pack's sequences at ${grouped(buckets[0]!.widths[1]!)} (max-segments)`);
  const withoutValid = columns.filter(({ valid }) => plan.nulls === 'fill' && !valid);
  return [
    ...(widths.length > 0
      ? [
          `The rows that were read fix ${listed(widths)}. If the job is to read others, set these in the pipeline; its --count-lengths finds the longest.`,
        ]
      : []),
    ...(withoutValid.length > 0
      ? [
          `There are no nulls here in ${listed(withoutValid.map(({ name }) => quoted(name)))}, so one there would fail the job. If there may be any, list the column under valid.`,
        ]
      : []),
  ];
}
