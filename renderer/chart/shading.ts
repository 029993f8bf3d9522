import type { Histogram } from '../../app/profile/histogram.js';
import type { Layout } from '../state/layout.js';

export interface Cells {
  real: number;
  padding: number;
  lost: number;
}

/** What becomes of some lengths along one axis. */
export function cellsOf(lengths: Histogram, { limit, widths, overflow }: Layout): Cells {
  const cells = { real: 0, padding: 0, lost: 0 };
  const keep = (length: number, count: number): void => {
    cells.real += length * count;
    cells.padding += ((widths.find((width) => width >= length) ?? length) - length) * count;
  };
  for (const [length, count] of lengths) {
    if (length <= limit) keep(length, count);
    else if (overflow === 'drop') cells.lost += length * count;
    else if (overflow === 'split') {
      keep(limit, Math.floor(length / limit) * count);
      if (length % limit > 0) keep(length % limit, count);
    } else {
      keep(limit, count);
      cells.lost += (length - limit) * count;
    }
  }
  return cells;
}
