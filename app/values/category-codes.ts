// Numbers the values of the columns that splits and the account of losses go by, since a plan sees
// no values. It is done while reading, so a transform or --columns changes nothing about them.
import { DataError, UsageError } from '../base/errors.js';
import { counted, quoted } from '../base/wording.js';
import { CATEGORY_SETTINGS, type Batch, type CategorySetting } from '../columns/batch.js';
import type { ColumnInfo, DatasetStructure } from '../columns/dataset.js';
import { isFloat } from '../columns/dtype.js';
import { FORGET_COLUMNS } from '../config/advice.js';
import type { Config } from '../config/schema.js';
import { flagName } from '../config/settings/table.js';
import type { ParsedColumn } from '../system/native.js';
import { numbersOf } from './cast.js';
import { cellJson, valueReader } from './cell.js';
import { hasValues } from './column-type.js';

const LABEL_NAME = /^(labels?|class|target|category)$/i;
const MOST_VALUES = { label: 10_000, stratify: 1_000_000, keepTogether: 16_000_000 };
/** A column that was not asked for is no label if it has more values. */
const MOST_GUESSED = 1000;

/** The columns that the settings name for this. */
export function categoryColumns(config: Config): string[] {
  return CATEGORY_SETTINGS.flatMap((setting) => config[setting] ?? []);
}

class Numbering {
  readonly ids = new Map<unknown, number>();

  /** Nothing, once there are over `most` values. */
  of(column: ParsedColumn | undefined, rows: number, most: number): Int32Array | undefined {
    const ids = new Int32Array(rows);
    const own = column && hasValues(column) && column.levels.length === 0 ? column : undefined;
    const ints = own?.values.dtype === 'int32' ? numbersOf(own.values, 'int32') : undefined;
    const valueAt = own && !ints ? valueReader(own.values) : undefined;
    for (let row = 0; row < rows; row++) {
      let value = own?.valid?.[row] === 0 ? null : (ints?.[row] ?? valueAt?.(row) ?? null);
      if (value instanceof Uint8Array) value = Buffer.from(value).toString('latin1');
      let id = this.ids.get(value);
      if (id === undefined) this.ids.set(value, (id = this.ids.size));
      if (id >= most) return undefined;
      ids[row] = id;
    }
    return ids;
  }
}

export class CategoryCoder {
  readonly #config: Config;
  readonly #columns = new Map<CategorySetting, { name: string; numbering: Numbering }>();
  #mayGuess: boolean;

  constructor(config: Config) {
    this.#config = config;
    for (const setting of CATEGORY_SETTINGS) {
      const name = config[setting];
      if (name !== undefined) this.#columns.set(setting, { name, numbering: new Numbering() });
    }
    this.#mayGuess = config.label === undefined;
  }

  /** Batches must come in order, from the first. */
  encode({ rows, columns }: { rows: number; columns: readonly ParsedColumn[] }): Batch['codes'] {
    if (this.#mayGuess && rows > 0) {
      this.#mayGuess = false;
      const name =
        this.#config.stratify ??
        columns.find(
          (own) => own.levels.length === 0 && !isFloat(own.dtype) && LABEL_NAME.test(own.name),
        )?.name;
      if (name !== undefined) this.#columns.set('label', { name, numbering: new Numbering() });
    }
    const codes: Batch['codes'] = {};
    for (const [setting, { name, numbering }] of this.#columns) {
      const asked = this.#config[setting] !== undefined;
      const column = columns.find((own) => own.name === name);
      codes[setting] = numbering.of(column, rows, asked ? MOST_VALUES[setting] : MOST_GUESSED);
      if (codes[setting]) continue;
      if (asked)
        throw new DataError(
          `${flagName(setting)}: ${quoted(name)} has over ${counted(MOST_VALUES[setting], 'distinct value')}. Name another column.`,
          { fixes: [{ label: 'Do without it', change: { [setting]: undefined } }] },
        );
      this.#columns.delete(setting);
    }
    return codes;
  }

  /** Checks the columns, now that all the rows are known. */
  finish(columns: readonly ColumnInfo[]): DatasetStructure['labels'] {
    for (const [setting, { name }] of this.#columns) {
      const rank = columns.find((own) => own.name === name)?.rank;
      if (rank === 0) continue;
      if (this.#config[setting] !== undefined)
        throw new UsageError(
          `${flagName(setting)}: ${rank ? `${quoted(name)} holds lists` : `there is no column ${quoted(name)}`}. Name a column of single values.`,
          { fixes: [FORGET_COLUMNS] },
        );
      this.#columns.delete(setting);
    }
    const label = this.#columns.get('label');
    const values = [...(label?.numbering.ids.keys() ?? [])] as (string | number | null)[];
    return label && { column: label.name, values: values.map((value) => cellJson(value)) };
  }
}
