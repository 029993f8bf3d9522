// Where the config gives every width, the first rows usually show the layout of them all.
import { HemlineError } from '../base/errors.js';
import type { Batch, Structure } from '../columns/batch.js';
import type { DatasetStructure } from '../columns/dataset.js';
import { hasPercentile, splitShares, strategyOf, type Config } from '../config/schema.js';
import { nullReading } from '../profile/length-statistics.js';
import { countNulls, measureAxes, NO_LIST } from '../profile/row-shapes.js';
import { planInput, planStrategy } from './plan.js';
import { strategyFor } from './strategies/list.js';
import type { Plan } from './types.js';

/** A plan from the `first` rows alone, or nothing where later rows would be sure to change it. */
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
    // The plan of all the rows will say what is wrong, if anything still is.
    if (error instanceof HemlineError) return undefined;
    throw error;
  }
}

/** Whether the rows have the shapes that `plan` lays out, and no nulls that it has no place for. */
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

/** Whether two plans from one config make the same records of any row. */
export function layOutAlike(a: Plan, b: Plan): boolean {
  const layoutOf = ({ strategy, columns, dimensions, main, buckets }: Plan): string =>
    JSON.stringify([
      columns,
      dimensions,
      strategyFor({ strategy }).hasBuckets && main,
      strategyFor({ strategy }).pads && buckets.map(({ widths }) => widths),
    ]);
  return layoutOf(a) === layoutOf(b);
}
