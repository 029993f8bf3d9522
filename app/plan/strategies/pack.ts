// Several rows share a record of one width, and segment ids tell them apart.
import { DataError, type Fix } from '../../base/errors.js';
import { listed, percent, quoted } from '../../base/wording.js';
import { leaveOut, USE_BUCKETS, type Notice } from '../../config/advice.js';
import { packsOf } from '../packing/pattern.js';
import { packSplits } from '../packing/splits.js';
import type { PlanInput } from '../shapes.js';
import { hasSlots, packWidths, raggedAxes, type Plan, type Rules } from '../types.js';
import { pad } from './pad.js';
import type { StrategyModule } from './strategy.js';

const UNEVEN_GROUPS = 0.6;
const PAD: Fix = { label: 'Pad', change: { strategy: 'pad' } };

/** A pack has one axis of segments for each of at most two groups, and nothing else may vary. */
function checkPackable({ columns, dimensions }: Rules, { data }: PlanInput): void {
  const packed = data.columns.find(({ marksSegments }) => marksSegments);
  if (packed)
    throw new DataError(
      `concat has already packed the rows, and ${quoted(packed.name)} marks their segments. Choose --strategy pad, or remove that step.`,
      { fixes: [PAD] },
    );
  const names = columns.map(({ name }) => name);
  const deep = columns.find((column) => raggedAxes(column).length > 1 || column.jagged.length > 0);
  if (deep)
    throw new DataError(
      `${quoted(deep.name)} ${deep.jagged.length > 0 ? 'holds lists of unequal lengths' : 'varies on several axes'}, and a pack joins rows along one. Choose --strategy bucket, or leave it out with --columns.`,
      { fixes: [USE_BUCKETS, ...leaveOut(deep.name, names)] },
    );
  if (dimensions.length === 0)
    throw new DataError(
      'No column holds lists, so there is nothing to pack. Choose --strategy pad, or --transform text into tokens.',
      { fixes: [PAD] },
    );
  if (dimensions.length <= 2) return;
  const groups = dimensions.map(({ members }) => members.map(({ column }) => column));
  const others = groups.slice(2).flat();
  throw new DataError(
    `The lengths of ${listed(groups.map(([lead]) => quoted(lead!)))} vary apart, and a pack takes at most two groups. ` +
      'Keep two with --columns, or choose --strategy bucket.',
    {
      fixes: [
        USE_BUCKETS,
        {
          label: `Leave out ${listed(others.map(quoted), 3)}`,
          change: { columns: names.filter((name) => !others.includes(name)) },
        },
      ],
    },
  );
}

/**
 * Warns if empty slots outweigh the sequences. Each column that does not vary has as many slots in
 * every pack as the fullest pack needs.
 */
function noticeSlots({ columns, ledger }: Plan): Notice[] {
  const cells = (varies: boolean, key: 'written' | 'padding'): number =>
    ledger.columns.reduce(
      (sum, own, at) => sum + (columns[at]!.shape.includes(null) === varies ? own[key] : 0),
      0,
    );
  if (cells(false, 'padding') <= cells(true, 'written')) return [];
  return [
    {
      text: 'The empty slots of the columns that do not vary take more cells than the sequences do. A lower --max-segments leaves fewer.',
    },
  ];
}

/**
 * Warns if every row fills a pack. Already padded rows do that, and then appear to have no padding.
 */
function noticeFullPacks({ packing, records, efficiency }: Plan, { config }: PlanInput): Notice[] {
  if (packing?.sequences !== records || records < 2 || efficiency < 1 || config.unpad) return [];
  const text = 'Each row fills a pack. If the rows are already padded, --unpad strips that first.';
  return [{ text, fixes: [{ label: 'Look for padding', change: { unpad: true } }] }];
}

/** Warns if one of two groups fills its packs while the other is mostly padding. */
function noticeUnevenGroups({ dimensions, columns, ledger }: Plan): Notice[] {
  const [full, empty] = dimensions
    .map(({ members: [lead] }) => {
      const { written, padding } =
        ledger.columns[columns.findIndex(({ name }) => name === lead!.column)]!;
      return { name: quoted(lead!.column), share: written / (written + padding) };
    })
    .toSorted((a, b) => b.share - a.share);
  if (!empty || empty.share >= full!.share * UNEVEN_GROUPS) return [];
  return [
    {
      text: `The packs are ${percent(full!.share)} full in ${full!.name}, but only ${percent(empty.share)} in ${empty.name}. Raise the --length of the first, or lower that of the second.`,
    },
  ];
}

export const pack: StrategyModule = {
  ...pad,
  packs: true,
  prepare: checkPackable,
  join(rules, { data, config, solver }, { splits, ledger }, [bucket]) {
    const size = { splits: splits.length, widths: [...bucket!.widths] };
    const { patterns, packing } = packSplits(data, rules, size, config, solver);
    for (const [at, split] of splits.entries()) split.records = [packsOf(patterns[at]!)];
    ledger.records = bucket!.records = packsOf(patterns.flat());
    bucket!.widths.push(config.segmentSlots ?? config.maxSegments ?? packing.segments);
    return { patterns, packing };
  },
  notices: (plan, input) => [
    ...noticeSlots(plan),
    ...noticeFullPacks(plan, input),
    ...noticeUnevenGroups(plan),
  ],
  pin(plan, { maxSegments }) {
    const { slots } = packWidths(plan);
    return {
      maxSegments,
      segmentSlots: hasSlots(plan) && slots !== maxSegments ? slots : undefined,
    };
  },
};
