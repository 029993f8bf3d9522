// Guesses the plan from the first rows, so that writing can start early. If the config fixes every
// width, the first rows usually determine the layout of all the records.
import { HemlineError } from '../base/errors.js';
import type { Batch, Structure } from '../columns/batch.js';
import type { DatasetStructure } from '../columns/dataset.js';
import { hasPercentile, splitShares, strategyOf, type Config } from '../config/schema.js';
import { nullReading } from '../profile/length-statistics.js';
import { countNulls, measureAxes, NO_LIST } from '../profile/row-shapes.js';
import { planInput, planStrategy } from './plan.js';
import { strategyFor } from './strategies/list.js';
import type { Plan } from './types.js';

/** A plan from the `first` rows alone, or undefined if the plan depends on all the rows. */
export function guessPlan(first: DatasetStructure, config: Config): Plan | undefined {
  const strategy = strategyOf(config);
  const { packs, missingSetting } = strategyFor({ strategy });
  const needsAllRows = packs || hasPercentile(config.length) || splitShares(config).length > 0;
  if (needsAllRows) return undefined;
  try {
    const { plan } = planStrategy(planInput(first, config), strategy);
    const isGiven = plan.dimensions.every((_, at) => !missingSetting(plan, at, config));
    return isGiven ? plan : undefined;
  } catch (error) {
    // If the error is real, planning all the rows will report it.
    if (error instanceof HemlineError) return undefined;
    throw error;
  }
}

/** Whether the rows have the shapes that the plan expects, and no nulls that it cannot store. */
export function suitsPlan(batch: Batch<Structure>, { columns, nulls }: Plan): boolean {
  const reading = nullReading(batch, nulls);
  return columns.every(({ shape, jagged, valid }, index) => {
    const structure = batch.columns[index]!;
    const hasNulls = (): boolean =>
      [...shape.keys(), shape.length].some((level) =>
        countNulls(structure, batch.rows, level)?.some((count) => count > 0),
      );
    if (nulls !== 'drop' && !valid && hasNulls()) return false;
    return measureAxes(structure, batch.rows, reading).every(
      ({ longest, firstJagged }, axis) =>
        (firstJagged < 0 || jagged.includes(axis)) &&
        (shape[axis] === null ||
          longest.every((length) => length === shape[axis] || length === NO_LIST)),
    );
  });
}

/** Whether two plans made from the same config turn every row into the same records. */
export function haveSameLayout(a: Plan, b: Plan): boolean {
  const layoutOf = ({ strategy, columns, dimensions, main, buckets }: Plan): string =>
    JSON.stringify([
      columns,
      dimensions,
      strategyFor({ strategy }).hasBuckets && main,
      strategyFor({ strategy }).pads && buckets.map(({ widths }) => widths),
    ]);
  return layoutOf(a) === layoutOf(b);
}
