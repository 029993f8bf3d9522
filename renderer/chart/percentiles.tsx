// The percentile markers. Their labels are drawn over the lines that the user drags.
import type { ReactNode } from 'react';
import { percentileOf } from '../../app/profile/histogram.js';
import type { Track } from '../state/tracks.js';
import { MARGIN } from './plot.js';
import type { LengthScale } from './scale.js';

const PERCENTS = [50, 90, 95, 99];
const LABEL_PIXELS = 30;
const LINE_PIXELS = 14;

interface Mark {
  at: number;
  names: string[];
}

export function percentileMarks({ histogram }: Track, scale: LengthScale): Mark[] {
  const marks: Mark[] = [];
  for (const percent of histogram.length > 1 ? PERCENTS : []) {
    const at = scale.at(percentileOf(histogram, percent));
    if (at === marks.at(-1)?.at) marks.at(-1)!.names.push(`p${percent}`);
    else if (at >= 0 && at <= 1) marks.push({ at, names: [`p${percent}`] });
  }
  return marks;
}

/** A name that would touch the one before goes a line lower. None passes the chart's margin. */
export function PercentileNames({ marks, pixels }: { marks: Mark[]; pixels: number }): ReactNode {
  let [line, endOfLast] = [0, -Infinity];
  return marks.map(({ at, names }) => {
    const left = Math.min(at * pixels, pixels + MARGIN.right - LABEL_PIXELS * names.length);
    line = left < endOfLast ? line + 1 : 0;
    endOfLast = left + LABEL_PIXELS * names.length;
    const style = { left, top: 4 + line * LINE_PIXELS };
    return (
      <span key={at} className="percentile" style={style} aria-hidden>
        {names.join(' ')}
      </span>
    );
  });
}
