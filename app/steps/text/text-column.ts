import { MAX_RANK } from '../../base/limits.js';
import { quoted, shellWord } from '../../base/wording.js';
import type { ColumnInfo } from '../../columns/dataset.js';
import type { StepContext } from '../context.js';

/**
 * A column that a step needs to be text, in lists of at most `mostRank` levels. By default that
 * leaves one level for the step to add.
 */
export function textColumn(
  name: string,
  context: StepContext,
  mostRank = MAX_RANK - 1,
): ColumnInfo {
  const info = context.column(name);
  if (info.rank === MAX_RANK)
    throw context.refusal(`lists may be nested at most ${MAX_RANK} deep.`);
  if (info.dtype === 'string' && info.rank <= mostRank) return info;
  throw context.refusal(
    `${quoted(name)} holds ${'lists of '.repeat(info.rank)}${info.dtype}, and this step needs text. Choose another column or, if its cells only look like numbers or lists, pass --verbatim ${shellWord(name)}.`,
  );
}
