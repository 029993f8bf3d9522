import { countsOf } from '../base/lists.js';
import type { ColumnInfo } from '../columns/dataset.js';
import { isFloat, isInteger } from '../columns/dtype.js';
import { plainName } from '../sources/time-patterns.js';
import type { Cell } from '../values/cell.js';
import { mean, shareOf, spread } from './statistics.js';

/** How many of a column's strings are looked at closely. */
const TEXTS = 300;
/** A word or, in the scripts that have no spaces, about as many letters as make one. */
const WORD =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]{1,2}|[\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}]{1,4}|\S*\p{L}\S*/gu;

export function wordsIn(text: string): string[] {
  return text.slice(0, 2000).match(WORD) ?? [];
}

/** One column of a sample. Each of its statistics is worked out when it is first asked for. */
export class SampledColumn {
  readonly info: ColumnInfo;
  readonly name: string;
  readonly rank: number;
  /** A cell for each row of the sample. */
  readonly cells: readonly Cell[];
  /** Some row that was read has a null in it, even if that row is not in the sample. */
  readonly hasNulls: boolean;
  #values?: Cell[];
  #counts?: Map<Cell, number>;
  #texts?: string[];
  #words?: number;

  constructor(info: ColumnInfo, cells: readonly Cell[], hasNulls: boolean) {
    this.info = info;
    this.name = info.name;
    this.rank = info.rank;
    this.cells = cells;
    this.hasNulls = hasNulls;
  }

  ofRows(rows: readonly number[]): SampledColumn {
    return new SampledColumn(
      this.info,
      rows.map((row) => this.cells[row]!),
      this.hasNulls,
    );
  }

  /** Whether the name matches, in lower case, and without its struct's name or a type such as `:float`. */
  isNamed(pattern: RegExp): boolean {
    const own = this.name.slice(this.name.lastIndexOf('/') + 1).replace(/:[a-z_]+$/, '');
    return pattern.test(plainName(own).trim());
  }

  get isString(): boolean {
    return this.info.dtype === 'string';
  }

  get isInteger(): boolean {
    return isInteger(this.info.dtype) && !this.info.untyped;
  }

  get isNumeric(): boolean {
    return this.isInteger || isFloat(this.info.dtype) || this.info.dtype === 'bool';
  }

  get hasGaps(): boolean {
    return this.hasNulls || this.info.nans > 0;
  }

  /** The values of all its lists, without nulls. */
  get values(): readonly Cell[] {
    return (this.#values ??= (this.cells as unknown[])
      .flat(this.rank)
      .filter((value) => value !== null) as Cell[]);
  }

  get counts(): ReadonlyMap<Cell, number> {
    return (this.#counts ??= countsOf(this.values));
  }

  get distinct(): number {
    return this.counts.size;
  }

  /** The length of each row's list or text. */
  get lengths(): number[] {
    return this.cells.map((cell) =>
      Array.isArray(cell) || typeof cell === 'string' ? cell.length : 0,
    );
  }

  /** Some of its strings that are not empty. */
  get texts(): readonly string[] {
    return (this.#texts ??= this.isString
      ? spread(this.values.filter((text) => text !== '') as string[], TEXTS)
      : []);
  }

  /** The mean number of words in its strings. */
  get words(): number {
    return (this.#words ??= mean(this.texts.map((text) => wordsIn(text).length)));
  }

  /** The share of its strings that match. */
  matching(pattern: RegExp): number {
    return shareOf(this.texts, (text) => pattern.test(text));
  }
}
