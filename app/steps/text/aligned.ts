// Finds the columns that hold one tag for each word of a column of words.
import type { DatasetStructure } from '../../columns/dataset.js';
import { isInteger } from '../../columns/dtype.js';
import type { SettingsOf } from '../../config/transforms.js';
import { measureAxes, NO_LIST } from '../../profile/row-shapes.js';
import type { StepContext } from '../context.js';

/**
 * A column is aligned if its length equals the word count in at least this share of the rows. The
 * rows where it does not are then bad rows.
 */
const MOSTLY = 0.9;

/** The columns aligned with `words`. If `group` is set, it decides, and nothing is detected. */
export function findAligned(
  data: DatasetStructure,
  words: string,
  { config: { group }, otherSteps }: Pick<StepContext, 'config' | 'otherSteps'>,
): string[] {
  const lead = data.columns.findIndex(({ name, rank }) => name === words && rank === 1);
  const candidates = [...data.columns.entries()].filter(
    ([index, { name, rank, dtype, ends }]) =>
      lead >= 0 &&
      index !== lead &&
      rank === 1 &&
      !ends &&
      (dtype === 'string' || isInteger(dtype)) &&
      otherSteps(({ kind, column }) => column === name && kind !== 'vocab').length === 0,
  );
  if (group)
    return candidates
      .map(([, { name }]) => name)
      .filter((name) => group.some((own) => own.includes(name) && own.includes(words)));
  const agreements = candidates.map(([index, { name }]) => ({ index, name, both: 0, equal: 0 }));
  for (const { rows, columns } of agreements.length > 0 ? data.structures() : []) {
    const lengthsOf = (index: number): Int32Array =>
      measureAxes(columns[index]!, rows, {})[0]!.longest;
    const own = lengthsOf(lead);
    for (const agreement of agreements) {
      lengthsOf(agreement.index).forEach((length, row) => {
        if (length === NO_LIST || own[row] === NO_LIST) return;
        agreement.both++;
        if (length === own[row]) agreement.equal++;
      });
    }
  }
  return agreements
    .filter(({ both, equal }) => both > 0 && equal >= both * MOSTLY)
    .map(({ name }) => name);
}

/** Whether a later step tokenizes words that this column has a tag for. */
export function holdsTags(data: DatasetStructure, name: string, context: StepContext): boolean {
  const tokenizers = context.otherSteps(({ kind, isLater }) => kind === 'tokenize' && isLater);
  return tokenizers.some(({ column, settings }) => {
    const { aligned = findAligned(data, column, context) } = settings as SettingsOf<'tokenize'>;
    return aligned.includes(name);
  });
}
