// The plan and the ledger of a whole job, from the tallies of its parts.
import type { DrawnShare, StepLedger } from '../../columns/dataset.js';
import { splitShares, type Config } from '../../config/schema.js';
import type { Manifest } from '../../folder/manifest.js';
import { lossesOf } from '../../plan/losses.js';
import { noticesOfTotals } from '../../plan/notices.js';
import { measureLayout } from '../../plan/plan.js';
import { mostWasteful } from '../../plan/rules.js';
import { checkDrawn, divideRows } from '../../plan/split-draw.js';
import { strategyFor } from '../../plan/strategies/list.js';
import type { Bucket, Ledger, Packing, Plan } from '../../plan/types.js';
import type { Histogram } from '../../profile/histogram.js';
import { addHistograms, addUp, addUpBy } from './sums.js';
import type { LayoutTally, Tally } from './tally.js';

function mergeSteps(tallies: readonly Tally[]): StepLedger[] {
  const count = Math.max(...tallies.map(({ steps }) => steps.length));
  return Array.from({ length: count }, (_, at) => {
    const own = tallies.flatMap(({ steps }) => steps[at] ?? []);
    const { dropped, found, epochs, ...counts } = addUp<StepLedger>(own);
    const values = own.flatMap((step) => step.dropped!.columns);
    const columns = addUpBy(values, 'name').filter((column) => column.dropped > 0);
    return {
      ...counts,
      ...(dropped!.rows + columns.length > 0 && { dropped: { rows: dropped!.rows, columns } }),
      ...(found && { found }),
      ...(epochs && { epochs }),
    };
  });
}

export function mergeLedgers(tallies: readonly Tally[]): Ledger {
  const { trained, ...ledger } = addUp<Ledger>(tallies.map(({ layout }) => layout?.ledger));
  const skipped = addUp<number>(tallies.map((own) => own.skipped));
  const steps = mergeSteps(tallies);
  return {
    ...ledger,
    rows: { ...ledger.rows, read: ledger.rows.kept + ledger.rows.dropped + skipped, skipped },
    ...(steps.length > 0 && { steps }),
    ...(trained && {
      trained: trained.map((own) => ({ ...own, share: own.trained / (own.tokens || 1) })),
    }),
  };
}

/** Each part has rounded its own rows to whole shares, so the targets are worked out again. */
function mergeShares(tallies: readonly Tally[], config: Config): DrawnShare[] {
  const drawn = addUp<DrawnShare[]>(tallies.map(({ shares }) => shares));
  const total = drawn.reduce((sum, { rows }) => sum + rows, 0);
  return divideRows(total, splitShares(config)).map((own, at) => ({ ...drawn[at]!, ...own }));
}

/** The widths are pinned, but for those that only record the longest length. */
function mergeBuckets(layouts: readonly LayoutTally[]): Bucket[] {
  const all = layouts.map(({ buckets }) => buckets).filter((buckets) => buckets.length > 0);
  return addUp<Bucket[]>(all).map(({ widths, records }, bucket) => ({
    widths: widths.map((_, at) => Math.max(...all.map((own) => own[bucket]!.widths[at]!))),
    records,
  }));
}

function sumOfPowers(histogram: Histogram, power: number): number {
  return histogram.reduce((sum, [length, count]) => sum + length ** power * count, 0);
}

/** The parts' bounds hold for their own rows. For all the rows, only their total length gives one. */
function mergePackings(
  layouts: readonly LayoutTally[],
  kept: readonly Histogram[],
  { widths, records }: Bucket,
): Packing {
  const packings = layouts.flatMap(({ packing }) => packing ?? []);
  if (packings.length === 1) return packings[0]!;
  const least = kept.map((lengths, group) => Math.ceil(sumOfPowers(lengths, 1) / widths[group]!));
  const bound = Math.max(1, ...least);
  return {
    ...packings.reduce((most, own) => (own.sequences > most.sequences ? own : most)),
    sequences: addUp<number>(packings.map(({ sequences }) => sequences)),
    segments: Math.max(...packings.map(({ segments }) => segments)),
    bound,
    gap: records / bound - 1,
  };
}

function mergeLosses(layouts: readonly LayoutTally[], ledger: Ledger): Plan['losses'] {
  const column = layouts[0]!.labels?.column;
  if (column === undefined || layouts.some(({ labels }) => labels?.column !== column))
    return undefined;
  const classes = addUpBy(
    layouts.flatMap(({ labels }) => labels!.classes),
    'label',
  );
  const values = classes.map(({ label }) => label);
  return lossesOf({ labels: { column, values } }, { classes, ledger });
}

/** `ofPart` is the plan of any part that has records. The result's notices are those of the totals. */
export function mergePlans(
  ofPart: Manifest['plan'],
  tallies: readonly Tally[],
  config: Config,
): Plan {
  const { packing, losses: _, ...rules } = ofPart;
  const { columns, dimensions } = rules;
  const layouts = tallies.flatMap(({ layout }) => layout ?? []);
  const histograms = (key: 'lengths' | 'keptLengths'): Histogram[] =>
    dimensions.map((__, at) => addHistograms(layouts.map((own) => own[key][at]!)));
  const limits = dimensions.map(({ limit }) => limit);
  if (!strategyFor(rules).hasBuckets)
    rules.main = mostWasteful(columns, histograms('lengths'), limits);
  const [ledger, buckets, kept] = [
    mergeLedgers(tallies),
    mergeBuckets(layouts),
    histograms('keptLengths'),
  ];
  const squares = rules.main === null ? 0 : sumOfPowers(kept[rules.main]!, 2);
  const [shares, losses] = [mergeShares(tallies, config), mergeLosses(layouts, ledger)];
  checkDrawn(shares, config);
  const plan: Plan = {
    ...rules,
    draws: shares.map(({ name, rows }) => ({ name, rows })),
    ...measureLayout(rules, buckets, { ledger, squares }),
    ...(packing && { packing: mergePackings(layouts, kept, buckets[0]!) }),
    ...(losses && { losses }),
    buckets,
    splits: addUp(layouts.map(({ splits }) => splits)),
    ledger,
    notices: [],
  };
  return { ...plan, notices: noticesOfTotals(plan, shares).map(({ text }) => text) };
}
