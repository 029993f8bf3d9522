// The report's pictures, as SVG.
import { counted, grouped } from '../base/wording.js';
import { longestOf, type Histogram } from '../profile/histogram.js';
import { markup, type Html } from './html.js';

const [WIDTH, HEIGHT, MARGIN, AXIS] = [760, 150, 24, 22];
const MOST_BARS = 128;
const PACK_HEIGHT = 9;

const pixels = (number: number): string => number.toFixed(1);

/** `widths` are drawn as lines, and what lies beyond `limit` as lost. */
export function histogramChart(
  label: string,
  histogram: Histogram,
  widths: readonly number[],
  limit: number,
): Html {
  const end = Math.max(longestOf(histogram), ...widths) + 1;
  const step = Math.ceil(end / MOST_BARS);
  const x = (length: number): number =>
    MARGIN + (length / (Math.ceil(end / step) * step)) * (WIDTH - 2 * MARGIN);
  const bins = new Map<number, { kept: number; over: number }>();
  for (const [length, count] of histogram) {
    const from = length - (length % step);
    if (!bins.has(from)) bins.set(from, { kept: 0, over: 0 });
    bins.get(from)![length > limit ? 'over' : 'kept'] += count;
  }
  const tallest = Math.max(...[...bins.values()].map(({ kept, over }) => kept + over));
  const bars = [...bins].map(([from, { kept, over }]) => {
    const bar = (kind: string, count: number): Html => {
      const height = Math.max(1, (count / tallest) * (HEIGHT - AXIS));
      return markup`<rect class="${kind}" x="${pixels(x(from))}" y="${pixels(HEIGHT - height)}" width="${pixels(Math.max(1, x(from + step) - x(from) - 1))}" height="${pixels(height)}"/>`;
    };
    const lengths = step > 1 ? `${grouped(from)} to ${grouped(from + step - 1)}` : grouped(from);
    return markup`<g><title>Length ${lengths}: ${grouped(kept + over)}</title>${over > 0 && bar('over', kept + over)}${kept > 0 && bar('real', kept)}</g>`;
  });
  let labelled = Infinity;
  const lines = [...new Set(widths)]
    .toSorted((a, b) => b - a)
    .map((width) => {
      const at = x(width + 1);
      const text =
        labelled - at > 8 * grouped(width).length + 6 &&
        markup`<text x="${pixels((labelled = at))}" y="11">${grouped(width)}</text>`;
      return markup`<line x1="${pixels(at)}" x2="${pixels(at)}" y1="15" y2="${HEIGHT}"/>${text}`;
    });
  const ticks = [
    ...new Set([0, 1, 2, 3, 4].map((quarter) => Math.round(((end - 1) * quarter) / 4))),
  ].map(
    (length) =>
      markup`<text x="${pixels(x(length + 0.5))}" y="${HEIGHT + 16}">${grouped(length)}</text>`,
  );
  return markup`<svg viewBox="0 0 ${WIDTH} ${HEIGHT + AXIS}" role="img" aria-label="${label}">${bars}${lines}${ticks}</svg>\n`;
}

export function packsChart(samples: readonly Histogram[], width: number): Html {
  const x = (cells: number): number => (cells / width) * WIDTH;
  const packs = samples.map((lengths, pack) => {
    const box = (kind: string, from: number, cells: number): Html =>
      markup`<rect class="${kind}" x="${pixels(x(from))}" y="${pack * PACK_HEIGHT}" width="${pixels(x(cells))}" height="${PACK_HEIGHT}"/>`;
    let used = 0;
    const segments = lengths.toReversed().map(([length, count]) =>
      // Sequences too narrow to tell apart are drawn as one box.
      x(length) < 3
        ? box('real', (used += length * count) - length * count, length * count)
        : Array.from({ length: count }, () => box('real', (used += length) - length, length)),
    );
    return [box('padding', 0, width), segments];
  });
  return markup`<svg class="packs" viewBox="0 0 ${WIDTH} ${samples.length * PACK_HEIGHT}" role="img" aria-label="${counted(samples.length, 'pack')}">${packs}</svg>\n`;
}
