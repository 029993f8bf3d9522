// Rows that are examples already. They get no steps, unless some of their values are not yet numbers.
import type { StepItem } from '../../config/step-item.js';
import { classIds, findLabel, ID_NAME, isCategory, isLabelSet } from '../labels.js';
import { mention, namesOf, type Offer } from '../offer.js';
import { isProse, mainTextOf } from '../prose.js';
import type { Sample } from '../sample.js';
import type { SampledColumn } from '../sampled-column.js';

/** The step that makes a list of cells such as `3 17 25`. */
function separated(column: SampledColumn): StepItem | undefined {
  const by = [' ', ',', ';', '|'].find(
    (own) =>
      column.matching(new RegExp(String.raw`^\s*-?[\d.]+([${own}]\s*-?[\d.]+)*\s*$`)) === 1 &&
      column.matching(new RegExp(`\\d[${own}]`)) > 0.3,
  );
  const dtype = column.matching(/\./) > 0 ? 'float32' : 'int64';
  return by && column.rank === 0 ? { separate: { column: column.name, by, dtype } } : undefined;
}

export function rowsAsTheyAre(sample: Sample): Offer {
  const { columns } = sample;
  const lists = columns.filter((own) => own.rank > 0 || separated(own));
  const hasNumericLists = lists.some((own) => own.isNumeric);
  const label = findLabel(sample, lists);
  // Without its words, a table such as one of word pairs and their scores would hold only the target.
  const needsWords = columns.filter((own) => own.isNumeric || isCategory(own)).length <= 1;
  const stepFor = (column: SampledColumn): StepItem | undefined => {
    if (!column.isString || (lists.includes(column) && column.rank === 0)) return separated(column);
    if (column.rank > 0)
      return column.words < 2.5 && !hasNumericLists ? { vocab: column.name } : undefined;
    const isFeature =
      lists.length === 0 &&
      (isCategory(column) || (needsWords && !isProse(column))) &&
      column.distinct > 1 &&
      !column.isNamed(ID_NAME);
    const isLabel = column === label?.columns[0] && label.kind === 'class';
    return isLabel || isFeature ? classIds(sample, column, isLabel && !column.hasNulls) : undefined;
  };
  const changed = columns.filter(stepFor);
  const usable = columns.filter((own) => own.isNumeric || changed.includes(own));
  const kept =
    usable.length > 0 && !columns.some(({ info }) => info.dtype === 'bytes') ? usable : columns;
  const leftOut = columns.filter((own) => !kept.includes(own));
  const varying = kept.filter(
    (own) => lists.includes(own) && (own.rank !== 1 || new Set(own.lengths).size > 1),
  );
  const reasons = [
    changed.length > 0
      ? `Each row is an example already, and ${mention(...changed)} must only become numbers.`
      : 'Each row is an example already, so no step is needed.',
    varying.length > 0 ? `Rows of like length in ${mention(...varying)} are batched together.` : '',
    leftOut.length > 0 ? `It leaves out ${mention(...leftOut)}, which a model cannot take.` : '',
  ];
  return {
    title: changed.length > 0 ? 'Turn the text into numbers' : 'Use the rows as they are',
    reason: reasons.filter(Boolean).join(' '),
    steps: changed.map((own) => stepFor(own)!),
    keeps: kept,
    settings: {
      columns: leftOut.length > 0 ? namesOf(kept) : undefined,
      strategy: varying.length > 0 ? 'bucket' : 'pad',
    },
    shares: {
      examples: sample.totalRows,
      stratify: label && kept.includes(label.columns[0]!) ? label.stratify : undefined,
    },
  };
}

/** Lists of numbers are what a model takes, whatever text lies beside them. */
export function ready(sample: Sample): Offer[] {
  const isLabels = (column: SampledColumn): boolean =>
    mainTextOf(sample) !== undefined && isLabelSet(column);
  const isReady = sample.columns.some((own) => own.rank > 0 && own.isNumeric && !isLabels(own));
  return isReady ? [{ ...rowsAsTheyAre(sample), isFinal: true }] : [];
}
