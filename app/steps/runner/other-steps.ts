import { ColumnNames } from '../column-names.js';
import type { OtherStep } from '../context.js';
import { columnOfStep, type Step } from '../kind.js';

/**
 * The steps around `own` that work on one column. `own` is at `index` in the list, or is implied by
 * the step there, and it gets the columns `names`.
 */
export function otherStepsOf(
  steps: readonly Step[],
  index: number,
  own: Step,
  names: readonly string[],
): OtherStep[] {
  const ahead = new ColumnNames(names);
  return steps.flatMap((step, at) => {
    if (at === index && !own.isImplied) return [];
    const [isLater, name] = [at >= index, columnOfStep(step)];
    // A later step may know the column by another name.
    const column = (isLater && ahead.columns.find((known) => known.name === name)?.source) || name;
    if (isLater) step.kind.columns(ahead, step.settings);
    return column === undefined
      ? []
      : { kind: step.kind.name, column, settings: step.settings, isLater };
  });
}
