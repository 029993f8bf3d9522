// The rows of a sample, gathered by a key, and what that shows of the other columns.
import { regularity, stepsOf, type Clock } from './clock.js';
import { isWhole, type Sample } from './sample.js';
import type { SampledColumn } from './sampled-column.js';
import { correlation, mean, shareOf } from './statistics.js';

export class Grouping {
  /** The rows of each key, in the order of the files. */
  readonly groups: number[][];
  readonly #sample: Sample;

  /** `keys` has a key for each row. Without it, all the rows are one group. */
  constructor(sample: Sample, keys?: readonly unknown[]) {
    const byKey = new Map<unknown, number[]>();
    for (let row = 0; row < sample.rows; row++) {
      const rows = byKey.get(keys?.[row]);
      if (rows) rows.push(row);
      else byKey.set(keys?.[row], [row]);
    }
    this.groups = [...byKey.values()];
    this.#sample = sample;
  }

  /** Whether the rows of each key follow each other. */
  get isContiguous(): boolean {
    return shareOf(this.groups, (rows) => rows.at(-1)! - rows[0]! < rows.length) > 0.9;
  }

  /** The mean number of rows for a key in all the files, as far as the sample shows. */
  get rowsEach(): number {
    const { rows, totalRows } = this.#sample;
    const seen = rows / this.groups.length;
    if (isWhole(this.#sample) || (this.isContiguous && seen >= 2)) return seen;
    // The keys that were seen once or twice tell how many were not seen (Chao's estimator).
    const [once, twice] = [1, 2].map(
      (count) => this.groups.filter(({ length }) => length === count).length,
    ) as [number, number];
    const keys = this.groups.length + (once * (once - 1)) / (2 * (twice + 1));
    return Math.max(1, totalRows / keys);
  }

  get keyCount(): number {
    return Math.round(this.#sample.totalRows / this.rowsEach);
  }

  /** From each row to the next of its key, in the order of the files or else sorted. */
  steps(numbers: readonly number[], isSorted = false): number[] {
    return this.groups.flatMap((rows) => {
      const own = rows.map((row) => numbers[row]!);
      return stepsOf(isSorted ? own.toSorted((a, b) => a - b) : own);
    });
  }

  /** Whether the rows of each key are in the clock's order already. */
  follows({ numbers }: Clock): boolean {
    return this.steps(numbers).every((step) => step >= 0);
  }

  /** Whether each key has one row at each tick of the clock, with few gaps. */
  isSampledBy({ numbers }: Clock): boolean {
    const steps = this.steps(numbers, true);
    return shareOf(steps, (step) => step === 0) < 0.01 && regularity(steps) >= 0.7;
  }

  isConstant({ cells }: SampledColumn): boolean {
    return this.groups.every((rows) => rows.every((row) => cells[row] === cells[rows[0]!]));
  }

  /** Each key's numbers in the clock's order, without the gaps. */
  series({ cells }: SampledColumn, clock?: Clock): number[][] {
    return this.groups.map((rows) =>
      (clock ? rows.toSorted((a, b) => clock.numbers[a]! - clock.numbers[b]!) : rows)
        .map((row) => Number(cells[row] ?? NaN))
        .filter(Number.isFinite),
    );
  }

  /** How well each number foretells the next of its key: near 1 for a reading, and near 0 for ids. */
  smoothness(column: SampledColumn, clock?: Clock): number {
    const centred = this.series(column, clock).map((numbers) => {
      const middle = mean(numbers);
      return numbers.map((number) => number - middle);
    });
    return correlation(
      centred.flatMap((own) => own.slice(1)),
      centred.flatMap((own) => own.slice(0, -1)),
    );
  }
}
