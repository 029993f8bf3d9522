import type { StepLedger } from '../../app/columns/dataset.js';
import { stepTable } from '../../app/plan/ledger.js';
import type { StepDescription } from '../../app/steps/describe.js';
import { table } from './text.js';

/** A table and an empty line, or nothing for a job without steps. */
export function showSteps(steps: readonly StepLedger[] | undefined): string[] {
  return steps ? [...table(stepTable(steps), 'lrrl'), ''] : [];
}

/** The part of --help that lists the kinds of step. */
export function stepHelp(
  kinds: readonly StepDescription[],
  wrap: (text: string) => string,
): string {
  const entries = kinds.map(({ summary, examples, fields }) => {
    const settings =
      fields.length > 1 ? ` Its settings are ${fields.map(({ name }) => name).join(', ')}.` : '';
    return `  --step '${examples[0]}'\n${wrap(summary + settings).replace(/^/gm, '      ')}`;
  });
  return `\nSteps:\n${entries.join('\n')}`;
}
