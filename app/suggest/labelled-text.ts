// What the jobs that label a text have in common.
import type { StepItem } from '../config/step-item.js';
import { classIds, type Label } from './labels.js';
import { mention, namesOf, term, type Offer } from './offer.js';
import type { Sample } from './sample.js';
import type { SampledColumn } from './sampled-column.js';

/** With fewer different texts, splits that keep equal ones together could come out empty. */
const LEAST_KEPT_TOGETHER = 50;

/**
 * The label's steps, and shares under which the rows that have the same `text` stay together. Those
 * steps must come before `text` is replaced, since the shares are drawn at the first that learns.
 */
export function labelling(
  sample: Sample,
  text: SampledColumn,
  label: Label,
): { steps: StepItem[] } & Pick<Offer, 'shares'> {
  const [column] = label.columns as [SampledColumn];
  const repeats =
    text.distinct < sample.rows && text.distinct >= LEAST_KEPT_TOGETHER && !text.hasNulls;
  if (
    !repeats ||
    label.kind === 'score' ||
    label.columns.length > 1 ||
    column.info.dtype === 'bool'
  )
    return { steps: label.steps, shares: { examples: sample.totalRows, stratify: label.stratify } };
  return {
    steps: label.kind === 'class' ? [classIds(sample, column)] : label.steps,
    shares: { examples: sample.totalRows, keepTogether: text.name },
  };
}

/** The same job without the rows that are repeated or have no label, if the sample has any. */
export function cleaned(
  sample: Sample,
  offer: Offer,
  texts: readonly SampledColumn[],
  label?: Label,
): Offer[] {
  const rows = sample.fileOfRow.map((_, row) =>
    JSON.stringify(texts.map(({ cells }) => cells[row])),
  );
  const repeats = new Set(rows).size < rows.length;
  const column = label?.kind === 'class' ? label.columns[0]! : undefined;
  const isUnlabelled = column?.info.range?.[0] === -1 && column.counts.get(-1)! < sample.rows / 20;
  const faults = [
    ...(repeats ? [`repeat an earlier row's ${mention(...texts)}`] : []),
    ...(isUnlabelled ? [`have -1 in ${mention(column)}, which often stands for no label`] : []),
  ];
  if (faults.length === 0) return [];
  const steps = [
    ...(isUnlabelled ? [{ filter: `${term(column)} >= 0` }] : []),
    ...(repeats ? [{ dedupe: namesOf(texts) }] : []),
    ...offer.steps,
  ];
  const reason = `Some rows ${faults.join(', and some ')}. This removes them first.`;
  return [{ ...offer, title: `${offer.title}, after cleaning`, reason, steps }];
}
