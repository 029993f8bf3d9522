import type { ReactNode } from 'react';
import { grouped } from '../../app/base/wording.js';
import type { Grid } from '../state/layout.js';
import { share, spanText } from './plot.js';
import { inView, type LengthScale } from './scale.js';

/** With more buckets than this, the edges' numbers would cover the chart. */
const MOST_NUMBERED = 16;

/**
 * The bucket edges on the second of two axes. Each is drawn across its own strip of the first axis
 * if the chart has a scale for that, and else across the whole chart.
 */
export function GridEdges(props: {
  grid?: Grid;
  first?: LengthScale;
  second: LengthScale;
  /** The second axis runs upwards. */
  vertical?: boolean;
}): ReactNode {
  const { grid, first, second, vertical } = props;
  if (!grid) return null;
  const { axes, buckets } = grid;
  const widest = Math.max(...buckets.map(([, width]) => width));
  return buckets.map(([strip, width], at) => {
    const from = (buckets.findLast(([other]) => other < strip)?.[0] ?? -1) + 1;
    const [start, end] = first ? [first.at(from - 0.5), first.at(strip + 0.5)].map(inView) : [0, 1];
    const place = second.at(width + 0.5);
    if (width === widest || place !== inView(place) || start === end) return null;
    const [along, span] = [share(start!), share(end! - start!)];
    return (
      <div
        key={at}
        role="img"
        aria-label={`Bucket edge of ${axes[1]} at ${grouped(width)}, where ${axes[0]} is ${spanText([from, strip])}`}
        className={vertical ? 'grid-edge vertical' : 'grid-edge'}
        style={
          vertical
            ? { bottom: share(place), left: along, width: span }
            : { left: share(place), bottom: along, height: span }
        }
      >
        {first && buckets.length <= MOST_NUMBERED && <span>{grouped(width)}</span>}
      </div>
    );
  });
}
