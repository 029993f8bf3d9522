// Files may state different traits for one column: another unit of time, or the classes in another
// order. This brings their values to one meaning.
import { DataError } from '../base/errors.js';
import { listed, quoted } from '../base/wording.js';
import type { ColumnInfo } from '../columns/dataset.js';
import { isInteger } from '../columns/dtype.js';
import { partsOfUnit, type TimeUnit, type Traits } from '../columns/traits.js';
import { valuesOf } from '../columns/values.js';
import { leaveOut, type Notice } from '../config/advice.js';
import type { Config } from '../config/schema.js';
import type { ParsedColumn, RowFault } from '../system/native.js';
import { copyAsInt64 } from '../values/cast.js';
import { faultsAt, hasValues } from '../values/column-type.js';
import { ReadAgain, type TypeOverrides } from './type-overrides.js';

interface Conformed {
  column: ParsedColumn;
  faults: RowFault[];
}

/** `change` returns undefined for a value that has no counterpart, which makes its row a bad row. */
function mapIntegers(
  column: ParsedColumn,
  rows: number,
  change: (value: bigint) => bigint | undefined,
  fault: Pick<RowFault, 'kind' | 'expected'>,
): Conformed {
  const numbers = copyAsInt64(column.values);
  const unfit = new Set<number>();
  for (let at = 0; at < numbers.length; at++) {
    if (column.valid?.[at] === 0) continue;
    const changed = change(numbers[at]!);
    if (changed === undefined) unfit.add(at);
    else numbers[at] = changed;
  }
  const level = column.levels.length;
  return {
    column: { ...column, dtype: 'int64', values: valuesOf('int64', numbers) },
    faults: unfit.size > 0 ? faultsAt(column, rows, level, (at) => unfit.has(at), fault) : [],
  };
}

function inUnit(column: ParsedColumn, rows: number, from: TimeUnit, to: TimeUnit): Conformed {
  const [own, wanted] = [partsOfUnit(from).nanoseconds, partsOfUnit(to).nanoseconds];
  const change = (value: bigint): bigint | undefined => {
    const count = (value * own) / wanted;
    return count * wanted === value * own && BigInt.asIntN(64, count) === count ? count : undefined;
  };
  return mapIntegers(column, rows, change, { kind: 'time-unit', expected: to });
}

export class TraitUnifier {
  readonly #config: Config;
  readonly #overrides: TypeOverrides;
  /** For each column, its traits so far, and the first file that stated any. */
  readonly #known = new Map<string, { traits: Traits; file: string }>();
  readonly #padConflicts = new Map<string, string>();
  /** For each column, the first file that has numbers in it and states no unit of time. */
  readonly #withoutUnit = new Map<string, string>();
  readonly #recoded = new Set<string>();
  readonly #notices = new Map<string, Notice>();

  constructor(config: Config, overrides: TypeOverrides) {
    this.#config = config;
    this.#overrides = overrides;
  }

  /** The column with the unit and the class ids of the whole data set. `stated` is from `file`. */
  conform(column: ParsedColumn, rows: number, stated: Traits | undefined, file: string): Conformed {
    const { name } = column;
    const unchanged = { column, faults: [] };
    if (!stated?.timeUnit && !this.#withoutUnit.has(name) && hasValues(column))
      this.#withoutUnit.set(name, file);
    if (!stated) return unchanged;
    const known = this.#known.get(name) ?? { traits: { ends: stated.ends }, file };
    this.#known.set(name, known);
    this.#mergeLayoutTraits(name, known, stated, file);
    if (!isInteger(column.dtype)) return unchanged;
    if (stated.timeUnit) {
      const unit = this.#chooseUnit(name, known, stated.timeUnit, file);
      if (unit === stated.timeUnit) return unchanged;
      this.#recoded.add(name);
      return inUnit(column, rows, stated.timeUnit, unit);
    }
    const ids = stated.classNames && this.#classIds(name, known.traits, stated.classNames, file);
    if (!ids) return unchanged;
    this.#recoded.add(name);
    // A negative id is no class, but marks a row that has no label.
    const change = (id: bigint): bigint | undefined => (id < 0n ? id : ids[Number(id)]);
    return mapIntegers(column, rows, change, { kind: 'class-id', expected: String(ids.length) });
  }

  traitsOf(name: string): Partial<ColumnInfo> {
    const { timeUnits, classNames } = this.#config;
    const all = {
      timeUnit: timeUnits.get(name),
      classNames: classNames.get(name),
      ...this.#known.get(name)?.traits,
      isRecoded: this.#recoded.has(name) || undefined,
      padConflict: this.#padConflicts.get(name),
    };
    return Object.fromEntries(Object.entries(all).filter(([, value]) => value !== undefined));
  }

  /** Call it once every row has been read. */
  notices(): Notice[] {
    const ofUnits = [...this.#known].flatMap(([column, { traits }]) => {
      if (!traits.timeUnit) return [];
      const bare = this.#withoutUnit.get(column);
      const doubt = bare ? ` ${bare} states no unit for it, so its numbers are as they were.` : '';
      return {
        text: `${quoted(column)} was read as an integer: ${traits.timeUnit}.${doubt}`,
        column,
      };
    });
    return [...ofUnits, ...this.#notices.values()];
  }

  #mergeLayoutTraits(
    name: string,
    { traits, file: first }: { traits: Traits; file: string },
    { sampleRate, padValue, ends, isImage }: Traits,
    file: string,
  ): void {
    if (sampleRate && (traits.sampleRate ??= sampleRate) !== sampleRate)
      throw new DataError(
        `${file} has ${quoted(name)} at ${sampleRate} Hz, and ${first} at ${traits.sampleRate} Hz. Convert them separately, with the same --transform audio:RATE.`,
      );
    if (padValue !== undefined && (traits.padValue ??= padValue) !== padValue)
      this.#padConflicts.set(
        name,
        `${first} pads ${quoted(name)} with ${JSON.stringify(traits.padValue)}, and ${file} with ${JSON.stringify(padValue)}.`,
      );
    if (ends?.join() !== traits.ends?.join()) traits.ends = undefined;
    if (isImage) traits.isImage = true;
  }

  /** The pipeline's unit, or else the finest of any file. */
  #chooseUnit(
    name: string,
    { traits, file: first }: { traits: Traits; file: string },
    stated: TimeUnit,
    file: string,
  ): TimeUnit {
    const pinned = this.#config.timeUnits.get(name);
    const unit = (traits.timeUnit ??= pinned ?? this.#overrides.timeUnits.get(name) ?? stated);
    const [own, known] = [partsOfUnit(stated), partsOfUnit(unit)];
    if (own.origin !== known.origin)
      throw new DataError(
        `${file} has ${quoted(name)} in ${stated}, and ${pinned ? 'the pipeline' : first} in ${unit}. Export it with one type, or leave it out with --columns.`,
        { fixes: leaveOut(name, [...this.#withoutUnit.keys()]) },
      );
    if (pinned || own.nanoseconds >= known.nanoseconds) return unit;
    this.#overrides.timeUnits.set(name, stated);
    throw new ReadAgain();
  }

  /**
   * The data set's id for each of a file's classes, or undefined if they are the same. The pipeline
   * or the first file gives the order, and new names come last.
   */
  #classIds(name: string, traits: Traits, stated: string[], file: string): bigint[] | undefined {
    const before = traits.classNames ?? this.#config.classNames.get(name) ?? stated;
    traits.classNames = before;
    if (stated.every((own, id) => own === before[id])) return undefined;
    const known = new Set(before);
    const names = (traits.classNames = [...before, ...stated.filter((own) => !known.has(own))]);
    const ids = new Map(names.map((own, id) => [own, BigInt(id)]));
    this.#notices.set(name, {
      text: `${file} lists the classes of ${quoted(name)} differently. All the files now have the ids of ${listed(names.map(quoted))}, counted from 0.`,
      column: name,
    });
    return stated.map((own) => ids.get(own)!);
  }
}
