// Reports which label classes lose values to cuts and drops, and checks the loss budget.
import { counted, grouped, percent, quoted } from '../base/wording.js';
import type { DatasetStructure } from '../columns/dataset.js';
import type { Notice } from '../config/advice.js';
import type { Config } from '../config/schema.js';
import { flagName } from '../config/settings/table.js';
import type { DryRun } from './dry-run.js';
import { droppedBySteps, rowsLost, valuesLost } from './ledger.js';
import type { ClassLoss, Plan } from './types.js';

/**
 * A class gets a notice if its lost share is at least UNEVEN_FACTOR times that of the other
 * classes, and also at least UNEVEN_MARGIN higher.
 */
const UNEVEN_FACTOR = 2;
const UNEVEN_MARGIN = 0.02;

function lostShare({ values, valuesLost: lost }: Pick<ClassLoss, 'values' | 'valuesLost'>): number {
  return lost / (values || 1);
}

export function lossesOf(
  { labels }: Pick<DatasetStructure, 'labels'>,
  { classes, ledger }: Pick<DryRun, 'classes' | 'ledger'>,
): Plan['losses'] {
  if (!labels || ledger.rows.cut + ledger.rows.dropped === 0) return undefined;
  return {
    column: labels.column,
    classes: classes
      .map((own, at) => ({ label: labels.values[at]!, ...own }))
      .filter(({ rows }) => rows > 0)
      .toSorted((a, b) => lostShare(b) - lostShare(a)),
  };
}

/** A notice about the class that loses most, or none if all classes lose about the same share. */
export function noticeUnevenLoss(losses: Plan['losses']): Notice[] {
  const [worst, ...others] = losses?.classes ?? [];
  if (!worst || others.length === 0) return [];
  const sum = (key: 'values' | 'valuesLost'): number =>
    others.reduce((total, own) => total + own[key], 0);
  const [own, rest] = [
    lostShare(worst),
    lostShare({ values: sum('values'), valuesLost: sum('valuesLost') }),
  ];
  if (own < rest * UNEVEN_FACTOR || own < rest + UNEVEN_MARGIN) return [];
  const whole = (share: number): string =>
    `${Number((share * 100).toFixed(share < 0.01 ? 2 : 0))}%`;
  return [
    {
      text: `Class ${worst.label} of ${quoted(losses!.column)} loses ${whole(own)} of its values, the others ${whole(rest)}.`,
    },
  ];
}

/** A sentence for each budget limit that the plan exceeds, with the remedy. */
export function overBudget({ ledger, columns }: Plan, config: Config): string[] {
  const breach = (
    key: 'maxRowsLost' | 'maxValuesLost' | 'maxPadding',
    count: number,
    share: number,
    found: string,
    remedy: string,
  ): string[] => {
    const most = config[key];
    const over =
      typeof most === 'string'
        ? share * 100 > Number.parseFloat(most) * (1 + 1e-12)
        : count > (most ?? Infinity);
    const limit = typeof most === 'number' ? grouped(most) : most;
    return over
      ? [`${found}, over the budget of ${limit}. ${remedy}, or raise --${flagName(key)}.`]
      : [];
  };
  const { rows, share: rowShare } = rowsLost(ledger);
  const [worst] = [
    ...ledger.columns.map(({ name, cut, dropped, read, filled }) => ({
      name,
      lost: cut + dropped,
      read: read + filled,
    })),
    ...droppedBySteps(ledger).map(({ name, dropped, read }) => ({ name, lost: dropped, read })),
  ]
    .map(({ name, lost, read }) => ({ name, share: lost / (read || 1) }))
    .toSorted((a, b) => b.share - a.share);
  const varying = ledger.columns.filter((_, index) => columns[index]!.shape.includes(null));
  const padding = varying.reduce((sum, own) => sum + own.padding, 0);
  const padded = padding / (varying.reduce((sum, own) => sum + own.written, padding) || 1);
  return [
    ...breach(
      'maxRowsLost',
      rows,
      rowShare,
      `${counted(rows, 'row')} (${percent(rowShare)}) would be dropped or skipped`,
      `Change ${ledger.steps ? 'the steps, ' : ''}--length, --overflow, --nulls or --bad-rows`,
    ),
    ...breach(
      'maxValuesLost',
      valuesLost(ledger),
      worst!.share,
      `${counted(valuesLost(ledger), 'value')} would be lost (${percent(worst!.share)} of ${quoted(worst!.name)})`,
      'Raise --length, choose --overflow split',
    ),
    ...breach(
      'maxPadding',
      padding,
      padded,
      `${counted(padding, 'cell')} (${percent(padded)}) would be padding`,
      'Choose --strategy bucket or pack, lower --length',
    ),
  ];
}

/** A table of the `most` classes that lose the largest share, and a sentence about the rest. */
export function lossTable(
  { column, classes }: NonNullable<Plan['losses']>,
  most: number,
): { header: string[]; rows: string[][]; more?: string } {
  return {
    header: [column, 'rows', 'cut', 'dropped', 'values lost', 'share'],
    rows: classes
      .slice(0, most)
      .map((own) => [
        own.label,
        ...[own.rows, own.rowsCut, own.rowsDropped, own.valuesLost].map(grouped),
        percent(lostShare(own)),
      ]),
    more:
      classes.length > most
        ? `The other ${grouped(classes.length - most)} lose no larger a share.`
        : undefined,
  };
}
