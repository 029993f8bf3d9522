// What the histogram and the heat map share: recharts' axes, and the plot area inside them.
import type { MouseEvent, ReactNode } from 'react';
import { CartesianGrid, XAxis, YAxis } from 'recharts';
import { grouped } from '../../app/base/wording.js';
import type { Size } from '../controls/use-size.js';
import type { Range, Tick } from './scale.js';

const LEFT = 56;
const BOTTOM = 38;
export const MARGIN = { top: 30, right: 30, bottom: 0, left: 0 };

export interface Area extends Size {
  left: number;
  top: number;
}

export function plotArea({ width, height }: Size): Area {
  return {
    left: LEFT,
    top: MARGIN.top,
    width: Math.max(1, width - LEFT - MARGIN.right),
    height: Math.max(1, height - MARGIN.top - BOTTOM),
  };
}

/** Where the pointer is along an axis of `box`: 0 at its start, and 1 at its end. */
export function placeIn(box: DOMRect, { clientX, clientY }: MouseEvent, vertical = false): number {
  return vertical ? (box.bottom - clientY) / box.height : (clientX - box.left) / box.width;
}

export function share(part: number): string {
  return `${part * 100}%`;
}

export function spanText([from, to]: Range): string {
  return from === to ? grouped(from) : `${grouped(from)} to ${grouped(to)}`;
}

export const compact = new Intl.NumberFormat('en', {
  notation: 'compact',
  maximumSignificantDigits: 4,
});

interface Axis {
  ticks: Tick[];
  title: string;
}

/** Both axes run from 0 to 1. The caller scales its ticks and data to that range. */
export function Axes({ x, y }: { x: Axis; y: Axis }): ReactNode {
  const common = ({ ticks }: Axis, format: (value: number) => string) =>
    ({
      type: 'number',
      domain: [0, 1],
      allowDataOverflow: true,
      interval: 0,
      ticks: ticks.map(({ at }) => at),
      tickFormatter: (place: number) => format(ticks.find(({ at }) => at === place)?.value ?? 0),
    }) as const;
  return (
    <>
      <CartesianGrid vertical={false} />
      <XAxis
        {...common(x, grouped)}
        dataKey="x"
        height={BOTTOM}
        label={{ value: x.title, position: 'insideBottom', offset: 3 }}
      />
      <YAxis
        {...common(y, (value) => compact.format(value))}
        dataKey="y"
        width={LEFT}
        axisLine={false}
        tickLine={false}
        label={{
          value: y.title,
          position: 'insideLeft',
          angle: -90,
          textAnchor: 'middle',
          offset: 8,
        }}
      />
    </>
  );
}

/** Covers the plot area exactly, so that its children can be positioned in percentages. */
export function Overlay({ area, children }: { area: Area; children: ReactNode }): ReactNode {
  return (
    <div className="overlay" style={area}>
      {children}
    </div>
  );
}
