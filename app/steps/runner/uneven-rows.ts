// Under `bad-rows: skip`, a row whose lengths differ within a given group is a bad row.
import { grouped, quoted } from '../../base/wording.js';
import type { Batch, Structure } from '../../columns/batch.js';
import type { DatasetStructure } from '../../columns/dataset.js';
import type { Config } from '../../config/schema.js';
import { axisKinds, lengthStatistics, varyingAxes } from '../../profile/length-statistics.js';
import { measureAxes, NO_LIST } from '../../profile/row-shapes.js';
import type { Fail, Operation } from '../kind.js';

/** An operation that reports those rows, or undefined if `data` has none. */
export function unevenRowCheck(
  data: DatasetStructure,
  config: Config,
): Operation<unknown, 'map'> | undefined {
  const statistics = lengthStatistics(data, config.nulls);
  // The planner reports a name that is no column of lists.
  const groups = config.group!.map((names) =>
    data.columns.flatMap(({ name, rank }, column) => {
      if (rank === 0 || !names.includes(name)) return [];
      const [axis = 0] = varyingAxes(config.axes?.get(name) ?? axisKinds(statistics[column]!));
      return { name, column, axis };
    }),
  );
  const check = ({ rows, columns }: Batch<Structure>, fail: Fail): [] => {
    for (const members of groups) {
      const lengths = members.map(
        ({ column, axis }) => measureAxes(columns[column]!, rows, {})[axis]!.longest,
      );
      for (let row = 0; row < rows; row++) {
        const longest = lengths.reduce((most, own) => Math.max(most, own[row]!), NO_LIST);
        if (lengths.every((own) => own[row] === longest || own[row] === NO_LIST)) continue;
        const sizes = members.flatMap(({ name }, at) =>
          lengths[at]![row] === NO_LIST
            ? []
            : `${quoted(name)} has length ${grouped(lengths[at]![row]!)}`,
        );
        fail(row, `${sizes.join(' and ')}, but they are a group.`);
      }
    }
    // It adds no column.
    return [];
  };
  let found = false;
  for (const batch of data.structures()) {
    check(batch, () => (found = true));
    if (found) return { map: check };
  }
  return undefined;
}
