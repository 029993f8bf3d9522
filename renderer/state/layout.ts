// The positions of a track's length line and bucket edges. They come from the plan or, while that
// is pending, from the settings.
import { isSelected } from '../../app/columns/names.js';
import type { Draft } from '../../app/config/draft.js';
import { hasPercentile, writtenColumns, type Overflow } from '../../app/config/schema.js';
import type { Length } from '../../app/config/values.js';
import type { Assessment } from '../../app/plan/assess.js';
import { widthFor } from '../../app/plan/optimal-widths.js';
import { hasOneShape, strategyFor } from '../../app/plan/strategies/list.js';
import { dimensionName, type Plan } from '../../app/plan/types.js';
import { longestOf, percentileOf } from '../../app/profile/histogram.js';
import type { Track } from './tracks.js';

/** Buckets on two axes: the first is cut into strips, and each strip along the second. */
export interface Grid {
  /** The two axes, as `bucketBy` names them. */
  axes: [first: string, second: string];
  /** Each bucket's widths, by rising first width and then by rising second. */
  buckets: [first: number, second: number][];
}

export interface Layout {
  track: Track;
  /**
   * The columns that are cut and padded together on their first varying axis, this one included.
   */
  group: string[];
  /** The columns that are cut and padded together on this track's axis. */
  members: string[];
  asked: Length;
  /** Anything longer overflows. */
  limit: number;
  overflow: Overflow;
  overlap: number;
  /** Buckets follow this axis, or would under `bucket`. */
  isMain: boolean;
  /** Present if buckets follow two axes, of which this is one. */
  grid?: Grid;
  /** Other axes vary too. */
  hasOthers: boolean;
  /** The widths that lengths are padded to, where this axis alone decides that. */
  widths: number[];
  /**
   * Where this axis alone does not decide a row's padding, as in a pack: the share of the column's
   * cells that are padding.
   */
  meanPadding?: number;
  /** Where the length line stands, and the bucket edges before it. */
  line: number;
  edges: number[];
}

export function overflowOf({ overflow, overlap, length }: Draft): Overflow {
  return overflow ?? (overlap > 0 ? 'split' : hasPercentile(length) ? 'keep-start' : 'error');
}

export function askedLength(
  { length }: Draft,
  columns: readonly string[],
  ordinal: number,
): Length {
  const named = columns.map((column) => length.named.get(column)?.[ordinal]);
  return named.find((own) => own !== undefined) ?? length.all?.[ordinal] ?? 'max';
}

/** The selected columns in the group of `column`. `column` itself is always included. */
export function groupOf(draft: Draft, detected: readonly string[][], column: string): string[] {
  const group = (draft.group ?? detected).find((names) => names.includes(column)) ?? [column];
  return group.filter((name) => name === column || isSelected(name, writtenColumns(draft)));
}

/** Infinity where the length cuts nothing. */
export function limitOf(length: Length, { histogram }: Track, multiple: number): number {
  if (typeof length !== 'object') return length === 'max' ? Infinity : length;
  return widthFor(percentileOf(histogram, length.percentile), multiple);
}

function dimensionOf(plan: Plan | undefined, { column, axis }: Track): number | undefined {
  return plan?.columns.find(({ name }) => name === column)?.dimensions[axis] ?? undefined;
}

function gridOf(plan: Plan | undefined, dimension: number | undefined): Grid | undefined {
  const { main = null, second = null } = plan ?? {};
  if (!plan || main === null || second === null) return undefined;
  if (dimension !== main && dimension !== second) return undefined;
  const nameOf = (own: number): string => dimensionName(plan, plan.dimensions[own]!);
  return {
    axes: [nameOf(main), nameOf(second)],
    buckets: plan.buckets.map(({ widths }) => [widths[main]!, widths[second]!]),
  };
}

function meanPaddingOf(plan: Plan | undefined, { column }: Track): number | undefined {
  const account = plan?.ledger.columns.find(({ name }) => name === column);
  return account?.padding ? account.padding / (account.padding + account.written) : undefined;
}

export function layoutOf(
  track: Track,
  tracks: readonly Track[],
  draft: Draft,
  detected: readonly string[][],
  { assessment, pending }: { assessment?: Assessment; pending: boolean },
): Layout {
  const { strategy, multipleOf } = draft;
  const { pads, hasBuckets, packs } = strategyFor(draft);
  const padsEachRow = hasOneShape(draft) && !packs;
  const { pad, bucket, ragged } = assessment?.outcomes ?? {};
  const plan = bucket?.plan ?? pad?.plan ?? ragged?.plan;
  const group = groupOf(draft, detected, track.column);
  const dimension = dimensionOf(plan, track);
  const members =
    track.ordinal === 0
      ? group
      : (plan?.dimensions[dimension ?? -1]?.members.map(({ column }) => column) ?? [track.column]);
  const others = tracks.filter(
    ({ fixed, ordinal, column }) =>
      !fixed && !(ordinal === track.ordinal && members.includes(column)),
  );
  const isMain = bucket?.plan
    ? dimension === bucket.plan.main
    : others.length === 0 || draft.bucketBy === track.name;
  const untouched =
    track.fixed && others.length > 0 && !members.some((name) => draft.length.named.has(name));

  const asked = untouched ? 'max' : askedLength(draft, members, track.ordinal);
  const longest = longestOf(track.histogram);
  let limit = limitOf(asked, track, pads ? multipleOf : 1);
  let widths: number[] = [];
  const current = pending ? undefined : assessment?.outcomes[strategy].plan;
  if (current && dimension !== undefined) {
    limit = current.dimensions[dimension]!.limit ?? Infinity;
    if (padsEachRow || (hasBuckets && isMain))
      widths = [...new Set(current.buckets.map((own) => own.widths[dimension]!))];
  } else if (hasBuckets && isMain) {
    limit = Math.min(limit, draft.widths?.at(-1) ?? Infinity);
    const last = widthFor(Math.min(limit, longest), multipleOf);
    widths = [
      ...new Set(
        draft.widths ?? [...(bucket?.plan?.widths ?? []).filter((width) => width < last), last],
      ),
    ];
  } else if (padsEachRow && !(track.fixed && asked === 'max')) {
    widths = [widthFor(limit === Infinity ? longest : limit, multipleOf)];
  }
  const line = limit === Infinity ? (widths.at(-1) ?? Math.max(1, longest)) : limit;
  return {
    track,
    group,
    members,
    asked,
    limit,
    overflow: overflowOf(draft),
    overlap: draft.overlap,
    isMain,
    grid: hasBuckets ? gridOf(bucket?.plan, dimension) : undefined,
    hasOthers: others.length > 0,
    widths,
    meanPadding:
      widths.length === 0 && dimension !== undefined
        ? meanPaddingOf(assessment?.outcomes[strategy].plan, track)
        : undefined,
    line,
    edges: hasBuckets ? widths.filter((width) => width < line) : [],
  };
}
