// The planner sees no values, yet `label`, `stratify` and `keep-together` depend on a column's
// values. So each row carries a category code for those columns, and the code stays the same if the
// column is later changed.
import { crc32 } from 'node:zlib';
import { DataError, UsageError } from '../base/errors.js';
import { counted, quoted } from '../base/wording.js';
import { CATEGORY_SETTINGS, type Batch, type CategorySetting } from '../columns/batch.js';
import type { ColumnInfo, DatasetStructure } from '../columns/dataset.js';
import { isFloat } from '../columns/dtype.js';
import { countUp } from '../columns/vectors.js';
import { FORGET_COLUMNS } from '../config/advice.js';
import type { Config } from '../config/schema.js';
import { flagName } from '../config/settings/table.js';
import { drawsByKey } from '../plan/split-draw.js';
import type { ParsedColumn } from '../system/native.js';
import { numbersOf } from './cast.js';
import { cellJson, cellReader, valueReader, type Cell } from './cell.js';
import { hasValues } from './column-type.js';

const LABEL_NAME = /^(labels?|class|target|category)$/i;
const MOST_VALUES = { label: 10_000, stratify: 1_000_000, keepTogether: 16_000_000 };
/** A column that is only guessed to be the label is rejected if it has more distinct values. */
const MOST_GUESSED = 1000;

class Numbering {
  readonly ids = new Map<unknown, number>();
  /** A code is then a hash of the value's text, which is the same in every job and dtype. */
  readonly #hashes: boolean;

  constructor(hashes = false) {
    this.#hashes = hashes;
  }

  /** Each row's code, or undefined once there are more than `most` distinct values. */
  of(column: ParsedColumn | undefined, rows: number, most: number): Int32Array | undefined {
    const ids = new Int32Array(rows);
    const own = column && hasValues(column) && column.levels.length === 0 ? column : undefined;
    const ints = own?.values.dtype === 'int32' ? numbersOf(own.values, 'int32') : undefined;
    const valueAt = own && !ints ? valueReader(own.values) : undefined;
    for (let row = 0; row < rows; row++) {
      let value = own?.valid?.[row] === 0 ? null : (ints?.[row] ?? valueAt?.(row) ?? null);
      if (value instanceof Uint8Array) value = Buffer.from(value).toString('latin1');
      if (this.#hashes) {
        ids[row] = crc32(String(value));
        continue;
      }
      let id = this.ids.get(value);
      if (id === undefined) this.ids.set(value, (id = this.ids.size));
      if (id >= most) return undefined;
      ids[row] = id;
    }
    return ids;
  }
}

/** The same for lists of labels, where a code stands for a row's set of them. */
class SetNumbering {
  /** Of the labels themselves. */
  readonly ids = new Map<unknown, number>();
  readonly sets: number[][] = [];
  readonly #codes = new Map<string, number>();
  /** Given where the lists are multi-hot: the label at each place. */
  readonly #places?: readonly string[];

  constructor(places?: readonly string[]) {
    this.#places = places;
  }

  of(column: ParsedColumn | undefined, rows: number, most: number): Int32Array | undefined {
    const cellAt =
      column?.levels.length === 1 && hasValues(column) ? cellReader(column) : undefined;
    const codes = countUp(rows).map((row) => {
      const items = (cellAt?.(row) ?? []) as Cell[];
      const labels = this.#places?.filter((_, at) => items[at]) ?? items;
      for (const label of labels) if (!this.ids.has(label)) this.ids.set(label, this.ids.size);
      const set = [...new Set(labels.map((label) => this.ids.get(label)!))].toSorted(
        (a, b) => a - b,
      );
      if (!this.#codes.has(set.join())) this.#codes.set(set.join(), this.sets.push(set) - 1);
      return this.#codes.get(set.join())!;
    });
    return this.ids.size > most || this.sets.length > MOST_VALUES.stratify ? undefined : codes;
  }
}

/** Throws unless the column that a setting names holds single values or, for `label`, lists of them. */
export function checkCategoryColumn(
  setting: CategorySetting,
  name: string,
  columns: readonly ColumnInfo[],
): void {
  const rank = columns.find((own) => own.name === name)?.rank;
  const takesLists = setting === 'label';
  if (rank === undefined || rank > Number(takesLists))
    throw new UsageError(
      `${flagName(setting)}: ${rank ? `${quoted(name)} holds lists${' of lists'.repeat(Number(takesLists))}` : `there is no column ${quoted(name)}`}. Name a column of single values${takesLists ? ', or of lists of them' : ''}.`,
      { fixes: [FORGET_COLUMNS] },
    );
}

export class CategoryCoder {
  readonly #config: Pick<Config, CategorySetting>;
  readonly #columns = new Map<
    CategorySetting,
    { name: string; numbering: Numbering | SetNumbering }
  >();
  /** The labels of each multi-hot column. */
  readonly #multiHot: Map<string, string[]>;
  #mayGuess: boolean;

  /**
   * Assigns codes for `settings`. If those include `label` and the config has none, it is guessed.
   */
  constructor(
    config: Pick<Config, CategorySetting | 'edition'>,
    settings: readonly CategorySetting[] = CATEGORY_SETTINGS,
    infos: readonly ColumnInfo[] = [],
  ) {
    this.#multiHot = new Map(
      infos.flatMap((own) => (own.isMultiHot ? [[own.name, own.features!]] : [])),
    );
    this.#config = config;
    for (const setting of settings) {
      const name = config[setting];
      const numbering = new Numbering(setting === 'keepTogether' && drawsByKey(config));
      if (name !== undefined) this.#columns.set(setting, { name, numbering });
    }
    this.#mayGuess = settings.includes('label') && config.label === undefined;
  }

  /** Batches must come in order, from the first. */
  encode({ rows, columns }: { rows: number; columns: readonly ParsedColumn[] }): Batch['codes'] {
    if (this.#mayGuess && rows > 0) {
      this.#mayGuess = false;
      const name =
        this.#config.stratify ??
        columns.find(
          (own) => own.levels.length === 0 && !isFloat(own.dtype) && LABEL_NAME.test(own.name),
        )?.name ??
        [...this.#multiHot.keys()][0];
      if (name !== undefined) this.#columns.set('label', { name, numbering: new Numbering() });
    }
    const label = this.#columns.get('label');
    const isList = ({ name, levels }: ParsedColumn): boolean =>
      name === label!.name && levels.length > 0;
    if (label?.numbering instanceof Numbering && columns.some(isList)) {
      const numbering = new SetNumbering(this.#multiHot.get(label.name));
      // Any earlier rows had no value in this column, and so the code 0.
      if (label.numbering.ids.size > 0) numbering.of(undefined, 1, Infinity);
      label.numbering = numbering;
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
      if (this.#config[setting] !== undefined) checkCategoryColumn(setting, name, columns);
      else if (columns.find((own) => own.name === name)?.rank !== Number(this.#multiHot.has(name)))
        this.#columns.delete(setting);
    }
    const label = this.#columns.get('label');
    const values = [...(label?.numbering.ids.keys() ?? [])] as (string | number | null)[];
    const sets = label?.numbering instanceof SetNumbering ? label.numbering.sets : undefined;
    return label && { column: label.name, values: values.map((value) => cellJson(value)), sets };
  }
}
