// Follows the columns' names through all the steps, and checks every setting that names one.
import { UsageError } from '../base/errors.js';
import type { CategorySetting } from '../columns/batch.js';
import { isSelected, isWithin } from '../columns/names.js';
import { FORGET_COLUMNS } from '../config/advice.js';
import type { Config } from '../config/schema.js';
import { flagName, type SettingKey } from '../config/settings/table.js';
import { bucketAxes, withoutAxisNumber } from '../plan/shapes.js';
import { ColumnNames, noSuchColumn } from './column-names.js';
import { mayDrawBefore, needsSplits } from './compile.js';
import { refusal } from './errors.js';
import type { Step } from './kind.js';
import { isCodedOnReading } from './runner/category-stage.js';

/** The columns of the result that the settings name. */
function namesInSettings(config: Config, result: readonly string[]): [SettingKey, string[]][] {
  const axes = [...bucketAxes(config.bucketBy, result), ...(config.otherWidths?.keys() ?? [])];
  return [
    ['transform', [...config.transform.keys()]],
    ['axes', [...(config.axes?.keys() ?? [])]],
    ['length', [...config.length.named.keys()]],
    ['padValue', [...config.padValue.named.keys()]],
    ['group', config.group?.flat() ?? []],
    ['valid', config.valid],
    ['bucketBy', axes.map((axis) => (result.includes(axis) ? axis : withoutAxisNumber(axis)))],
  ];
}

/** `read` are the columns that were read, and `leftOut` the others that the files have. */
export function checkNames(
  steps: readonly Step[],
  config: Config,
  read: readonly string[],
  leftOut: readonly string[],
): void {
  const names = new ColumnNames(read);
  const isLeftOut = (name: string): boolean =>
    !isSelected(name, config.columns) &&
    (config.sourceTypes.has(name) || [...read, ...leftOut].some((own) => isWithin(name, own)));
  const require = (
    key: SettingKey,
    wanted: readonly string[],
    known: readonly string[],
    when = '',
  ): void => {
    const has = new Set(known);
    const missing = wanted.find((name) => !has.has(name) && !isLeftOut(name));
    if (missing !== undefined && !names.isOpen)
      throw new UsageError(`${flagName(key)}: ${when}${noSuchColumn(missing, known)}`, {
        fixes: [FORGET_COLUMNS],
      });
  };
  const requireCategories = (when: string, ...settings: CategorySetting[]): void => {
    for (const setting of settings.filter((own) => !isCodedOnReading(own, config, steps)))
      require(setting, [config[setting] ?? []].flat(), names.names, when);
  };
  const apply = (from: Step['from'], before?: (step: Step, index: number) => void): void => {
    for (const [index, step] of steps.entries()) {
      if (step.from !== from) continue;
      before?.(step, index);
      names.refuse = (problem) => {
        throw refusal(step, config, problem);
      };
      step.kind.columns(names, step.settings);
    }
  };

  apply('shape');
  names.keepOnly(names.names.filter((name) => isSelected(name, config.columns)));
  let isDrawn = false;
  const checkDraw = (): void => {
    if (!isDrawn) requireCategories('where the shares are drawn, ', 'stratify', 'keepTogether');
    isDrawn = true;
  };
  apply('steps', (step, index) => needsSplits(step) && mayDrawBefore(steps, index) && checkDraw());
  checkDraw();
  requireCategories('after the steps, ', 'label');
  apply('transform');
  if (config.steps.length === 0) return;
  const result = names.names;
  require('dtype', [...config.dtype.keys()], [...new Set([...result, ...read])]);
  for (const [key, wanted] of namesInSettings(config, result))
    require(key, wanted, result, 'after the steps, ');
}
