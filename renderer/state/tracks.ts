// A track is one axis of one column: what the chart shows, and what a length is set for.
import { useMemo } from 'react';
import { isSelected } from '../../app/columns/names.js';
import type { Draft } from '../../app/config/draft.js';
import { writtenColumns } from '../../app/config/schema.js';
import type { Histogram } from '../../app/profile/histogram.js';
import type { ColumnProfile, Profile } from '../../app/profile/profile.js';
import { useStore, type State } from './store.js';

export interface Track {
  column: string;
  axis: number;
  /** Its place among the column's varying axes, as `length` counts them. */
  ordinal: number;
  /** As `bucket-by` names it. */
  name: string;
  label: string;
  histogram: Histogram;
  /** A row's lists on this axis differ in length, so the histogram counts lists and not rows. */
  jagged: boolean;
  /** Nothing in the column varies, so it is left as it is unless it is given a length. */
  fixed: boolean;
  /** It is the height or the width of images in which both vary. */
  isImageSide: boolean;
}

export function tracksOfColumn(
  { name: column, dtype, shape, lengths }: ColumnProfile,
  rows: number,
  axes: Draft['axes'],
): Track[] {
  const kinds = axes?.get(column) ?? shape;
  const varying = [...shape.keys()].filter((axis) => typeof kinds[axis] !== 'number');
  const fixed = varying.length === 0;
  return (fixed ? [...shape.keys()].slice(0, 1) : varying).map((axis, ordinal) => {
    const own = lengths.find((length) => length.axis === axis);
    return {
      column,
      axis,
      ordinal,
      name: varying.length > 1 || /@\d+$/.test(column) ? `${column}@${axis}` : column,
      label: shape.length > 1 ? `${column}, axis ${axis}` : column,
      histogram: own?.histogram ?? [[shape[axis]!, rows]],
      jagged: own?.jagged ?? false,
      fixed,
      isImageSide: dtype === 'uint8' && shape.length === 3 && varying.join() === '0,1',
    };
  });
}

export function profileOf({ upload, data }: State): Profile | undefined {
  return (upload ?? data).overview?.profile;
}

export function useTracks(): { tracks: Track[]; track?: Track } {
  const profile = useStore(profileOf);
  const columns = useStore(({ upload, draft }) =>
    upload || !draft ? undefined : writtenColumns(draft),
  );
  const axes = useStore(({ draft }) => draft?.axes);
  const focus = useStore((state) => state.focus);
  const tracks = useMemo(
    () =>
      (profile?.columns ?? [])
        .filter(({ name }) => isSelected(name, columns))
        .flatMap((column) => tracksOfColumn(column, profile!.rows, axes)),
    [profile, columns, axes],
  );
  const track =
    tracks.find(({ column, axis }) => column === focus?.column && axis === focus.axis) ??
    tracks.find(({ fixed }) => !fixed) ??
    tracks[0];
  return { tracks, track };
}
