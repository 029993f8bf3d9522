// The temporary record layout that sequences have in the sorter, before they are joined into packs.
import type { ColumnInfo } from '../columns/dataset.js';
import { integerRange, isInteger, isText, type Dtype } from '../columns/dtype.js';
import { planStorage, type Storage } from '../plan/storage.js';
import type { Plan, PlannedColumn } from '../plan/types.js';

const NARROW_DTYPES = ['uint8', 'uint16', 'int16', 'int32'] as const;

function narrowest({ dtype, padValue }: PlannedColumn, { range = [0, 0] }: ColumnInfo): Dtype {
  if (!isInteger(dtype)) return dtype;
  const holdsAll = (narrow: Dtype): boolean => {
    const [min, max] = integerRange(narrow);
    return [...range, Number(padValue)].every((value) => value >= min && value <= max);
  };
  return NARROW_DTYPES.find(holdsAll) ?? dtype;
}

/**
 * These records have no padding, and hold numbers as raw bytes, which are the cheapest to write and
 * read back.
 */
export function unpackedLayout(
  packed: Plan,
  columns: readonly ColumnInfo[],
): { plan: Plan; storage: Storage } {
  const plan = { ...packed, strategy: 'ragged' } as const;
  const storage = planStorage(plan);
  for (const [index, { values }] of storage.columns.entries()) {
    if (isText(values.dtype)) continue;
    values.dtype = narrowest(plan.columns[index]!, columns[index]!);
    values.encoding = 'raw';
  }
  return { plan, storage };
}
