import {
  useMemo,
  useRef,
  useState,
  type MouseEvent,
  type PointerEvent,
  type ReactNode,
} from 'react';
import { counted } from '../../app/base/wording.js';
import { strategyFor } from '../../app/plan/strategies/list.js';
import type { Size } from '../controls/use-size.js';
import { change } from '../state/history.js';
import type { Layout } from '../state/layout.js';
import { withEdges } from '../state/length-edits.js';
import { getState } from '../state/store.js';
import { Bars, LayoutContext } from './bars.js';
import { Lines } from './lines.js';
import { percentileMarks, PercentileNames } from './percentiles.js';
import { Overlay, plotArea, share, spanText } from './plot.js';
import { binsOf, spansOf, type Range } from './scale.js';
import { Targets, type Target } from './targets.js';
import { useScale, type View } from './use-scale.js';

const BAR_PIXELS = 8;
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
  const targets = useMemo(
    () =>
      bins.map(({ from, to, count }): Target => {
        const span = { column: track.column, axis: track.axis, from, to };
        const [left, right] = [scale.at(from - 0.5), scale.at(to + 0.5)];
        return {
          label: `Length ${spanText([from, to])}: ${counted(count, track.jagged ? 'list' : 'row')}`,
          title: `${track.label}: length ${spanText([from, to])}`,
          filter: track.jagged ? { kind: 'lists', span } : { kind: 'longest', spans: [span] },
          style: { left: share(left), width: share(right - left), top: 0, height: '100%' },
          isRight: left > 0.5,
        };
      }),
    [bins, scale, track],
  );

  const [brush, setBrush] = useState<Range>();
  const pressedAt = useRef<number>(undefined);
  const placeOf = ({ currentTarget, clientX }: MouseEvent): number =>
    Math.max(0, Math.min(1, (clientX - currentTarget.getBoundingClientRect().left) / area.width));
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
  const addEdge = (event: MouseEvent): void => {
    const edge = Math.round(scale.lengthAt(placeOf(event)) - 0.5);
    const { draft: now } = getState();
    if (now && strategyFor(now).hasBuckets && layout.isMain && edge < layout.line)
      change((draft) => withEdges(draft, layout, [...layout.edges, edge]));
  };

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
          onDoubleClick={addEdge}
        >
          <Targets label="Bars" targets={targets} />
        </div>
        {brush && (
          <div
            className="brush"
            style={{ left: share(brush[0]), width: share(brush[1] - brush[0]) }}
          />
        )}
        <Lines layout={layout} scale={scale} pixels={area.width} onDragging={onDragging} />
        <PercentileNames marks={marks} pixels={area.width} />
      </Overlay>
    </>
  );
}
