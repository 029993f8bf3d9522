// The steps as a window lists them. One that is switched off is kept apart from `steps`, so that no
// job and no exported pipeline can see it.
import { fingerprint } from './forms.js';
import type { StepItem } from './step-item.js';

export interface StepOff {
  item: StepItem;
  /** How many of `steps` come before it. */
  after: number;
}

export interface DraftSteps {
  steps: readonly StepItem[];
  /** In their order. */
  stepsOff?: readonly StepOff[];
}

export interface StepLine extends StepOff {
  isOn: boolean;
}

export function stepLines({ steps, stepsOff = [] }: DraftSteps): StepLine[] {
  const lines = [
    ...stepsOff.map(({ item, after }) => ({
      item,
      after: Math.min(after, steps.length),
      isOn: false,
    })),
    ...steps.map((item, after) => ({ item, after, isOn: true })),
  ];
  return lines.toSorted((a, b) => a.after - b.after);
}

export function stepsOfLines(lines: readonly Omit<StepLine, 'after'>[]): DraftSteps {
  const [steps, stepsOff]: [StepItem[], StepOff[]] = [[], []];
  for (const { item, isOn } of lines) {
    if (isOn) steps.push(item);
    else stepsOff.push({ item, after: steps.length });
  }
  return { steps, stepsOff: stepsOff.length > 0 ? stepsOff : undefined };
}

/** Where the steps that are off belong once a fix has added, changed or removed others. */
export function stepsOffAmong(
  steps: readonly StepItem[],
  before: DraftSteps,
): DraftSteps['stepsOff'] {
  const added = steps.length - before.steps.length;
  const changed = before.steps.findIndex(
    (item, at) => fingerprint(item) !== fingerprint(steps[at]),
  );
  return before.stepsOff?.map(({ item, after }) => ({
    item,
    after: changed < 0 || after <= changed ? after : Math.max(changed, after + added),
  }));
}
