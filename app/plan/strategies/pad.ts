// Every record is padded to one shape.
import { counted, grouped, percent, quoted } from '../../base/wording.js';
import { USE_BUCKETS, type Notice } from '../../config/advice.js';
import { countOf, longestOf, meanOf, percentileOf } from '../../profile/histogram.js';
import { COSTS, DEFAULT_BUCKETS, optimalWidths, totalCost, widthFor } from '../optimal-widths.js';
import { findRow, type PlanInput } from '../shapes.js';
import type { Plan } from '../types.js';
import type { StrategyModule } from './strategy.js';

/** The longest row is an outlier if padding to it leaves less than this share of real cells. */
const LEAST_REAL = 0.02;
/** A row is listed with the outlier if it has at least this share of the outlier's length. */
const OUTLIER_SHARE = 0.5;

/**
 * Warns of one very long row. Padding every row to it can make the output a thousand times larger.
 */
function noticeOutlier(
  { main, dimensions, columns, efficiency, ledger }: Plan,
  input: PlanInput,
): Notice[] {
  if (main === null || efficiency >= LEAST_REAL) return [];
  const { column: name, axis } = dimensions[main]!.members[0]!;
  const column = columns.findIndex((own) => own.name === name);
  const { lengths } = input.statistics[column]!.axes[axis]!;
  const [longest, usual] = [longestOf(lengths), percentileOf(lengths, 95)];
  if ((dimensions[main]!.limit ?? longest) !== longest || usual > longest * LEAST_REAL) return [];
  const { place } = findRow(input, [[column, axis]], ([length]) => length === longest)!;
  const bucketed =
    (meanOf(lengths) * countOf(lengths)) /
    totalCost(lengths, optimalWidths(lengths, DEFAULT_BUCKETS), COSTS.cells);
  const from = Math.ceil(longest * OUTLIER_SHARE);
  return [
    {
      text:
        `${place}: ${quoted(name)} has length ${grouped(longest)}, where 95% of rows have at most ${grouped(usual)}. Padding all to that takes ` +
        `${counted(ledger.columns[column]!.padding, 'pad cell')}, and leaves ${percent(efficiency)} real. With --strategy bucket, ${percent(bucketed)} of that axis is real and nothing is lost.`,
      rows: { kind: 'longest', spans: [{ column: name, axis, from, to: longest }] },
      fixes: [USE_BUCKETS],
    },
  ];
}

export const pad: StrategyModule = {
  pads: true,
  hasBuckets: false,
  packs: false,
  widthOf: ({ dimension, longestOfAll }, { dimensions }, { multipleOf }) =>
    widthFor(dimensions[dimension]!.limit ?? longestOfAll, multipleOf),
  missingSetting: ({ dimensions }, dimension) =>
    dimensions[dimension]!.limit === null ? 'length' : undefined,
  notices: noticeOutlier,
};
