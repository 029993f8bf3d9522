import { quoted } from '../../base/wording.js';
import { columnIn, type Batch } from '../../columns/batch.js';
import type { Tensor } from '../../columns/builder.js';
import { isNullRow, tensorAt } from '../../columns/rows.js';
import type { Fail } from '../kind.js';

/**
 * Each row as a tensor, or undefined for a null row. A row that cannot be a tensor is reported to
 * `fail`, and is undefined too.
 */
export function tensorsOf(batch: Batch, name: string, fail: Fail): (Tensor | undefined)[] {
  const column = columnIn(batch, name);
  return Array.from({ length: batch.rows }, (_, row) => {
    const tensor = isNullRow(column, row) ? undefined : tensorAt(column, row);
    if (typeof tensor !== 'string') return tensor;
    fail(row, `${quoted(name)} ${tensor}, which no tensor can. Correct the row.`);
    return undefined;
  });
}
