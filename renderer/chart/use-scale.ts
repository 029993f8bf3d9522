import { useMemo, useState } from 'react';
import type { Layout } from '../state/layout.js';
import { lengthScale, wholeRange, type LengthScale, type Range } from './scale.js';

export interface View {
  log: boolean;
  zoom?: Range;
}

export function viewedRange({ track, line, edges }: Layout, { log, zoom }: View): Range {
  return zoom ?? wholeRange(track.histogram, [line, ...edges.slice(0, 1)], log);
}

/** A track's scale, and the callback that holds it still while a line is dragged. */
export function useScale(
  layout: Layout,
  view: View,
  pixels: number,
): [LengthScale, (dragging: boolean) => void] {
  const [held, setHeld] = useState<Range>();
  const [from, to] = held ?? viewedRange(layout, view);
  const scale = useMemo(
    () => lengthScale([from, to], view.log, pixels),
    [from, to, view.log, pixels],
  );
  return [scale, (dragging) => setHeld(dragging ? [from, to] : undefined)];
}
