// Summarizes a ledger in totals, tables and sentences, for both the terminal and the window.
import { counted, grouped, percent, quoted } from '../base/wording.js';
import type { StepLedger } from '../columns/dataset.js';
import { packWidths, type Ledger, type Plan } from './types.js';

// prettier-ignore
const COUNTS = [
  'read', 'filled', 'repeated', 'written', 'cut', 'dropped', 'padding', 'rounded', 'emptied',
] as const;

/**
 * The counts to show in a table: `read`, `written`, and any other that is not 0 in every column.
 */
export function usedCounts({ columns }: Ledger): (typeof COUNTS)[number][] {
  return COUNTS.filter(
    (key) => key === 'read' || key === 'written' || columns.some((column) => column[key] > 0),
  );
}

/** For each step that dropped rows or cut lists, how many values it took from each column. */
export function droppedBySteps({
  steps = [],
}: Ledger): NonNullable<StepLedger['dropped']>['columns'] {
  return steps.flatMap(({ dropped }) => dropped?.columns ?? []);
}

function valuesLostBySteps(ledger: Ledger): number {
  return droppedBySteps(ledger).reduce((sum, { dropped }) => sum + dropped, 0);
}

export function valuesLost(ledger: Ledger): number {
  return totalOf(ledger, 'cut') + totalOf(ledger, 'dropped') + valuesLostBySteps(ledger);
}

function skippedBySteps(steps: readonly StepLedger[]): number {
  return steps.reduce((sum, { removed }) => sum + (removed.skipped ?? 0), 0);
}

/**
 * The rows that were dropped or skipped. Steps change how many rows there are, so the share is
 * built from the share that each stage keeps of the rows that reach it.
 */
export function rowsLost({ rows, steps }: Ledger): { rows: number; share: number } {
  const { read, kept, dropped, skipped } = rows;
  if (!steps) return { rows: dropped + skipped, share: (dropped + skipped) / read };
  const unreadable = skipped - skippedBySteps(steps);
  const stages = [
    { reached: steps[0]!.rowsIn + unreadable, lost: unreadable },
    ...steps.map((step) => ({
      reached: step.rowsIn,
      lost: (step.removed.skipped ?? 0) + (step.dropped?.rows ?? 0),
    })),
    { reached: kept + dropped, lost: dropped },
  ];
  return {
    rows: stages.reduce((sum, { lost }) => sum + lost, 0),
    share: stages.reduce((share, { reached, lost }) => share + ((1 - share) * lost) / reached, 0),
  };
}

/** What a step removed and found, as in "12 filtered, 1 skipped". */
export function describeCauses({ removed, found }: StepLedger): string {
  return Object.entries({ ...removed, ...found })
    .filter(([, count]) => count > 0)
    .map(([cause, count]) => `${grouped(count)} ${cause.replaceAll('-', ' ')}`)
    .join(', ');
}

/** The steps as the cells of a table, with its header first. */
export function stepTable(steps: readonly StepLedger[]): string[][] {
  return [
    ['step', 'rows in', 'rows out', 'counted'],
    ...steps.map((step) => [
      step.kind,
      grouped(step.rowsIn),
      grouped(step.rowsOut),
      describeCauses(step),
    ]),
  ];
}

export function totalOf({ columns }: Ledger, key: 'cut' | 'dropped'): number {
  return columns.reduce((sum, column) => sum + column[key], 0);
}

/** What became of the rows, with every loss named. */
export function describeRows(ledger: Ledger): string {
  const { read, kept, dropped, skipped, cut, divided } = ledger.rows;
  const { steps } = ledger;
  const droppedEarlier = steps?.reduce((sum, step) => sum + (step.dropped?.rows ?? 0), 0) ?? 0;
  const lostEarlier = valuesLostBySteps(ledger);
  const losses = [
    ...(droppedEarlier > 0 ? [`${counted(droppedEarlier, 'row')} dropped by the steps`] : []),
    ...(droppedEarlier === 0 && lostEarlier > 0
      ? [`${counted(lostEarlier, 'value')} cut by the steps`]
      : []),
    ...(cut > 0
      ? [`${counted(cut, 'row')} cut, ${counted(totalOf(ledger, 'cut'), 'value')} lost`]
      : []),
    ...(dropped > 0
      ? [`${counted(dropped, 'row')} dropped, ${counted(totalOf(ledger, 'dropped'), 'value')} lost`]
      : []),
    ...(skipped > 0 ? [`${counted(skipped, 'row')} skipped as unreadable`] : []),
  ];
  const pieces = divided > 0 ? `, ${grouped(divided)} of them split` : '';
  const start = steps
    ? `${counted(steps[0]!.rowsIn + skipped - skippedBySteps(steps), 'row')} read, ${grouped(kept + dropped)} after the steps`
    : `${counted(read, 'row')} read`;
  return `${start}, ${grouped(kept)} kept${pieces}; ${losses.join('; ') || 'nothing cut or dropped'}.`;
}

/** A sentence for each column of labels that `chat` made. */
export function describeTrained({ trained = [] }: Ledger): string[] {
  return trained.map(
    (own) =>
      `${quoted(own.column)} trains on ${grouped(own.trained)} of ${counted(own.tokens, 'token')} (${percent(own.share)}).`,
  );
}

/** How full the packs are, and how near their number is to the least possible. */
export function describePacking({
  packing,
  records,
  buckets,
}: Pick<Plan, 'packing' | 'records' | 'buckets'>): string {
  const { sequences, segments, bound, gap } = packing!;
  const verdict =
    records === bound
      ? 'No packing has fewer.'
      : `No packing has under ${grouped(bound)}, a gap of ${Math.ceil(gap * 1e6) / 1e4}%.`;
  return `${counted(sequences, 'sequence')} in ${counted(records, 'pack')} of ${packWidths({ buckets }).widths.map(grouped).join(' and ')}, up to ${grouped(segments)} in each. ${verdict}`;
}
