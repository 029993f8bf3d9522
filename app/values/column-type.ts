// One column's type, which widens as batches arrive.
import { IGNORED_LABEL } from '../base/conventions.js';
import { countByRow, validityAt } from '../columns/batch.js';
import type { ColumnInfo } from '../columns/dataset.js';
import { isFloat, isInteger, isText, widerDtype, type Dtype } from '../columns/dtype.js';
import { native, type ParsedColumn, type RowFault } from '../system/native.js';
import { copyAsInt64, numbersOf } from './cast.js';
import { cellJson, cellReader } from './cell.js';

type Kind = 'bools' | 'numbers' | 'strings' | 'objects';

function kindOf({ dtype, valid, values }: ParsedColumn): Kind | undefined {
  if (dtype === 'null' || !(valid ? valid.includes(1) : values.length > 0)) return undefined;
  if (dtype === 'struct') return 'objects';
  return dtype === 'bool' ? 'bools' : isText(dtype) ? 'strings' : 'numbers';
}

/**
 * Whether any value reveals the column's type. A type that a file declares for a column without
 * values does not constrain other files.
 */
export function hasValues(column: ParsedColumn): boolean {
  return kindOf(column) !== undefined;
}

/** The least and greatest rank that the column could turn out to have. */
function ranksOf(column: ParsedColumn): [number, number] {
  const rank = column.levels.length;
  return [rank, hasValues(column) ? rank + Number(column.single ?? false) : Infinity];
}

function hasOtherNegatives({ values, valid }: ParsedColumn): boolean {
  const numbers =
    values.dtype === 'int64'
      ? copyAsInt64(values)
      : numbersOf(values, values.dtype === 'int32' ? 'int32' : 'float64');
  for (let at = 0; at < numbers.length; at++) {
    const number = Number(numbers[at]);
    if (number < 0 && number !== IGNORED_LABEL && valid?.[at] !== 0) return true;
  }
  return false;
}

/** A fault for each row where some item at `level` passes `test`. */
export function faultsAt(
  column: ParsedColumn,
  rows: number,
  level: number,
  test: (index: number) => boolean,
  fault: Pick<RowFault, 'kind' | 'expected'>,
): RowFault[] {
  const cellAt = cellReader(column);
  return [...countByRow(column, rows, level, test)].flatMap((count, row) => {
    if (count === 0) return [];
    const text = column.dtype === 'struct' ? 'an object' : cellJson(cellAt(row));
    const found = text.length > 60 ? `${text.slice(0, 60)}...` : text;
    return { ...fault, row, column: column.name, found };
  });
}

export class ColumnType {
  readonly name: string;
  kind?: Kind;
  /** How its cells or bytes were read. It is `declared` once some values had an explicit type. */
  reading?: 'guessed' | 'plain' | 'declared';
  #ranks: [number, number];
  readonly #asked?: Dtype;
  readonly #pinned: boolean;
  readonly #dtypes = new Set<Dtype>();
  /** The fault of a value that is of another type. */
  #unlike: 'mixed' | 'outvoted' = 'mixed';
  #valueless?: Dtype;
  #writtenFloats = false;
  #inexactInts = false;
  #hasOtherNegatives = false;
  #min = Infinity;
  #max = -Infinity;
  readonly #counts = { nans: 0, infinities: 0, belowFloat32: 0, float32Changes: 0, rounded: 0 };

  constructor(name: string, asked?: Dtype, rank?: number) {
    this.name = name;
    this.#asked = asked;
    this.#pinned = rank !== undefined;
    this.#ranks = [rank ?? 0, rank ?? Infinity];
  }

  /** A type that takes only values of the kind and rank of `usual`, and has counted none yet. */
  static like(usual: ColumnType): ColumnType {
    const type = new ColumnType(usual.name);
    type.kind = usual.kind;
    type.#ranks = usual.#ranks;
    type.#unlike = 'outvoted';
    return type;
  }

  disagreesWith(other: ColumnType): boolean {
    const [[low, high], [otherLow, otherHigh]] = [this.#ranks, other.#ranks];
    return (
      low > otherHigh || otherLow > high || (this.kind ?? other.kind) !== (other.kind ?? this.kind)
    );
  }

  /** The rows of `column` that contradict the earlier batches. */
  conflicts(column: ParsedColumn, rows: number): RowFault[] {
    const [low, high] = this.#ranks;
    const [ownLow, ownHigh] = ranksOf(column);
    const kind = kindOf(column);
    if (ownLow <= high && ownHigh >= low && (kind ?? this.kind) === (this.kind ?? kind)) return [];
    const level = Math.min(ownLow, high);
    const valid = validityAt(column, level);
    const expected = `${'lists of '.repeat(low)}${this.kind ?? (low === 0 ? 'single values' : 'values')}`;
    return faultsAt(column, rows, level, (index) => valid?.[index] !== 0, {
      kind: this.#pinned && (ownLow > high || ownHigh < low) ? 'axes' : this.#unlike,
      expected,
    });
  }

  /** Merges in a column that has no conflicts. `rounded` counts what a cast has already changed. */
  add(column: ParsedColumn, rounded: number): void {
    const [low, high] = this.#ranks;
    const [ownLow, ownHigh] = ranksOf(column);
    this.#ranks = [Math.min(Math.max(low, ownLow), high), Math.min(high, ownHigh)];
    const kind = kindOf(column);
    this.kind ??= kind;
    if (this.reading !== 'declared') {
      this.reading = column.reading ?? (kind || ownLow > 0 ? 'declared' : this.reading);
    }
    const { dtype, written } = column;
    if (dtype === 'null' || dtype === 'struct') return;
    if (!kind) {
      this.#valueless ??= dtype;
      return;
    }
    if (written && isFloat(dtype)) this.#writtenFloats = true;
    else this.#dtypes.add(dtype);
    if (kind !== 'numbers') return;

    const summary = native().summarizeValues(column.values, column.valid);
    this.#min = Math.min(this.#min, summary.min);
    this.#max = Math.max(this.#max, summary.max);
    this.#hasOtherNegatives ||=
      summary.min < 0 && (summary.min !== IGNORED_LABEL || hasOtherNegatives(column));
    this.#inexactInts ||=
      written?.inexactInts ?? (isInteger(dtype) && Math.max(summary.max, -summary.min) >= 2 ** 53);
    this.#counts.nans += summary.nans;
    this.#counts.infinities += summary.infinities;
    this.#counts.belowFloat32 += summary.belowFloat32;
    this.#counts.float32Changes += written?.float32Changes ?? 0;
    this.#counts.rounded += rounded;
  }

  get dtype(): Dtype {
    if (this.#asked) return this.#asked;
    const dtypes = [...this.#dtypes];
    const floats = dtypes.filter(isFloat);
    if (!this.#writtenFloats && (floats.length === 0 || floats.length === dtypes.length)) {
      return dtypes.reduce(widerDtype, dtypes[0] ?? this.#valueless ?? 'int64');
    }
    const wide = Math.max(this.#max, -this.#min) >= 2 ** 24 || this.#counts.belowFloat32 > 0;
    return floats.reduce(widerDtype, wide ? 'float64' : 'float32');
  }

  /** Whether an integer from some batch may not fit the dtype that the column was widened to. */
  get mayMisfit(): boolean {
    if (this.#asked) return false;
    return isFloat(this.dtype)
      ? this.#inexactInts
      : this.#dtypes.has('uint64') && this.dtype === 'int64';
  }

  /** Whether its floats were text, and so are held as float64 whatever its dtype. */
  get hasFloatsFromText(): boolean {
    return this.#writtenFloats && !this.#dtypes.has('float64');
  }

  /** How many of those floats float32 would change. */
  get float32Changes(): number {
    return this.#counts.float32Changes;
  }

  /** If the column fits both single values and lists, `asList` chooses lists. */
  info(asList: boolean): ColumnInfo {
    const { nans, infinities, float32Changes, rounded } = this.#counts;
    const [low, high] = this.#ranks;
    const eitherRank = low === 0 && high > 0;
    return {
      name: this.name,
      dtype: this.dtype,
      rank: asList && eitherRank ? 1 : low,
      eitherRank,
      untyped: !this.kind && !this.#asked && !this.#valueless,
      range: this.#min <= this.#max ? [this.#min, this.#max] : undefined,
      hasIgnoredLabels: this.#min === IGNORED_LABEL && !this.#hasOtherNegatives,
      nans,
      infinities,
      rounded: rounded + (this.dtype === 'float32' ? float32Changes : 0),
    };
  }
}
