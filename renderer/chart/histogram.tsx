import {
  useMemo,
  useRef,
  useState,
  type MouseEvent,
  type PointerEvent,
  type ReactNode,
} from 'react';
import type { Size } from '../controls/use-size.js';
import type { Layout } from '../state/layout.js';
import { Bars, LayoutContext } from './bars.js';
import { GridEdges } from './grid-edges.js';
import { Lines } from './lines.js';
import { percentileMarks, PercentileNames } from './percentiles.js';
import { Overlay, placeIn, plotArea, share } from './plot.js';
import { BAR_PIXELS, binsOf, inView, spansOf, type Range } from './scale.js';
import { barTargets, Targets } from './targets.js';
import { useEdgeClicks } from './use-edge-clicks.js';
import { useScale, type View } from './use-scale.js';

/** A press that moves further than this selects lengths to zoom in on. */
const BRUSH_PIXELS = 6;

export function Histogram(props: {
  layout: Layout;
  size: Size;
  view: View;
  logRows: boolean;
  onZoom(zoom: Range): void;
}): ReactNode {
  const { layout, size, view, logRows } = props;
  const { track } = layout;
  const area = plotArea(size);
  const [scale, onDragging] = useScale(layout, view, area.width);
  const bins = useMemo(
    () => binsOf(track.histogram, spansOf(scale, Math.ceil(area.width / BAR_PIXELS))),
    [track, scale, area.width],
  );
  const marks = useMemo(() => percentileMarks(track, scale), [track, scale]);
  const targets = useMemo(() => barTargets(track, bins, scale), [bins, scale, track]);

  const [brush, setBrush] = useState<Range>();
  const pressedAt = useRef<number>(undefined);
  const placeOf = (event: MouseEvent): number =>
    inView(placeIn(event.currentTarget.getBoundingClientRect(), event));
  const sweep = (event: PointerEvent): void => {
    const [start, now] = [pressedAt.current, placeOf(event)];
    if (start === undefined || event.buttons !== 1) return;
    if (!brush && Math.abs(now - start) * area.width < BRUSH_PIXELS) return;
    // The pointer is captured only once it drags. Capturing on press would steal clicks from the
    // bars.
    event.currentTarget.setPointerCapture(event.pointerId);
    setBrush([Math.min(start, now), Math.max(start, now)]);
  };
  const release = (): void => {
    if (brush)
      props.onZoom(brush.map((place) => Math.max(0, Math.round(scale.lengthAt(place)))) as Range);
    pressedAt.current = undefined;
    setBrush(undefined);
  };
  const edgeClicks = useEdgeClicks(layout, scale);

  const over = Math.max(0, scale.at(layout.limit + 0.5));
  return (
    <>
      <LayoutContext value={layout}>
        <Bars size={size} track={track} bins={bins} scale={scale} logRows={logRows} />
      </LayoutContext>
      <Overlay area={area}>
        {over < 1 && layout.overflow !== 'split' && (
          <div className="over" style={{ left: share(over) }} />
        )}
        <div
          className="sweep"
          onPointerDown={(event) => (pressedAt.current = placeOf(event))}
          onPointerMove={sweep}
          onPointerUp={release}
          {...edgeClicks}
        >
          <Targets label="Bars" targets={targets} />
        </div>
        {brush && (
          <div
            className="brush"
            style={{ left: share(brush[0]), width: share(brush[1] - brush[0]) }}
          />
        )}
        {!layout.isMain && <GridEdges grid={layout.grid} second={scale} />}
        <Lines layout={layout} scale={scale} pixels={area.width} onDragging={onDragging} />
        <PercentileNames marks={marks} pixels={area.width} />
      </Overlay>
    </>
  );
}
