// One long series in time.
import { grouped } from '../../base/wording.js';
import { matrixSteps, sequenceSteps } from '../moment.js';
import { mention, namesOf, type Offer } from '../offer.js';
import { besideText } from '../prose.js';
import { hasOwnSplits, type Sample } from '../sample.js';
import { keyText, orderText } from '../timeline-text.js';
import { states } from '../states.js';
import { timelineOf, type Timeline } from '../timeline.js';

const LEAST_ROWS = 20;
const MOST = { size: 48, horizon: 12 };

/** Windows of each key's readings, with the next readings as their target. */
export function forecast(sample: Sample, timeline: Timeline): Offer {
  const { keys, clock, grouping, measures, categories } = timeline;
  const rows = grouping.rowsEach;
  const size = Math.min(MOST.size, Math.floor(rows / 5));
  const horizon = Math.min(MOST.horizon, Math.max(1, Math.floor(rows / 40)));
  const splitsInTime = !hasOwnSplits(sample);
  const ids = namesOf(keys.filter(({ isNumeric }) => isNumeric));
  const { name, steps } = matrixSteps(sample, measures, ids);
  const [stack, select, ...learning] = steps;
  const evidence =
    keys.length > 0
      ? keyText(timeline)
      : `The rows are one series of ${grouped(sample.totalRows)} steps, and ${orderText(clock)}.`;
  return {
    title: `Windows, to forecast ${mention(...measures)}`,
    reason: `${evidence} Each example is ${size} steps, and its target is the next ${horizon}.${splitsInTime ? ' The last fifth of the time is held out, and the rest sets the scale.' : ''}${categories.length > 0 ? ` It leaves out ${mention(...categories)}.` : ''}`,
    steps: [
      ...sequenceSteps(sample, namesOf(keys), clock),
      stack!,
      select!,
      ...(splitsInTime ? [{ holdout: { validation: '10%', test: '10%' } }] : []),
      ...learning,
      { window: { size, target: name, horizon, ...(keys.length > 0 && { short: 'keep' }) } },
    ],
    settings: { strategy: 'pad' },
  };
}

export function series(sample: Sample): Offer[] {
  const timeline = timelineOf(sample);
  if (timeline?.keys.length !== 0 || timeline.measures.length === 0 || sample.rows < LEAST_ROWS)
    return [];
  return besideText(sample, [...states(sample, timeline), forecast(sample, timeline)]);
}
