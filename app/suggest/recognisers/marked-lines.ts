// Lines that start with their labels, as fastText has them: `__label__good A fine film`.
import { classLabel, severalLabels } from '../labels.js';
import { freeName, term, type Context, type Offer } from '../offer.js';
import type { Sample } from '../sample.js';
import { SampledColumn } from '../sampled-column.js';
import { classifying } from './classification.js';

const MARKS = String.raw`^((?:__label__\S+\s+)*__label__\S+)\s*`;

export function markedLines(sample: Sample, context: Context): Offer[] {
  const [text, other] = sample.columns;
  if (!text || other || text.matching(new RegExp(MARKS)) < 1) return [];
  const name = freeName(sample, 'label');
  const marks = text.cells.map((line) => new RegExp(MARKS).exec(line as string)?.[1] ?? '');
  const column = new SampledColumn({ ...text.info, name }, marks, false);
  const label = marks.some((own) => /\s/.test(own))
    ? severalLabels(column, ' ')
    : classLabel(sample, column);
  const parting = [
    { derive: { [name]: String.raw`replace(${term(text)}, "${MARKS}.*", "\1")` } },
    { derive: { [name]: `replace(${name}, "__label__", "")` } },
    { derive: { [text.name]: `replace(${term(text)}, "${MARKS}", "")` } },
  ];
  return classifying(sample, context, text, label).map((offer) => ({
    ...offer,
    steps: [...parting, ...offer.steps],
    isFinal: true,
  }));
}
