// An event log that says only whose each event is, and when.
import { sequenceSteps } from '../moment.js';
import { freeName, mention, namesOf, term, type Offer } from '../offer.js';
import { isFreeText } from '../prose.js';
import type { Sample } from '../sample.js';
import { keyText } from '../timeline-text.js';
import { timelineOf } from '../timeline.js';

export function arrivals(sample: Sample): Offer[] {
  const timeline = timelineOf(sample);
  if (!timeline?.clock || timeline.item || timeline.measures.length > 0) return [];
  const { keys, clock, grouping } = timeline;
  const [time, finer] = clock.columns;
  if (keys.length === 0 || finer || clock.isUnsortable || sample.columns.some(isFreeText))
    return [];
  const gaps = freeName(sample, 'gaps');
  const number = time!.isString ? `seconds(${term(time!)})` : term(time!);
  return [
    {
      title: `The time between the events of each ${mention(...keys)}`,
      reason: `${keyText(timeline)} Each example has the time from each event to the next, as log(1 + x). No ${mention(...keys)} is in two splits.`,
      steps: [
        ...sequenceSteps(sample, namesOf(keys), clock),
        { derive: { [gaps]: `log1p(diff(${number}))` } },
        { select: [...namesOf(keys.filter(({ isNumeric }) => isNumeric)), gaps] },
      ],
      shares: { examples: grouping.keyCount },
    },
  ];
}
