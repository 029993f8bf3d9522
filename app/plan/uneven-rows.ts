// One row in which words and tags differ in number keeps them from being a group. A cut would then
// shorten one and not the other, in every long row.
import { DataError } from '../base/errors.js';
import { counted, grouped, quoted, shellWord } from '../base/wording.js';
import type { Notice } from '../config/advice.js';
import { longestOf } from '../profile/histogram.js';
import { findNearGroups } from '../profile/near-groups.js';
import type { AxisRef, PlanInput } from './shapes.js';
import { raggedAxes, type Rules } from './types.js';

/** Throws if such columns would be cut differently or packed, and else gives a notice for them. */
export function checkNearGroups(rules: Rules, input: PlanInput, packs: boolean): Notice[] {
  const { data, statistics, config } = input;
  if (config.group) return [];
  const { columns, dimensions, overflow } = rules;
  const groups = dimensions.flatMap(({ members, limit }) => {
    const index = columns.findIndex(({ name }) => name === members[0]!.column);
    const lead: AxisRef = [index, members[0]!.axis];
    const names = members.map(({ column }) => column);
    return raggedAxes(columns[index]!)[0] === lead[1] ? { lead, names, limit } : [];
  });
  const leads = groups.map(({ lead }) => lead);
  return findNearGroups(data, statistics, leads).map(({ axes, unevenRows, place, lengths }) => {
    const pair = groups.filter(({ lead }) => axes.includes(lead));
    const names = pair.flatMap((own) => own.names);
    const others = groups.filter((own) => !pair.includes(own) && own.names.length > 1);
    const group = [...others.map((own) => own.names), names];
    const sizes = pair.map(
      (own, at) => `${quoted(own.names[0]!)} has length ${grouped(lengths[at]!)}`,
    );
    const flags = group.map((own) => `--group ${shellWord(own.join())}`).join(' ');
    const text =
      `${place}: ${sizes.join(' and ')}, although they agree in all but ${counted(unevenRows, 'row')}. ` +
      `Correct such rows, or leave them out with ${flags} and --bad-rows skip. If the columns are not aligned, pass --group none.`;
    const fixes = [
      { label: 'Group them, and skip such rows', change: { group, badRows: 'skip' as const } },
      {
        label: 'They are not aligned',
        change: { group: groups.map((own) => own.names).filter((own) => own.length > 1) },
      },
    ];
    const isCut = pair.some(
      ({ lead: [column, axis], limit }) =>
        longestOf(statistics[column]!.axes[axis]!.lengths) > (limit ?? Infinity),
    );
    const cutsApart =
      isCut &&
      !['error', 'drop'].includes(overflow) &&
      (overflow === 'split' || pair[0]!.limit !== pair[1]!.limit);
    if (packs || cutsApart) throw new DataError(text, { fixes });
    return { text, fixes };
  });
}
