// Finds the lists that run side by side through a sequence, and that a step must cut alike.
import { counted, listed, quoted } from '../../base/wording.js';
import { columnIn, type Batch } from '../../columns/batch.js';
import type { ColumnInfo, Dataset } from '../../columns/dataset.js';
import { differences } from '../../columns/vectors.js';
import { detectGroups } from '../../profile/groups.js';
import { axisKinds, lengthStatistics, type AxisKind } from '../../profile/length-statistics.js';
import type { StepContext } from '../context.js';
import type { Fail } from '../kind.js';

/**
 * The columns whose lists are as long as those of `lead` in every row, with `lead` first. Without a
 * `lead`, there must be just one such group whose lengths vary, or just one at all.
 */
export function findGroup(
  rows: Dataset,
  lead: string | undefined,
  context: StepContext,
  keepsOthers = true,
): ColumnInfo[] {
  const { columns } = rows;
  const statistics = lengthStatistics(rows, 'error');
  const varies = (column: number): boolean => typeof axisKinds(statistics[column]!)[0] === 'string';
  const lists = [...columns.keys()].filter((column) => columns[column]!.rank > 0);
  // A fixed list, such as an embedding, is no part of a sequence that happens to be as long.
  const groups = [lists.filter(varies), lists.filter((column) => !varies(column))].map((own) => {
    const members = new Set(own);
    const kinds = columns.map((_, column): AxisKind[] => (members.has(column) ? ['ragged'] : []));
    const tied = detectGroups(rows, statistics, kinds);
    const isTied = new Set(tied.flat());
    return [...tied, ...own.filter((column) => !isTied.has(column)).map((column) => [column])].map(
      (group) => group.map((column) => columns[column]!),
    );
  }) as [varying: ColumnInfo[][], fixed: ColumnInfo[][]];
  const namesOf = (own: readonly ColumnInfo[]): string =>
    listed(own.map(({ name }) => quoted(name)));

  if (lead === undefined) {
    const choices = groups[0].length > 0 ? groups[0] : groups[1];
    if (choices.length === 1) return choices[0]!;
    throw context.refusal(
      choices.length === 0
        ? 'no column holds lists. Make them first, with a step such as sequence.'
        : `the lists of ${namesOf(choices.map(([first]) => first!))} differ in length. Say which to take, with the setting column.`,
    );
  }
  const group = groups.flat().find((own) => own.some(({ name }) => name === lead));
  if (!group) throw context.unfit(context.column(lead), 'lists');
  const others = groups[0].filter((own) => own !== group).flat();
  if (keepsOthers && others.length > 0)
    context.job.notice(
      `${context.label} leaves ${namesOf(others)} whole, as those lists are not as long as the ones of ${quoted(lead)} in every row.`,
    );
  return group.toSorted((a, b) => Number(b.name === lead) - Number(a.name === lead));
}

/** The length of each row's lists. A row where some of them are null is a bad row. */
export function groupLengths(batch: Batch, group: readonly ColumnInfo[], fail: Fail): Int32Array {
  const [lengths, ...others] = group.map(({ name }) =>
    differences(columnIn(batch, name).levels[0]!.offsets),
  ) as [Int32Array, ...Int32Array[]];
  for (const [at, own] of others.entries())
    for (let row = 0; row < own.length; row++) {
      if (own[row] === lengths[row]) continue;
      fail(
        row,
        `${quoted(group[0]!.name)} has ${counted(lengths[row]!, 'item')}, but ${quoted(group[at + 1]!.name)} has ${own[row]}. Correct the row.`,
      );
      lengths[row] = 0;
    }
  return lengths;
}
