// What moving the chart's lines does to the settings.
import type { Draft } from '../../app/config/draft.js';
import { MAX_WIDTH, type Length } from '../../app/config/values.js';
import { widthFor } from '../../app/plan/optimal-widths.js';
import { longestOf } from '../../app/profile/histogram.js';
import { askedLength, limitOf, type Layout } from './layout.js';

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
 * Sets the track's length. A length below the longest row turns on cutting, unless an overflow is
 * already chosen. Moving it back past the longest row turns cutting off again, so that the next
 * file opened is not cut without the user asking.
 */
export function withLength(draft: Draft, layout: Layout, length: Length): Draft {
  const { track, isMain } = layout;
  const longest = longestOf(track.histogram);
  const limit = limitOf(length, track, draft.multipleOf);
  const next = withNamedLength(draft, layout, length);
  if (limit < longest) next.overflow ??= draft.overlap > 0 ? 'split' : 'keep-start';
  else if (
    layout.limit < longest &&
    draft.overflow === 'keep-start' &&
    !hasOtherLengths(next, layout)
  )
    next.overflow = undefined;
  if (isMain && draft.widths) {
    const last = limit === Infinity ? longest : limit;
    const edges = draft.widths.slice(0, -1).filter((width) => width < last);
    next.widths = rising([...edges, last], draft.multipleOf);
  }
  return { ...next, otherWidths: undefined, segmentSlots: undefined };
}

export function withEdges(draft: Draft, layout: Layout, edges: readonly number[]): Draft {
  return {
    ...draft,
    widths: rising([...edges, layout.line], draft.multipleOf),
    buckets: undefined,
    otherWidths: undefined,
    // The widths are for this axis, so it is pinned as the bucketed one.
    bucketBy: draft.bucketBy ?? (layout.hasOthers ? layout.track.name : undefined),
  };
}

/** Has the planner choose the widths of `buckets` buckets, and keeps the current length limit. */
export function withOptimal(draft: Draft, main: Layout, buckets: number): Draft {
  const next = { ...draft, buckets, widths: undefined, otherWidths: undefined };
  const last = draft.widths?.at(-1) ?? Infinity;
  const cutByWidths =
    last < Math.min(longestOf(main.track.histogram), limitOf(main.asked, main.track, 1));
  return cutByWidths ? withNamedLength(next, main, last) : next;
}

export function withWidths(draft: Draft, main: Layout, widths: readonly number[]): Draft {
  const line = Math.max(...widths);
  return withEdges(withLength(draft, main, line), { ...main, line }, widths);
}

export function withMultiple(draft: Draft, multipleOf: number): Draft {
  const widths = draft.widths && rising(draft.widths, multipleOf);
  return { ...draft, multipleOf, widths, otherWidths: undefined };
}

export function withBucketBy(draft: Draft, bucketBy: string | undefined): Draft {
  const buckets = draft.widths?.length ?? draft.buckets;
  return { ...draft, bucketBy, buckets, widths: undefined, otherWidths: undefined };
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
