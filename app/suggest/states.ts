// Readings with a label at each moment, such as an activity or a fault, which lasts for a while.
import { LABEL_NAME } from './labels.js';
import { matrixSteps, sequenceSteps } from './moment.js';
import { mention, namesOf, type Offer } from './offer.js';
import { hasOwnSplits, type Sample } from './sample.js';
import type { SampledColumn } from './sampled-column.js';
import { shareOf } from './statistics.js';
import type { Timeline } from './timeline.js';

const MOST_SIZE = 64;
const LEAST_ROWS = 40;
/** With fewer keys than this, the end of each key's time is held out, and not whole keys. */
const LEAST_KEYS = 10;

/** Windows of the readings, each with the label at its end. */
export function states(sample: Sample, timeline: Timeline): Offer[] {
  const { keys, clock, grouping, measures, categories } = timeline;
  const lasts = ({ cells }: SampledColumn): boolean =>
    shareOf(
      grouping.groups.flatMap((rows) =>
        rows.slice(1).map((row, at) => cells[row] === cells[rows[at]!]),
      ),
      Boolean,
    ) > 0.9;
  const complete = categories.filter(({ hasNulls }) => !hasNulls);
  const state = complete.find((own) => own.isNamed(LABEL_NAME)) ?? complete.find(lasts);
  if (!state || grouping.rowsEach < LEAST_ROWS) return [];
  const size = Math.min(MOST_SIZE, Math.floor(grouping.rowsEach / 10));
  const splitsInTime = grouping.keyCount < LEAST_KEYS && !hasOwnSplits(sample);
  const ids = namesOf(keys.filter(({ isNumeric }) => isNumeric));
  const [stack, select, ...learning] = matrixSteps(sample, measures, [...ids, state.name]).steps;
  const split = splitsInTime
    ? 'The last fifth of the time is held out.'
    : keys.length > 0
      ? `No ${mention(...keys)} is in two splits.`
      : '';
  return [
    {
      title: `Windows of readings, to tell ${mention(state)}`,
      reason:
        `The rows are readings in time, each with its ${mention(state)}. Each example is ${size} steps of ${mention(...measures)}, scaled by the training split, and its target is ${mention(state)} at the last. ${split}`.trim(),
      steps: [
        ...sequenceSteps(sample, namesOf(keys), clock),
        stack!,
        select!,
        ...(splitsInTime ? [{ holdout: { validation: '10%', test: '10%' } }] : []),
        ...learning,
        ...(state.isString ? [{ vocab: state.name }] : []),
        { window: { size, target: state.name, ...(keys.length > 0 && { short: 'keep' }) } },
      ],
      settings: { strategy: 'pad' },
      // Beside dates, a name that lasts is more often a season or a place than what is to be told.
      isDoubtful: clock?.isCalendar && !state.isNamed(LABEL_NAME),
      shares: splitsInTime ? undefined : { examples: grouping.keyCount },
    },
  ];
}
