// A table of readings from several machines, patients or places.
import { stepsOf } from '../clock.js';
import { classLabel, isCategory, LABEL_NAME } from '../labels.js';
import { matrixSteps, sequenceSteps } from '../moment.js';
import { freeName, mention, namesOf, term, type Offer } from '../offer.js';
import { besideText } from '../prose.js';
import type { Sample } from '../sample.js';
import type { SampledColumn } from '../sampled-column.js';
import { least, mean, shareOf } from '../statistics.js';
import { states } from '../states.js';
import { keyText } from '../timeline-text.js';
import { timelineOf, type Timeline } from '../timeline.js';
import { forecast } from './series.js';

const WINDOW = 30;
/** With fewer keys than this, a split by key would leave too few to judge a model by. */
const LEAST_KEYS = 20;

function wholeSequences(sample: Sample, timeline: Timeline): Offer {
  const { keys, clock, grouping, measures, categories, statics } = timeline;
  const classes = statics.filter(isCategory);
  const column = classes.find((own) => own.isNamed(LABEL_NAME)) ?? classes.at(-1);
  const kept = statics.filter((own) => own === column || own.isNumeric);
  const label =
    column &&
    classLabel(
      sample,
      column,
      grouping.groups.map(([row]) => row!),
    );
  const ids = keys.filter(({ isNumeric }) => isNumeric);
  const matrix = matrixSteps(sample, measures, namesOf([...ids, ...categories, ...kept]));
  return {
    title: `A matrix of readings for each ${mention(...keys)}`,
    reason: `${keyText(timeline)} Each example has ${mention(...measures)} at each step, scaled by the training split${column ? `, and its one ${mention(column)}` : ''}. No ${mention(...keys)} is in two splits.`,
    steps: [
      ...sequenceSteps(sample, namesOf(keys), clock, kept),
      ...matrix.steps,
      ...categories.map(({ name }) => ({ vocab: name })),
      ...(label?.steps ?? []),
    ],
    keeps: [...categories, ...kept],
    shares: { examples: grouping.keyCount, stratify: label?.stratify },
  };
}

/** Whether some reading moves the same way toward the end of nearly every sequence. */
function wearsOut({ grouping, measures, clock }: Timeline): boolean {
  return measures.some((column) => {
    const drifts = grouping
      .series(column, clock)
      .map((own) => mean(own.slice(-5)) - mean(own.slice(0, 5)));
    return [1, -1].some((sign) => shareOf(drifts, (drift) => drift * sign > 0) >= 0.85);
  });
}

/** `countdown` is a column that holds the steps that are left. */
function stepsLeft(sample: Sample, timeline: Timeline, countdown?: SampledColumn): Offer {
  const { keys, clock, grouping } = timeline;
  const measures = timeline.measures.filter((column) => column !== countdown);
  const left = countdown?.name ?? freeName(sample, 'left');
  const time = term(clock!.columns[0]!);
  const ids = namesOf(keys.filter(({ isNumeric }) => isNumeric));
  // The sample may hold only a part of a few sequences.
  const lengths = grouping.groups.map(({ length }) => length).toSorted((a, b) => a - b);
  const size = Math.min(WINDOW, Math.max(least(lengths), Math.floor(grouping.rowsEach / 2)));
  return {
    title: `Windows of readings, to predict how long each ${mention(...keys)} has left`,
    reason: `${keyText(timeline)} Each example is ${size} steps of ${mention(...measures)}, scaled by the training split. Its target is ${countdown ? `${mention(countdown)}, which counts down` : 'the time to the last row, which is right if each ran until it failed'}. No ${mention(...keys)} is in two splits.`,
    steps: [
      ...sequenceSteps(sample, namesOf(keys), clock),
      ...(countdown ? [] : [{ derive: { [left]: `max(${time}) - ${time}` } }]),
      ...matrixSteps(sample, measures, [...ids, left]).steps,
      { window: { size, target: left, short: 'keep' } },
    ],
    settings: { strategy: 'pad' },
    shares: { examples: grouping.keyCount },
  };
}

export function sensors(sample: Sample): Offer[] {
  const timeline = timelineOf(sample);
  if (!timeline || timeline.keys.length === 0 || timeline.measures.length === 0) return [];
  const { clock, grouping, measures, statics, categories, isRegular, item } = timeline;
  if (item) return [];
  const offers = [wholeSequences(sample, timeline)];
  const isLabelled = [...statics, ...categories].some(isCategory);
  const lengths = new Set(grouping.groups.map(({ length }) => length));
  if (isRegular && grouping.rowsEach >= 20) {
    const countdown = measures.find((column) =>
      grouping
        .series(column, clock)
        .every(
          (own) =>
            stepsOf(own).every((step) => step === -1 || step === 0) &&
            (own.length < 2 || own.at(-1)! < own[0]!),
        ),
    );
    const isFirst =
      (clock!.isCalendar && !isLabelled) ||
      (grouping.keyCount < LEAST_KEYS && !isLabelled && lengths.size === 1);
    offers.splice(isFirst ? 0 : 1, 0, forecast(sample, timeline));
    if (countdown && measures.length > 1) offers.unshift(stepsLeft(sample, timeline, countdown));
    else if (!clock!.isCalendar && clock!.columns[0]!.isNumeric && lengths.size > 2)
      offers.splice(!isLabelled && wearsOut(timeline) ? 0 : 1, 0, stepsLeft(sample, timeline));
  }
  return besideText(sample, [...states(sample, timeline), ...offers]);
}
