// Best fit by falling length, on a histogram: packs that are alike move as one, so the cost follows
// the number of distinct lengths and not of rows.
import { countOf, type Histogram } from '../../profile/histogram.js';
import { tokensOf, type Capacity, type Pattern } from './pattern.js';

/** A list that shares its tail with the packs that it was parted from. */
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
    // They come by rising length, unless the pack was started elsewhere.
    const before = lengths.findLastIndex(([length]) => length <= own.length);
    if (lengths[before]?.[0] === own.length) lengths[before][1] += own.count;
    else lengths.splice(before + 1, 0, [own.length, own.count]);
  }
  return { packs, lengths };
}

/** Packs `histogram`, which has no length of 0, into what `started` leave and then into new packs. */
export function bestFit(
  histogram: Histogram,
  { width, segments }: Capacity,
  started: readonly Pattern[] = [],
): Pattern[] {
  const full: Open[] = [];
  /** By the longest length that they can take. */
  const waiting: (Open[] | undefined)[] = [];
  /** Those that can take the current length, the tightest last. */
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
