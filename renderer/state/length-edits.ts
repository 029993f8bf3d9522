// What moving the chart's lines does to the settings.
import type { Draft } from '../../app/config/draft.js';
import { takesBucketCount, type Overflow } from '../../app/config/schema.js';
import { MAX_WIDTH, MOST_BUCKETS, type Length } from '../../app/config/values.js';
import { widthFor } from '../../app/plan/optimal-widths.js';
import { longestOf } from '../../app/profile/histogram.js';
import { askedLength, limitOf, type Grid, type Layout } from './layout.js';

function rising(widths: readonly number[], multiple: number): number[] {
  const most = MAX_WIDTH - (MAX_WIDTH % multiple);
  const rounded = widths.map((width) => Math.min(most, widthFor(width, multiple)));
  return [...new Set(rounded)].toSorted((a, b) => a - b);
}

function withNamedLength(draft: Draft, { track, group, members }: Layout, length: Length): Draft {
  const named = new Map(draft.length.named);
  // A group has one length, so each member that has one of its own gets the new one.
  for (const column of members.filter((name) => name === track.column || named.has(name))) {
    const axes = [...(named.get(column) ?? [])];
    while (axes.length < track.ordinal)
      axes.push(askedLength(draft, axes.length === 0 ? group : [column], axes.length));
    axes[track.ordinal] = length;
    while (axes.at(-1) === 'max' && draft.length.all?.[axes.length - 1] === undefined) axes.pop();
    if (axes.length > 0) named.set(column, axes);
    else named.delete(column);
  }
  return { ...draft, length: { ...draft.length, named } };
}

/** Whether a length is set for any axis other than this one. */
function hasOtherLengths(
  { length: { all, named } }: Draft,
  { members, hasOthers }: Layout,
): boolean {
  const isOther = ([name, axes]: [string, Length[]]): boolean =>
    !members.includes(name) || axes.length > 1;
  return (hasOthers && all !== undefined) || [...named].some(isOther);
}

/**
 * Lets the planner choose the other axes' widths again, which an output's pipeline fixes. Where it
 * has buckets on two axes, its `widths` repeat, and there stay as many buckets.
 */
function withFreeOtherWidths(draft: Draft): Draft {
  const next = { ...draft, otherWidths: undefined };
  if (!draft.otherWidths || !draft.widths) return next;
  const buckets = takesBucketCount(next) ? draft.widths.length : undefined;
  return { ...next, widths: [...new Set(draft.widths)], buckets };
}

/** Moves the last of the given widths to `last`. The edges beyond it are kept aside. */
function withLastWidth(draft: Draft, last: number): Draft {
  if (!draft.widths) return draft;
  const edges = [...draft.widths.slice(0, -1), ...(draft.passedEdges ?? [])];
  const widths = rising([...edges.filter((edge) => edge < last), last], draft.multipleOf);
  const passed = rising(edges, draft.multipleOf).filter((edge) => edge >= widths.at(-1)!);
  return { ...draft, widths, passedEdges: passed.length > 0 ? passed : undefined };
}

/**
 * Sets the track's length. A length below the longest row turns on cutting, unless an overflow is
 * already chosen. Moving it back past the longest row turns that cutting off again, so that the
 * next file opened is not cut without the user asking. An overflow that the user chose stays.
 */
export function withLength(draft: Draft, layout: Layout, length: Length): Draft {
  const { track, isMain } = layout;
  const longest = longestOf(track.histogram);
  const limit = limitOf(length, track, draft.multipleOf);
  const next = withNamedLength(withFreeOtherWidths(draft), layout, length);
  next.segmentSlots = undefined;
  if (limit < longest && draft.overflow === undefined)
    next.overflow = next.lineOverflow = draft.overlap > 0 ? 'split' : 'keep-start';
  if (limit >= longest && draft.overflow === draft.lineOverflow && !hasOtherLengths(next, layout))
    next.overflow = next.lineOverflow = undefined;
  return isMain ? withLastWidth(next, limit === Infinity ? longest : limit) : next;
}

export function withOverflow(draft: Draft, overflow: Overflow): Draft {
  return { ...draft, overflow, lineOverflow: undefined };
}

export function withEdges(draft: Draft, layout: Layout, edges: readonly number[]): Draft {
  const { grid, hasOthers, track, line } = layout;
  return {
    ...draft,
    widths: rising([...edges, line], draft.multipleOf),
    passedEdges: draft.widths && draft.passedEdges,
    buckets: grid?.buckets.length,
    otherWidths: undefined,
    // The widths are for this axis, so it is pinned as the bucketed one.
    bucketBy: grid?.axes.join() ?? draft.bucketBy ?? (hasOthers ? track.name : undefined),
  };
}

/**
 * Adds an edge on the first axis. On two axes it cuts through every bucket of its strip, so there
 * are that many more, and no row is padded further than it was.
 */
export function withNewEdge(draft: Draft, layout: Layout, edge: number): Draft {
  const next = withEdges(draft, layout, [...layout.edges, edge]);
  const strip = layout.widths.find((width) => width >= widthFor(edge, draft.multipleOf));
  if (!layout.grid || next.widths!.length === layout.widths.length) return next;
  const divided = layout.grid.buckets.filter(([first]) => first === strip).length;
  return { ...next, buckets: Math.min(MOST_BUCKETS, next.buckets! + divided) };
}

/** One more bucket on two axes, which the planner puts where it saves most. */
export function withAnotherBucket(draft: Draft, { buckets }: Grid): Draft {
  return { ...withFreeOtherWidths(draft), buckets: Math.min(MOST_BUCKETS, buckets.length + 1) };
}

const NO_WIDTHS = { widths: undefined, otherWidths: undefined, passedEdges: undefined };

/** Has the planner choose the widths of `buckets` buckets, and keeps the current length limit. */
export function withOptimal(draft: Draft, main: Layout, buckets: number): Draft {
  const next = { ...draft, ...NO_WIDTHS, buckets };
  const last = draft.widths?.at(-1) ?? Infinity;
  const cutByWidths =
    last < Math.min(longestOf(main.track.histogram), limitOf(main.asked, main.track, 1));
  return cutByWidths ? withNamedLength(next, main, last) : next;
}

export function withWidths(draft: Draft, main: Layout, widths: readonly number[]): Draft {
  const line = Math.max(...widths);
  const next = withEdges(withLength(draft, main, line), { ...main, line }, widths);
  return { ...next, passedEdges: undefined };
}

export function withMultiple(draft: Draft, multipleOf: number): Draft {
  const next = withFreeOtherWidths(draft);
  return { ...next, multipleOf, widths: next.widths && rising(next.widths, multipleOf) };
}

/** The number of buckets that the settings ask for, if they do. */
export function askedBuckets(draft: Draft): number | undefined {
  return (takesBucketCount(draft) ? draft.buckets : undefined) ?? draft.widths?.length;
}

export function withBucketBy(draft: Draft, bucketBy: string | undefined): Draft {
  return { ...draft, ...NO_WIDTHS, bucketBy, buckets: askedBuckets(draft) };
}

/** The edge that would save the most padding, or nothing where none can be added. */
export function bestNewEdge({ track, widths, line }: Layout, multiple: number): number | undefined {
  let best: { edge: number; saved: number } | undefined;
  let [bucket, rows] = [0, 0];
  for (const [length, count] of track.histogram) {
    for (; (widths[bucket] ?? Infinity) < length; bucket++) rows = 0;
    rows += count;
    const edge = widthFor(length, multiple);
    const saved = rows * ((widths[bucket] ?? 0) - edge);
    if (edge < line && saved > (best?.saved ?? 0)) best = { edge, saved };
  }
  return best?.edge;
}
