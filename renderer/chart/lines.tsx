import { useRef, useState, type ReactNode } from 'react';
import { grouped } from '../../app/base/wording.js';
import { MAX_WIDTH } from '../../app/config/values.js';
import { widthFor } from '../../app/plan/optimal-widths.js';
import { strategyFor } from '../../app/plan/strategies/list.js';
import { longestOf } from '../../app/profile/histogram.js';
import { change } from '../state/history.js';
import type { Layout } from '../state/layout.js';
import { withEdges, withLength } from '../state/length-edits.js';
import { useStore } from '../state/store.js';
import { Handle } from './handle.js';
import { inView, type LengthScale } from './scale.js';

/** About the width of one digit of a handle's number, and of its padding. */
const DIGIT_PIXELS = 7;
const PILL_PIXELS = 18;
const PILL_HEIGHT = 22;

/**
 * The bucket edges whose numbers would overlap another. Working down from the length line, an edge
 * keeps its number if it is far enough from the last number shown.
 */
function findCrowded(
  { edges, line }: Layout,
  pixelOf: (width: number) => number,
  vertical = false,
): Set<number> {
  const crowded = new Set<number>();
  let shownAt = pixelOf(line);
  for (const edge of edges.toReversed()) {
    const neededPixels = vertical ? PILL_HEIGHT : grouped(edge).length * DIGIT_PIXELS + PILL_PIXELS;
    if (shownAt - pixelOf(edge) < neededPixels) crowded.add(edge);
    else shownAt = pixelOf(edge);
  }
  return crowded;
}

/** A track's bucket edges and its length line. */
export function Lines(props: {
  layout: Layout;
  scale: LengthScale;
  pixels: number;
  vertical?: boolean;
  onDragging(dragging: boolean): void;
}): ReactNode {
  const { layout, pixels, ...common } = props;
  const { track, edges, line } = layout;
  const step = useStore(({ draft }) => (draft && strategyFor(draft).pads ? draft.multipleOf : 1));
  const group = useRef<HTMLDivElement>(null);
  const [lastPointedAt, setLastPointedAt] = useState<number>();
  const crowded = findCrowded(
    layout,
    (width) => inView(props.scale.at(width + 0.5)) * pixels,
    props.vertical,
  );

  const remove = (index: number): void => {
    // The handles before the last are reused for the edges that remain, so only it loses the focus.
    if (index === edges.length - 1)
      [...group.current!.querySelectorAll<HTMLElement>('[role=slider]')].at(-1)!.focus();
    setLastPointedAt(undefined);
    change((draft) => withEdges(draft, layout, edges.toSpliced(index, 1)));
  };
  return (
    <div ref={group} className="lines">
      {edges.map((edge, index) => (
        <Handle
          {...common}
          key={index}
          kind="edge"
          label={`Bucket edge ${index + 1}`}
          value={edge}
          step={step}
          min={(edges[index - 1] ?? 0) + step}
          max={widthFor(edges[index + 1] ?? line, step) - step}
          crowded={crowded.has(edge)}
          edit={(draft, value) => withEdges(draft, layout, edges.with(index, value))}
          showsRemove={index === lastPointedAt}
          onPointedAt={() => setLastPointedAt(index)}
          onRemove={() => remove(index)}
        />
      ))}
      <Handle
        {...common}
        kind="length"
        label={`Length of ${track.label}`}
        value={line}
        step={step}
        min={step}
        max={MAX_WIDTH}
        end={widthFor(longestOf(track.histogram), step)}
        edit={(draft, value) => withLength(draft, layout, value)}
      />
    </div>
  );
}
