// Rows of similar length share a bucket, and each bucket is padded to widths of its own.
import { quoted } from '../../base/wording.js';
import type { Notice } from '../../config/advice.js';
import type { Config, Settings } from '../../config/schema.js';
import { MOST_BUCKETS } from '../../config/values.js';
import { gridWidths, stripWidths } from '../grid-widths.js';
import { keptLengths } from '../kept-lengths.js';
import { COSTS, DEFAULT_BUCKETS, optimalWidths, widthFor } from '../optimal-widths.js';
import { bucketAxes, type PlanInput } from '../shapes.js';
import { dimensionName, type Plan, type Rules } from '../types.js';
import type { StrategyModule } from './strategy.js';

function chooseWidths(rules: Rules, { data, config }: PlanInput): void {
  const { main, second } = rules;
  const isGiven = rules.widths.length > 0;
  if (main === null || (isGiven && (second === null || rules.fixedWidths[second]))) return;
  const count = config.buckets ?? DEFAULT_BUCKETS;
  if (second === null) {
    rules.widths = optimalWidths(
      keptLengths(data, rules, main),
      count,
      config.multipleOf,
      COSTS[config.bucketCost],
    );
    return;
  }
  const pairs = (isGiven ? stripWidths : gridWidths)(data, rules, count, config);
  rules.widths = pairs.map(([width]) => width);
  rules.fixedWidths[second] = pairs.map(([, width]) => width);
}

function noticeAxes(plan: Plan, { config: { bucketBy } }: PlanInput): Notice[] {
  const { main, second, dimensions, columns } = plan;
  if (main === null) return [{ text: 'No column varies in length, so there is one bucket.' }];
  if (bucketBy === undefined && second !== null) return [];
  if (dimensions.length > 1 && bucketBy === undefined) {
    const name = quoted(dimensionName(plan, dimensions[main]!));
    const text = `The buckets follow ${name}, which padding wastes most on. --bucket-by names another axis.`;
    return [{ text }];
  }
  const names = columns.map(({ name }) => name);
  if (second !== null || bucketAxes(bucketBy, names).length < 2) return [];
  return [
    {
      text: 'Given widths are of one axis, so the buckets follow only the first of --bucket-by. With --buckets as well, they follow both.',
      fixes: [
        {
          label: 'Follow both',
          change: {
            buckets: Math.min(MOST_BUCKETS, 2 * plan.buckets.length),
            otherWidths: undefined,
          },
        },
      ],
    },
  ];
}

function pinWidths(plan: Plan, { bucketCost }: Config): Settings {
  const { main, second, dimensions, buckets } = plan;
  if (main === null) return {};
  const nameOf = (dimension: number): string => dimensionName(plan, dimensions[dimension]!);
  const others = [...dimensions.keys()].filter((dimension) => dimension !== main);
  return {
    widths: plan.widths,
    otherWidths: new Map(
      others.map((dimension) => [
        nameOf(dimension),
        buckets.map(({ widths }) => widths[dimension]!),
      ]),
    ),
    bucketBy: (second === null ? [main] : [main, second]).map(nameOf).join(),
    bucketCost: bucketCost === 'cells' ? undefined : bucketCost,
  };
}

export const bucket: StrategyModule = {
  pads: true,
  hasBuckets: true,
  packs: false,
  prepare: chooseWidths,
  widthOf({ dimension, bucket: index, longest, longestOfAll }, rules, { multipleOf }) {
    if (dimension === rules.main) return rules.widths[index]!;
    // An empty bucket gets the overall longest length, so that a pinned plan suits other sources.
    return rules.fixedWidths[dimension]?.[index] ?? widthFor(longest ?? longestOfAll, multipleOf);
  },
  missingSetting({ main, fixedWidths }, dimension, { widths, otherWidths }) {
    if (dimension === main) return widths ? undefined : 'widths';
    return otherWidths && fixedWidths[dimension] ? undefined : 'other-widths';
  },
  notices: noticeAxes,
  pin: pinWidths,
};
