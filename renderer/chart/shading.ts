import type { Histogram } from '../../app/profile/histogram.js';
import type { Layout } from '../state/layout.js';

export interface Cells {
  real: number;
  padding: number;
  lost: number;
}

/** Counts the real, padding and lost cells that the layout gives these lengths on one axis. */
export function cellsOf(lengths: Histogram, layout: Layout): Cells {
  const { limit, widths, overflow, overlap, meanPadding } = layout;
  const cells = { real: 0, padding: 0, lost: 0 };
  const keep = (length: number, count: number): void => {
    cells.real += length * count;
    cells.padding += ((widths.find((width) => width >= length) ?? length) - length) * count;
  };
  for (const [length, count] of lengths) {
    if (length <= limit) keep(length, count);
    else if (overflow === 'drop') cells.lost += length * count;
    else if (overflow === 'split') {
      const stride = Math.max(1, limit - overlap);
      const whole = Math.ceil((length - limit) / stride);
      keep(limit, whole * count);
      keep(length - whole * stride, count);
    } else {
      keep(limit, count);
      cells.lost += (length - limit) * count;
    }
  }
  if (meanPadding) cells.padding = (cells.real * meanPadding) / (1 - meanPadding);
  return cells;
}
