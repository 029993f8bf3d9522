// A sequence of numbers in a row's cell: small lines, or a picture with time running across.
import { useMemo, type ReactNode } from 'react';
import { counted } from '../../app/base/wording.js';
import type { CellChart } from '../../app/session/api.js';
import { dataUrlOf } from './thumbnail.js';

/** From low to high. It grows steadily lighter, so it reads the same without colour. */
const COLOURS = [
  [12, 8, 38],
  [108, 30, 128],
  [222, 73, 104],
  [254, 159, 109],
  [252, 253, 191],
] as const;

function colourOf(level: number): number[] {
  const place = (level / 256) * (COLOURS.length - 1);
  const [low, high] = [COLOURS[Math.floor(place)]!, COLOURS[Math.floor(place) + 1]!];
  return low.map((part, at) => part + (high[at]! - part) * (place % 1));
}

/** The first feature is at the bottom, as the lowest band of a spectrogram is. */
function Picture({ series, features }: CellChart): ReactNode {
  const address = useMemo(() => {
    const rgb = Uint8Array.from(series.toReversed().flatMap((band) => [...band].flatMap(colourOf)));
    return dataUrlOf({ width: series[0]!.length, height: series.length, rgb });
  }, [series]);
  return (
    <svg
      className="cell-chart picture"
      role="img"
      aria-label={`A picture of ${counted(features, 'feature')} over time`}
    >
      <image href={address} width="100%" height="100%" preserveAspectRatio="none" />
    </svg>
  );
}

function pathOf(levels: Uint8Array): string {
  const moves = Array.from(levels, (level, at) =>
    level === 0 ? '' : `${levels[at - 1] ? 'L' : 'M'}${at} ${256 - level}h0`,
  );
  return moves.join('');
}

export function CellChartView(chart: CellChart): ReactNode {
  const { kind, series, features } = chart;
  if (kind === 'picture') return <Picture {...chart} />;
  const which = series.length < features ? `the first ${series.length} of ` : '';
  const label =
    features > 1 ? `A line chart of ${which}${counted(features, 'feature')}` : 'A line chart';
  return (
    <svg
      className="cell-chart"
      role="img"
      aria-label={label}
      viewBox={`0 0 ${series[0]!.length - 1} 256`}
      preserveAspectRatio="none"
    >
      {series.map((levels, at) => (
        <path key={at} d={pathOf(levels)} />
      ))}
    </svg>
  );
}
