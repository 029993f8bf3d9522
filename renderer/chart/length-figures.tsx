import type { ReactNode } from 'react';
import { grouped } from '../../app/base/wording.js';
import { longestOf, percentileOf, type Histogram } from '../../app/profile/histogram.js';

/** The least and the greatest length and some percentiles, for a line of the class `summary`. */
export function LengthFigures({ histogram }: { histogram: Histogram }): ReactNode {
  const figures = [
    ['min', histogram[0]?.[0] ?? 0],
    ...[50, 90, 95, 99].map((at) => [`p${at}`, percentileOf(histogram, at)] as const),
    ['max', longestOf(histogram)],
  ] as const;
  return figures.map(([name, length]) => (
    <span key={name}>
      {name} <b>{grouped(length)}</b>
    </span>
  ));
}
