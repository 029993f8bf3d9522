import type { ReactNode } from 'react';
import { longestOf, type Histogram } from '../../app/profile/histogram.js';

const BARS = 12;
const HEIGHT = 16;

export function Sparkline({ histogram }: { histogram: Histogram }): ReactNode {
  const shortest = histogram[0]?.[0] ?? 0;
  const step = Math.ceil((longestOf(histogram) - shortest + 1) / BARS);
  const counts: number[] = [];
  for (const [length, count] of histogram) {
    const bar = Math.floor((length - shortest) / step);
    counts[bar] = (counts[bar] ?? 0) + count;
  }
  const most = Math.max(...counts.filter(Boolean));
  const bars = counts.map(
    (count, bar) => `M${bar + 0.5} ${HEIGHT}v${-1 - ((HEIGHT - 1) * count) / most}`,
  );
  return (
    <svg
      className="sparkline"
      viewBox={`0 0 ${Math.max(4, counts.length)} ${HEIGHT}`}
      preserveAspectRatio="none"
      aria-hidden
    >
      <path d={bars.join('')} />
    </svg>
  );
}
