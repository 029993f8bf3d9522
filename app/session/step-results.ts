// What each item of `steps` did, as a window lists it.
import type { Dataset, StepLedger } from '../columns/dataset.js';
import type { AppliedStep, Examples } from '../steps/applied.js';
import { fieldText } from '../steps/form/field-text.js';
import { givenSettings } from '../steps/parse.js';
import type { StepResult } from './api.js';

/** A learned vocabulary is as long as it has values. */
const LONGEST_VALUE = 200;

function skipsOf(steps: readonly AppliedStep[]): number {
  return steps.reduce((sum, { ledger }) => sum + (ledger.removed.skipped ?? 0), 0);
}

function isOfItem({ from, index }: AppliedStep, item: number): boolean {
  return from === 'steps' && index === item;
}

/** The decoding that the runner put before a step counts with that step. */
export function stepResults(applied: readonly AppliedStep[]): StepResult[] {
  const own = applied.filter(({ from, isImplied }) => from === 'steps' && !isImplied);
  return own.map((step) => {
    const parts = applied.filter((part) => isOfItem(part, step.index));
    const skipped = skipsOf(parts);
    const ledger: StepLedger = {
      ...step.ledger,
      rowsIn: parts[0]!.ledger.rowsIn,
      removed: { ...step.ledger.removed, ...(skipped > 0 && { skipped }) },
    };
    const texts = givenSettings(step).map(([name, value]): [string, string] => [
      name,
      fieldText(Array.isArray(value) ? value.slice(0, LONGEST_VALUE) : value).slice(
        0,
        LONGEST_VALUE,
      ),
    ]);
    return { ledger, chosen: new Map(texts), changed: step.changed };
  });
}

export function changedByLast({ applied }: Examples): string[] {
  return applied?.steps.at(-1)?.changed ?? [];
}

/** The listed bad rows that the item of `steps` at `index` skipped. The list is in the steps' order. */
export function skippedBy(
  { skipped, skippedRows, applied }: Examples,
  index: number,
): Dataset['skippedRows'] {
  const steps = applied?.steps ?? [];
  const start = skipped - skipsOf(steps.slice(steps.findIndex((step) => isOfItem(step, index))));
  return skippedRows.slice(start, start + skipsOf(steps.filter((step) => isOfItem(step, index))));
}
