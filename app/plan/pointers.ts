// An answer's positions and a box's corners are numbers, which a layout writes as they are. They stay
// right only while each token or pixel stays at its place in its row.
import { DataError, type Fix } from '../base/errors.js';
import { quoted } from '../base/wording.js';
import type { ColumnInfo } from '../columns/dataset.js';
import { strategyFor } from './strategies/list.js';
import type { Ledger, Rules } from './types.js';

function refusal(
  { name, isImage }: ColumnInfo,
  cause: string,
  remedy: string,
  fix: Fix,
): DataError {
  const counting = isImage
    ? 'The boxes count from the corner'
    : "The answers' positions count from the first token";
  return new DataError(`${counting} of ${quoted(name)}, and would be wrong ${cause}. ${remedy}.`, {
    fixes: [fix],
  });
}

/** Throws if the layout would move or cut the tokens or pixels that positions point at. */
export function checkPointers(columns: readonly ColumnInfo[], rules: Rules, ledger: Ledger): void {
  const { pads, packs } = strategyFor(rules);
  for (const [index, info] of columns.entries()) {
    // A later step, such as normalize, may have made new values of the same shape.
    const hasBoxes = columns.some(({ boxesOf }) => boxesOf === info.name);
    if (!info.isPointedInto && !hasBoxes) continue;
    const column = { ...info, isImage: info.isImage ?? hasBoxes };
    if (packs)
      throw refusal(column, 'in a pack', 'Choose --strategy bucket or pad', {
        label: 'Use buckets',
        change: { strategy: 'bucket' },
      });
    if (pads && rules.padSide === 'left')
      throw refusal(column, 'under left padding', 'Choose --pad-side right', {
        label: 'Pad on the right',
        change: { padSide: 'right' },
      });
    if (ledger.columns[index]!.cut + ledger.rows.divided > 0)
      throw refusal(
        column,
        'in a row that is cut or split',
        column.isImage
          ? 'Raise --length, and give the size to the step image, which scales the boxes too'
          : 'Raise --length, and give the length to the step tokenize, whose overlap keeps every token',
        { label: 'Drop long rows', change: { overflow: 'drop' } },
      );
  }
}
