// With `steps`, the columns behind `stratify`, `keep-together` and `label` are those of a later point
// than reading, so their category codes are given there.
import type { CategorySetting } from '../../columns/batch.js';
import type { ColumnInfo } from '../../columns/dataset.js';
import { isSelected } from '../../columns/names.js';
import type { Config } from '../../config/schema.js';
import { CategoryCoder, checkCategoryColumn } from '../../values/category-codes.js';
import { makesColumn } from '../compile.js';
import type { Step } from '../kind.js';
import type { Stage } from './stream.js';

/**
 * Whether a setting's column gets its codes while it is read. With `steps`, that is so only for a
 * column that `columns` leaves out, which no step sees.
 */
export function isCodedOnReading(
  setting: CategorySetting,
  config: Config,
  steps: readonly Step[],
): boolean {
  const name = setting === 'label' ? (config.label ?? config.stratify) : config[setting];
  if (config.steps.length === 0) return true;
  const own = steps.filter(({ from }) => from === 'steps');
  return name !== undefined && !isSelected(name, config.columns) && !makesColumn(own, name);
}

export function categoryStage(
  settings: readonly CategorySetting[],
  config: Config,
  columns: () => ColumnInfo[],
): Stage {
  for (const setting of settings)
    if (config[setting] !== undefined) checkCategoryColumn(setting, config[setting], columns());
  const coder = new CategoryCoder(config, settings, columns());
  const counts = { rowsIn: 0, rowsOut: 0 };
  return {
    columns,
    counts,
    isTyped: () => true,
    async *run(batches) {
      for await (const batch of batches) {
        counts.rowsIn = counts.rowsOut += batch.rows;
        yield { ...batch, codes: { ...batch.codes, ...coder.encode(batch) } };
      }
    },
    finish: (examples) =>
      settings.includes('label') ? { ...examples, labels: coder.finish(columns()) } : examples,
  };
}
