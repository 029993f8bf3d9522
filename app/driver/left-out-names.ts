// A setting for a column that `columns` leaves out has no effect. So that a misspelt name is not
// taken for such a column, it must be one that the files or the pipeline have.
import { UsageError } from '../base/errors.js';
import { listed, quoted } from '../base/wording.js';
import type { Dataset } from '../columns/dataset.js';
import { isSelected, isWithin } from '../columns/names.js';
import { FORGET_COLUMNS } from '../config/advice.js';
import type { Config } from '../config/schema.js';
import { flagName, type SettingKey } from '../config/settings/table.js';
import { bucketAxes, withoutAxisNumber } from '../plan/shapes.js';

/** For a job without `steps`. With them, the names are checked along with the steps. */
export function checkLeftOutNames({ columns, leftOut }: Dataset, config: Config): void {
  if (!config.columns || config.steps.length > 0) return;
  const inFiles = [...columns.map(({ name }) => name), ...leftOut];
  const known = [...inFiles, ...(config.axes?.keys() ?? [])];
  const axes = bucketAxes(config.bucketBy, known);
  const named: [SettingKey, Iterable<string>][] = [
    ['dtype', config.dtype.keys()],
    ['verbatim', config.verbatim],
    ['shape', config.shape.keys()],
    ['unpadBy', config.unpadBy.keys()],
    ['transform', config.transform.keys()],
    ['length', config.length.named.keys()],
    ['padValue', config.padValue.named.keys()],
    ['group', config.group?.flat() ?? []],
    ['bucketBy', axes.map((axis) => (known.includes(axis) ? axis : withoutAxisNumber(axis)))],
  ];
  const exists = (name: string): boolean =>
    isSelected(name, config.columns) ||
    known.some((own) => isWithin(name, own) || isWithin(own, name));
  for (const [key, names] of named) {
    const missing = [...names].find((name) => !exists(name));
    if (missing !== undefined)
      throw new UsageError(
        `${flagName(key)}: there is no column ${quoted(missing)}. The columns are ${listed(inFiles.map(quoted), 30)}.`,
        { fixes: [FORGET_COLUMNS] },
      );
  }
}
