// An event log: a row for each thing that a user did.
import type { StepItem } from '../../config/step-item.js';
import { sequenceSteps } from '../moment.js';
import { mention, namesOf, term, type Offer } from '../offer.js';
import { isFreeText } from '../prose.js';
import { hasOwnSplits, type Sample } from '../sample.js';
import { keyText } from '../timeline-text.js';
import { timelineOf } from '../timeline.js';

/** A history needs an item for each of three splits, and one to go by. */
const LEAST_FOR_HOLDOUT = 4;
/** The pipeline holds each value that gets an id, so more keys than this are left out. */
const MOST_KEY_IDS = 100_000;
const CORE = 5;

export function events(sample: Sample): Offer[] {
  const timeline = timelineOf(sample);
  if (!timeline?.item) return [];
  const { keys, clock, grouping, item, measures, categories } = timeline;
  const lists = [item, ...categories, ...measures];
  const [who, what] = [mention(...keys), mention(item)];
  const offer = (holdsOutLast: boolean): Offer => {
    // Where whole histories are held out, no id that train gave to a key would be of use.
    const named =
      holdsOutLast && grouping.keyCount <= MOST_KEY_IDS
        ? keys.filter(({ isString }) => isString)
        : [];
    const kept = keys.filter((key) => !key.isString || named.includes(key));
    const steps: StepItem[] = [
      ...sequenceSteps(sample, namesOf(keys), clock),
      { select: namesOf([...kept, ...lists]) },
      ...(holdsOutLast ? [{ holdout: { validation: 1, test: 1 } }] : []),
      ...[item, ...categories, ...named].map(({ name }) => ({ vocab: name })),
    ];
    const split = holdsOutLast
      ? 'The last two of each history are for validation and test.'
      : 'No history is in two splits.';
    return {
      title: holdsOutLast
        ? `A history for each ${who}, to predict the next ${what}`
        : `A whole history for each ${who}`,
      reason: `${keyText(timeline)} Each example is the ids of ${what} in that order.${hasOwnSplits(sample) ? '' : ` ${split}`}`,
      steps,
      keeps: lists,
      shares: holdsOutLast ? undefined : { examples: grouping.keyCount },
      isDoubtful: sample.columns.some(isFreeText),
    };
  };
  const canHoldOut = grouping.rowsEach >= LEAST_FOR_HOLDOUT && !hasOwnSplits(sample);
  const offers = canHoldOut ? [offer(true), offer(false)] : [offer(false)];
  const isRare = [keys[0]!, item].some(({ counts }) =>
    [...counts.values()].some((count) => count < CORE),
  );
  if (!isRare || grouping.rowsEach < CORE || item.values.length < item.distinct * 2) return offers;
  const where = [keys[0]!, item].map((column) => `count(${term(column)}) >= ${CORE}`).join(' and ');
  const cleaned = {
    ...offers[0]!,
    title: 'Histories without the rare ones',
    reason: `Some values of ${who} or ${what} have under ${CORE} rows, which is little to learn from. This removes those rows first.`,
    steps: [{ filter: { where, repeat: true } }, ...offers[0]!.steps],
  };
  return [...offers, cleaned];
}
