// The rows by their lengths on two axes.
import { memo, useMemo, type ReactNode } from 'react';
import { ScatterChart } from 'recharts';
import { counted } from '../../app/base/wording.js';
import type { LengthSpan } from '../../app/config/advice.js';
import type { Size } from '../controls/use-size.js';
import type { Layout } from '../state/layout.js';
import type { Track } from '../state/tracks.js';
import { useCall, useRowsDraft } from '../state/use-call.js';
import { useLayout } from '../state/use-layout.js';
import { GridEdges } from './grid-edges.js';
import { Lines } from './lines.js';
import { Axes, MARGIN, Overlay, plotArea, share, spanText } from './plot.js';
import { inView, spansOf, type LengthScale } from './scale.js';
import { Targets, type Target } from './targets.js';
import { useEdgeClicks } from './use-edge-clicks.js';
import { useScale, type View } from './use-scale.js';

const [ACROSS, UP] = [48, 36];

const Frame = memo(function Frame(props: {
  size: Size;
  x: LengthScale;
  y: LengthScale;
  xTitle: string;
  yTitle: string;
}): ReactNode {
  return (
    <div aria-hidden>
      <ScatterChart
        {...props.size}
        margin={MARGIN}
        data={[{ x: 0, y: 0 }]}
        accessibilityLayer={false}
      >
        <Axes
          x={{ ticks: props.x.ticks, title: props.xTitle }}
          y={{ ticks: props.y.ticks, title: props.yTitle }}
        />
      </ScatterChart>
    </div>
  );
});

function spansFor({ column, axis }: Track, scale: LengthScale, count: number): LengthSpan[] {
  return spansOf(scale, count).map(([from, to]) => ({ column, axis, from, to }));
}

export function HeatMap(props: {
  layout: Layout;
  other: Track;
  size: Size;
  view: View;
  logRows: boolean;
}): ReactNode {
  const { layout: across, other, size, view, logRows } = props;
  const up = useLayout(other);
  const area = plotArea(size);
  const [x, onDraggingX] = useScale(across, view, area.width);
  const [y, onDraggingY] = useScale(up, { log: view.log }, area.height * 1.6);
  const edgeClicks = useEdgeClicks(up.isMain ? up : across, up.isMain ? y : x, up.isMain);
  const draft = useRowsDraft();
  const { input, output, pending } = useCall(
    'joint',
    draft && { draft, x: spansFor(across.track, x, ACROSS), y: spansFor(other, y, UP) },
  );

  const targets = useMemo(() => {
    const most = Math.max(1, ...(output ?? []).flat());
    return (output ?? []).flatMap((counts, column) =>
      counts.flatMap((count, row): Target | [] => {
        const spans = [input!.x[column]!, input!.y[row]!] as const;
        const [left, right] = [x.at(spans[0].from - 0.5), x.at(spans[0].to + 0.5)];
        const [bottom, top] = [y.at(spans[1].from - 0.5), y.at(spans[1].to + 0.5)];
        if (count === 0 || left < 0 || right > 1 || bottom < 0 || top > 1) return [];
        const strength = logRows ? Math.log1p(count) / Math.log1p(most) : count / most;
        const lengths = spans.map(({ from, to }) => spanText([from, to])).join(' by ');
        return {
          label: `${lengths}: ${counted(count, 'row')}`,
          title: `Lengths ${lengths}`,
          filter: { kind: 'longest', spans: [...spans] },
          style: {
            left: share(left),
            width: share(right - left),
            bottom: share(bottom),
            height: share(top - bottom),
            background: `color-mix(in oklab, var(--real) ${share(0.2 + 0.8 * strength)}, transparent)`,
          },
          isRight: left > 0.5,
        };
      }),
    );
  }, [input, output, x, y, logRows]);

  const overAt = ({ limit, overflow }: Layout, scale: LengthScale): number =>
    overflow === 'split' || limit === Infinity ? 1 : inView(scale.at(limit + 0.5));
  const [overX, overY] = [overAt(across, x), overAt(up, y)];
  return (
    <>
      <Frame size={size} x={x} y={y} xTitle={across.track.label} yTitle={other.label} />
      <Overlay area={area}>
        <div className="sweep heat" aria-busy={pending} {...edgeClicks}>
          <Targets label="Cells" targets={targets} />
        </div>
        <div className="over hatched" style={{ left: share(overX) }} />
        <div
          className="over hatched"
          style={{ left: 0, right: share(1 - overX), bottom: share(overY) }}
        />
        {across.grid && !across.isMain && (
          <GridEdges grid={across.grid} second={x} first={up.isMain ? y : undefined} />
        )}
        {up.grid && !up.isMain && (
          <GridEdges grid={up.grid} second={y} first={across.isMain ? x : undefined} vertical />
        )}
        <Lines layout={across} scale={x} pixels={area.width} onDragging={onDraggingX} />
        <Lines layout={up} scale={y} pixels={area.height} onDragging={onDraggingY} vertical />
      </Overlay>
    </>
  );
}
