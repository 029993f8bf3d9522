// Parts run apart, so nothing about the layout may be left for their own rows to decide.
import { DataError, UsageError } from '../../base/errors.js';
import { quoted } from '../../base/wording.js';
import { HOW_TO_PIN } from '../../columns/part.js';
import { hasPercentile, takesBucketCount, type Config } from '../../config/schema.js';
import { strategyFor } from '../../plan/strategies/list.js';
import { dimensionName, hasSlots, type Plan } from '../../plan/types.js';

/** What the settings alone show to be still open, if anything. */
export function findUnpinned(config: Config): string | undefined {
  const { axes, strategy, length, unpad, bucketBy } = config;
  if (!axes || !strategy) return 'dtypes, shapes and widths';
  if (hasPercentile(length)) return 'lengths, which are percentiles';
  if (unpad) return 'rules for --unpad';
  return strategy === 'bucket' && bucketBy && takesBucketCount(config) ? 'widths' : undefined;
}

function unpinned(what: string): UsageError {
  return new UsageError(`The pipeline does not pin its ${what}. ${HOW_TO_PIN}`);
}

export function checkPinned(config: Config): void {
  const open = findUnpinned(config);
  if (open) throw unpinned(open);
}

/** The same for what only the columns can show. */
export function checkPlanPinned(plan: Plan, config: Config): void {
  for (const { name, valid } of plan.columns) {
    if (!config.axes!.has(name)) throw unpinned(`dtype and axes for ${quoted(name)}`);
    if (!config.dtype.has(name))
      throw new UsageError(
        `The pipeline gives ${quoted(name)} no dtype, so parts might choose different ones. Give it one under dtype, or pin the pipeline on a sample in which it has values.`,
      );
    if (valid && !config.valid.includes(name))
      throw new DataError(
        `${quoted(name)} has nulls, and the pipeline's sample had none, so only some parts would mark them. Add it to the list valid in the pipeline, and run all the parts again.`,
      );
  }
  for (const [at, dimension] of plan.dimensions.entries()) {
    const missing = strategyFor(plan).missingSetting(plan, at, config);
    if (missing) throw unpinned(`${missing} for ${quoted(dimensionName(plan, dimension))}`);
  }
  if (hasSlots(plan) && (config.segmentSlots ?? config.maxSegments) === undefined)
    throw unpinned('max-segments');
}
