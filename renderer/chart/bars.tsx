// The histogram's bars. A drag changes only their shading, so recharts need not render again.
import { createContext, memo, use, type ReactNode } from 'react';
import { Bar, BarChart, ReferenceLine } from 'recharts';
import type { Size } from '../controls/use-size.js';
import type { Layout } from '../state/layout.js';
import type { Track } from '../state/tracks.js';
import { percentileMarks } from './percentiles.js';
import { Axes, MARGIN, plotArea } from './plot.js';
import { ticksOf, type Bin, type LengthScale } from './scale.js';
import { cellsOf } from './shading.js';

/** Without a layout, the bars are plain. */
export const LayoutContext = createContext<Layout | undefined>(undefined);

const LEAST_BAR_PIXELS = 2;

interface Datum {
  bin: Bin;
  left: number;
  width: number;
}

/** From the bottom: the shares of the bar's cells that are real, padding and lost. */
function ShadedBar({
  y,
  height,
  payload,
}: {
  y?: number;
  height?: number;
  payload?: Datum;
}): ReactNode {
  const { bin, left, width } = payload!;
  const layout = use(LayoutContext);
  const cells = layout ? cellsOf(bin.lengths, layout) : { real: 1, padding: 0, lost: 0 };
  const total = cells.real + cells.padding + cells.lost;
  let top = y! + height!;
  return (['real', 'padding', 'lost'] as const).map((kind) => {
    const part = total > 0 ? cells[kind] / total : Number(kind === 'real');
    if (part === 0) return null;
    // The lost part has a minimum height, so that even a few lost values are visible.
    const own = Math.max(part * height!, kind === 'lost' ? LEAST_BAR_PIXELS : 0);
    return (
      <rect key={kind} className={kind} x={left} y={(top -= own)} width={width} height={own} />
    );
  });
}

function Hatch({ id, angle }: { id: string; angle: number }): ReactNode {
  return (
    <pattern
      id={id}
      width={5}
      height={5}
      patternUnits="userSpaceOnUse"
      patternTransform={`rotate(${angle})`}
    >
      <rect width={5} height={5} />
      <rect width={1.5} height={5} />
    </pattern>
  );
}

export const Bars = memo(function Bars(props: {
  size: Size;
  track: Track;
  bins: readonly Bin[];
  scale: LengthScale;
  logRows: boolean;
}): ReactNode {
  const { size, track, bins, scale, logRows } = props;
  const area = plotArea(size);
  const most = Math.max(1, ...bins.map(({ count }) => count));
  const heightOf = (count: number): number =>
    0.9 * (logRows ? Math.log1p(count) / Math.log1p(most) : count / most);
  const data = bins.map((bin) => {
    const [left, right] = [scale.at(bin.from - 0.5), scale.at(bin.to + 0.5)];
    const pixels = (right - left) * area.width;
    const gap = pixels > 4 ? Math.max(1, pixels * 0.08) : 0;
    return {
      bin,
      x: (left + right) / 2,
      y: Math.max(heightOf(bin.count), LEAST_BAR_PIXELS / area.height),
      left: area.left + left * area.width + gap / 2,
      width: Math.max(1, pixels - gap),
    };
  });

  return (
    <div aria-hidden>
      <BarChart {...size} margin={MARGIN} data={data} accessibilityLayer={false}>
        <defs>
          <Hatch id="padding" angle={45} />
          <Hatch id="lost" angle={-45} />
        </defs>
        <Axes
          x={{ ticks: scale.ticks, title: 'length' }}
          y={{
            ticks: ticksOf([0, most], logRows, heightOf, 30 / area.height),
            title: track.jagged ? 'lists' : 'rows',
          }}
        />
        <Bar dataKey="y" barSize={1} isAnimationActive={false} shape={<ShadedBar />} />
        {percentileMarks(track, scale).map(({ at }) => (
          <ReferenceLine key={at} x={at} />
        ))}
      </BarChart>
    </div>
  );
});
