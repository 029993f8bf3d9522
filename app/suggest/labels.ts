// Finds what each row is labelled with: a class, several labels or a score.
import { counted } from '../base/wording.js';
import type { StepItem } from '../config/step-item.js';
import { splitOfWord } from '../sources/files/split-names.js';
import { TIME_NAME } from '../sources/time-patterns.js';
import type { Cell } from '../values/cell.js';
import { freeName, mention, namesOf } from './offer.js';
import { hasOwnSplits, isWhole, scalarsOf, type Sample } from './sample.js';
import type { SampledColumn } from './sampled-column.js';
import { best, least, mean, shareOf } from './statistics.js';

export const LABEL_NAME =
  /(^|[^a-z])(labels?|class(es)?|targets?|y|categor(y|ies)|sentiment|intent|tags?|outcome|activity|rating|stars|score|similarity)$/;
export const ID_NAME = /(^|[^a-z])(ids?|idx|index|uid|uuid|key)$/;
const MOST_CLASSES = 2000;
/** A value that is rarer than this may be drawn only into the held-out splits. */
const SAFE_COUNT = { stratified: 2, random: 10 };

export interface Label {
  kind: 'class' | 'several' | 'score';
  /** The column that holds it once `steps` have run. */
  name: string;
  columns: SampledColumn[];
  steps: StepItem[];
  /** Such as `"label" has 3 classes`. */
  evidence: string;
  stratify?: string;
}

/**
 * The step that numbers a column's classes from 0. Where a held-out row may have a class that the
 * training rows lack, that gets an id of its own, so that the job does not stop at it.
 */
export function classIds(sample: Sample, column: SampledColumn, isStratified = false): StepItem {
  const { name, distinct, counts } = column;
  const safeCount = SAFE_COUNT[isStratified && !hasOwnSplits(sample) ? 'stratified' : 'random'];
  if (least(counts.values()) >= safeCount) return { vocab: name };
  return {
    vocab: {
      column: name,
      ...(isWhole(sample) ? { first: 0, unknown: distinct } : { first: 1, unknown: 0 }),
    },
  };
}

/** Strings or integers that repeat, and are short enough to be the names of classes. */
export function isCategory(column: SampledColumn): boolean {
  const { distinct, values, isString, isInteger, info } = column;
  return (
    (isString || isInteger || info.dtype === 'bool') &&
    !info.timeUnit &&
    distinct <= Math.min(MOST_CLASSES, Math.max(2, values.length / 2)) &&
    column.words < 5
  );
}

/** Short lists in which nothing comes twice. */
export function isLabelSet(column: SampledColumn): boolean {
  const isSet = (cell: Cell): boolean => !Array.isArray(cell) || new Set(cell).size === cell.length;
  return (
    column.rank === 1 &&
    isCategory(column) &&
    mean(column.lengths) <= 6 &&
    column.cells.every(isSet)
  );
}

/** What stands between the labels in cells such as `3,17`. There are more such cells than labels. */
function separatorOf(column: SampledColumn): string | undefined {
  const isNamed = column.isNamed(LABEL_NAME);
  return [', ', ',', '|', '; ', ';', ...(isNamed ? [' '] : [])].find((by) => {
    const parts = new Set(column.texts.flatMap((text) => text.split(by)));
    const combinations = new Set(column.texts).size;
    return by === ' '
      ? combinations >= parts.size * 1.5
      : shareOf(column.texts, (text) => text.includes(by)) > 0.02 &&
          (combinations > parts.size || (isNamed && combinations > 0.8 * parts.size));
  });
}

export function severalLabels(column: SampledColumn, by?: string): Label {
  const { name } = column;
  const dtype = column.matching(/^\d{1,15}(\D{1,2}\d{1,15})*$/) === 1 ? { dtype: 'int64' } : {};
  return {
    kind: 'several',
    name,
    columns: [column],
    steps: [
      ...(by ? [{ separate: { column: name, by, ...dtype } }] : []),
      { 'multi-hot': { column: name, unknown: 'drop' } },
    ],
    evidence: `${mention(column)} lists its labels`,
  };
}

/** `rows` has one row of each example, where an example is made of several. */
export function classLabel(sample: Sample, whole: SampledColumn, rows?: readonly number[]): Label {
  const column = rows ? whole.ofRows(rows) : whole;
  const { name, info, hasNulls, isString, distinct } = column;
  const needsIds = isString || (info.range?.[0] ?? 0) < 0;
  const count = info.classNames?.length ?? distinct;
  return {
    kind: 'class',
    name,
    columns: [column],
    steps: needsIds ? [classIds(sample, column, !hasNulls)] : [],
    evidence: `${mention(column)} has ${count > 1 ? counted(count, 'value') : 'its class'}`,
    stratify: hasNulls ? undefined : name,
  };
}

function labelIn(sample: Sample, column: SampledColumn): Label | undefined {
  if (column.rank > 0) return isLabelSet(column) ? severalLabels(column) : undefined;
  const by = column.isString && separatorOf(column);
  if (by) return severalLabels(column, by);
  const isNamed = column.isNamed(LABEL_NAME);
  // The start of a file that is sorted by its label has just one.
  const varies = column.distinct > 1 || isNamed || (!isWhole(sample) && column.isInteger);
  const isClass = isCategory(column) || (isNamed && column.isString && column.words < 5);
  if (isClass && varies) return classLabel(sample, column);
  if (!column.isNumeric || !varies || (column.isInteger && !isNamed)) return undefined;
  const evidence = `${mention(column)} has a number for it`;
  return { kind: 'score', name: column.name, columns: [column], steps: [], evidence };
}

function flagColumns(sample: Sample, inputs: readonly SampledColumn[]): Label | undefined {
  const others = scalarsOf(sample).filter((column) => !inputs.includes(column));
  const columns = others.filter(
    ({ isNumeric, values }) =>
      isNumeric && values.every((value) => Number(value) === 0 || Number(value) === 1),
  );
  if (columns.length < 3 || columns.length * 2 < others.length) return undefined;
  const name = freeName(sample, 'labels');
  const steps = [{ stack: { into: name, columns: namesOf(columns) } }];
  return { kind: 'several', name, columns, steps, evidence: `${mention(...columns)} are 0 or 1` };
}

/** The label of the rows, among the columns other than `inputs`. */
export function findLabel(sample: Sample, inputs: readonly SampledColumn[]): Label | undefined {
  const labels = sample.columns
    .filter(
      (column) =>
        !inputs.includes(column) &&
        !column.info.untyped &&
        !column.isNamed(TIME_NAME) &&
        !(column.isString && column.texts.every((text) => splitOfWord(text))),
    )
    .flatMap((column) => labelIn(sample, column) ?? []);
  const score = ({ kind, columns: [column] }: Label): number =>
    Number(column!.isNamed(/^(gold.)?labels?$/)) * 4 +
    Number(column!.isNamed(LABEL_NAME) || column!.info.classNames !== undefined) * 8 -
    Number(column!.isNamed(ID_NAME) && !column!.isNamed(/label|class/)) * 4 -
    Number(column!.distinct < 2) * 3 +
    Number(column === sample.columns.at(-1)) * 0.2 +
    { several: 2, class: 1, score: 0 }[kind] -
    Math.log10(1 + column!.distinct) / (kind === 'several' ? 4 : 2);
  const found = best(labels, score);
  const flags = found && score(found) > 6 ? undefined : flagColumns(sample, inputs);
  return flags ?? (found && score(found) > -3 ? found : undefined);
}
