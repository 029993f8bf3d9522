// Best-fit decreasing on a histogram. Identical packs are handled together, so the cost depends on
// the number of distinct lengths and not on the number of rows.
import { countOf, type Histogram } from '../../profile/histogram.js';
import { tokensOf, type Capacity, type Pattern } from './pattern.js';

/** A linked list of what a pack holds. Packs that were identical until now share its tail. */
interface Contents {
  length: number;
  count: number;
  rest?: Contents;
}

interface Open {
  packs: number;
  capacity: number;
  slots: number;
  contents?: Contents;
}

function toPattern({ packs, contents }: Open): Pattern {
  const lengths: Histogram = [];
  for (let own = contents; own; own = own.rest) {
    // The list is in order of rising length, unless the pack came from `started`.
    const before = lengths.findLastIndex(([length]) => length <= own.length);
    if (lengths[before]?.[0] === own.length) lengths[before][1] += own.count;
    else lengths.splice(before + 1, 0, [own.length, own.count]);
  }
  return { packs, lengths };
}

/**
 * Packs `histogram` into the free space of the `started` packs, and then into new ones. The
 * histogram must not contain the length 0.
 */
export function bestFit(
  histogram: Histogram,
  { width, segments }: Capacity,
  started: readonly Pattern[] = [],
): Pattern[] {
  const full: Open[] = [];
  /** Open packs, by the histogram index of the longest length that still fits in them. */
  const waiting: (Open[] | undefined)[] = [];
  /** The packs that can take the current length. The one with the least free space is last. */
  const fitting: Open[] = [];
  let current = histogram.length;
  const file = (open: Open): void => {
    let [low, high] = [0, open.slots > 0 ? histogram.length : 0];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (histogram[middle]![0] <= open.capacity) low = middle + 1;
      else high = middle;
    }
    (low === 0 ? full : low > current ? fitting : (waiting[low - 1] ??= [])).push(open);
  };
  for (const { packs, lengths } of started) {
    const contents = lengths.reduce<Contents | undefined>(
      (rest, [length, count]) => ({ length, count, rest }),
      undefined,
    );
    file({
      packs,
      capacity: width - tokensOf(lengths),
      slots: segments - countOf(lengths),
      contents,
    });
  }

  while (current-- > 0) {
    for (const open of waiting[current]?.toSorted((a, b) => b.capacity - a.capacity) ?? [])
      fitting.push(open);
    for (let [length, left] = histogram[current]!; left > 0;) {
      const open = fitting.pop() ?? { packs: Infinity, capacity: width, slots: segments };
      const count = Math.min(left, open.slots, Math.floor(open.capacity / length));
      const packs = Math.min(open.packs, Math.floor(left / count));
      if (open.contents && packs < open.packs) fitting.push({ ...open, packs: open.packs - packs });
      file({
        packs,
        capacity: open.capacity - length * count,
        slots: open.slots - count,
        contents: { length, count, rest: open.contents },
      });
      left -= packs * count;
    }
  }
  return [...full, ...fitting].map(toPattern);
}
