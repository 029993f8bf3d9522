// Reads a ledger out, for the terminal and the window alike.
import { counted, grouped } from '../base/wording.js';
import type { Ledger, Plan } from './types.js';

// prettier-ignore
const COUNTS = [
  'read', 'filled', 'repeated', 'written', 'cut', 'dropped', 'padding', 'rounded', 'emptied',
] as const;

/** The counts that are worth a column of a table. */
export function usedCounts({ columns }: Ledger): (typeof COUNTS)[number][] {
  return COUNTS.filter(
    (key) => key === 'read' || key === 'written' || columns.some((column) => column[key] > 0),
  );
}

export function valuesLost(ledger: Ledger): number {
  return totalOf(ledger, 'cut') + totalOf(ledger, 'dropped');
}

export function totalOf({ columns }: Ledger, key: 'cut' | 'dropped'): number {
  return columns.reduce((sum, column) => sum + column[key], 0);
}

/** What became of the rows, with every loss named. */
export function describeRows(ledger: Ledger): string {
  const { read, kept, dropped, skipped, cut, divided } = ledger.rows;
  const losses = [
    ...(cut > 0
      ? [`${counted(cut, 'row')} cut, ${counted(totalOf(ledger, 'cut'), 'value')} lost`]
      : []),
    ...(dropped > 0
      ? [`${counted(dropped, 'row')} dropped, ${counted(totalOf(ledger, 'dropped'), 'value')} lost`]
      : []),
    ...(skipped > 0 ? [`${counted(skipped, 'row')} skipped as unreadable`] : []),
  ];
  const pieces = divided > 0 ? `, ${grouped(divided)} of them split` : '';
  return `${counted(read, 'row')} read, ${grouped(kept)} kept${pieces}; ${losses.join('; ') || 'nothing cut or dropped'}.`;
}

/** How full the packs are, and how near their number is to the least possible. */
export function describePacking({
  packing,
  records,
  widths,
}: Pick<Plan, 'packing' | 'records' | 'widths'>): string {
  const { sequences, segments, bound, gap } = packing!;
  const verdict =
    records === bound
      ? 'No packing has fewer.'
      : `No packing has under ${grouped(bound)}, a gap of ${Math.ceil(gap * 1e6) / 1e4}%.`;
  return `${counted(sequences, 'sequence')} in ${counted(records, 'pack')} of ${grouped(widths[0]!)}, up to ${grouped(segments)} in each. ${verdict}`;
}
