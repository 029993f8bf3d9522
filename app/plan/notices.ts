// What a user should know about a plan.
import { counted, grouped, listed, percent, quoted } from '../base/wording.js';
import { USE_BUCKETS, type Notice } from '../config/advice.js';
import { countOf, longestOf, meanOf, percentileOf } from '../profile/histogram.js';
import { noticeUnevenLoss } from './losses.js';
import { COSTS, DEFAULT_BUCKETS, optimalWidths, totalCost } from './optimal-widths.js';
import { bucketAxes, findRow, type PlanInput } from './shapes.js';
import { dimensionName, raggedAxes, type Plan, type Rules } from './types.js';

/** Lists of one fixed length are no group, yet they may well be aligned, as ids and labels are. */
function noticeLoneCuts({ columns, dimensions }: Rules, { statistics }: PlanInput): Notice[] {
  return columns.flatMap(({ name, dimensions: [dimension] }, index) => {
    const [only, another] = statistics[index]!.axes[0]?.lengths ?? [];
    const limit = dimensions[dimension ?? -1]?.limit ?? Infinity;
    if (!only || another || only[0] <= limit) return [];
    const alike = columns.filter(({ shape }) => shape[0] === only[0]).map((column) => column.name);
    if (alike.length === 0) return [];
    const groups = dimensions.map(({ members }) =>
      members
        .filter(
          (member) =>
            raggedAxes(columns.find((own) => own.name === member.column)!)[0] === member.axis,
        )
        .map(({ column }) => column),
    );
    const group = groups
      .map((names) => (names.includes(name) ? [...names, ...alike] : names))
      .filter((names) => names.length > 1);
    return {
      text: `${quoted(name)} is shortened, but not ${listed(alike.map(quoted))}, of the same length. If they are aligned, name them with --group.`,
      fixes: [{ label: 'Cut them together', change: { group } }],
    };
  });
}

/** A longest row is out of all proportion where padding to it leaves less than this real. */
const LEAST_REAL = 0.02;

/** One very long row can make every other as long, and the folder a thousand times its data. */
function noticeOutlier(
  { strategy, main, dimensions, columns, efficiency, ledger }: Plan,
  input: PlanInput,
): Notice[] {
  if (strategy !== 'pad' || main === null || efficiency >= LEAST_REAL) return [];
  const { column: name, axis } = dimensions[main]!.members[0]!;
  const column = columns.findIndex((own) => own.name === name);
  const { lengths } = input.statistics[column]!.axes[axis]!;
  const [longest, usual] = [longestOf(lengths), percentileOf(lengths, 95)];
  if ((dimensions[main]!.limit ?? longest) !== longest || usual > longest * LEAST_REAL) return [];
  const { place } = findRow(input, [[column, axis]], ([length]) => length === longest)!;
  const bucketed =
    (meanOf(lengths) * countOf(lengths)) /
    totalCost(lengths, optimalWidths(lengths, DEFAULT_BUCKETS), COSTS.cells);
  return [
    {
      text:
        `${place}: ${quoted(name)} has length ${grouped(longest)}, where 95% of rows have at most ${grouped(usual)}. Padding all to that takes ` +
        `${counted(ledger.columns[column]!.padding, 'pad cell')}, and leaves ${percent(efficiency)} real. With --strategy bucket, ${percent(bucketed)} of that axis is real and nothing is lost.`,
      rows: { kind: 'longest', spans: [{ column: name, axis, from: usual + 1, to: longest }] },
      fixes: [USE_BUCKETS],
    },
  ];
}

/** The slots of the columns that do not vary follow the fullest pack, and may outweigh the rest. */
function noticeSlots({ packing, columns, ledger }: Plan): Notice[] {
  const cells = (varies: boolean, key: 'written' | 'padding'): number =>
    ledger.columns.reduce(
      (sum, own, at) => sum + (columns[at]!.shape.includes(null) === varies ? own[key] : 0),
      0,
    );
  if (!packing || cells(false, 'padding') <= cells(true, 'written')) return [];
  return [
    {
      text: 'The empty slots of the columns that do not vary take more cells than the sequences do. A lower --max-segments leaves fewer.',
    },
  ];
}

/** Rows that are already padded each fill a pack, which then looks wholly real. */
function noticeFullPacks({ packing, records, efficiency }: Plan, { config }: PlanInput): Notice[] {
  if (packing?.sequences !== records || records < 2 || efficiency < 1 || config.unpad) return [];
  const text = 'Each row fills a pack. If the rows are already padded, --unpad strips that first.';
  return [{ text, fixes: [{ label: 'Look for padding', change: { unpad: true } }] }];
}

/** Families cannot be parted, so a few large ones may leave a share far from what was asked. */
function noticeShares({ draws, splits, keepTogether }: Plan): Notice[] {
  return draws
    .filter(
      ({ rows }, at) =>
        keepTogether !== undefined && Math.abs(splits[at]!.rows - rows) > Math.max(1, rows / 10),
    )
    .map(({ name, rows }) => ({
      text: `With rows kept together by ${quoted(keepTogether!)}, ${name} has ${counted(splits.find((own) => own.name === name)!.rows, 'row')}, not ${grouped(rows)}.`,
    }));
}

export function noticesFor(plan: Plan, input: PlanInput): Notice[] {
  const { config } = input;
  const notices = plan.splits
    .filter(({ records }) => records.every((count) => count === 0))
    .map(({ name }) => `The split ${name} has no records.`);
  if (plan.strategy === 'bucket' && plan.main === null)
    notices.push('No column varies in length, so there is one bucket.');
  if (plan.strategy === 'bucket' && plan.dimensions.length > 1 && config.bucketBy === undefined) {
    const name = dimensionName(plan, plan.dimensions[plan.main!]!);
    notices.push(
      `The buckets follow ${quoted(name)}, which padding wastes most on. --bucket-by names another axis.`,
    );
  }
  if (
    plan.strategy === 'bucket' &&
    plan.second === null &&
    bucketAxes(
      config.bucketBy,
      plan.columns.map(({ name }) => name),
    ).length > 1
  )
    notices.push(
      'Given widths are of one axis, so the buckets follow only the first of --bucket-by.',
    );
  return [
    ...notices.map((text) => ({ text })),
    ...noticeLoneCuts(plan, input),
    ...noticeOutlier(plan, input),
    ...noticeSlots(plan),
    ...noticeFullPacks(plan, input),
    ...noticeShares(plan),
    ...noticeUnevenLoss(plan.losses),
  ];
}
