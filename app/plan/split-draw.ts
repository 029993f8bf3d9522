import { TRAINING_SPLIT } from '../base/conventions.js';
import { UsageError } from '../base/errors.js';
import type { Batch } from '../columns/batch.js';
import type { DatasetStructure } from '../columns/dataset.js';
import { splitShares, type Config } from '../config/schema.js';
import { mix } from '../profile/mix.js';
import type { Rules } from './types.js';

/** `counts` has a key for each split of the files. */
export function checkShares(config: Config, counts: ReadonlyMap<string, number>): void {
  const shares = splitShares(config);
  const clash = shares.find(([name]) => name !== TRAINING_SPLIT && counts.has(name));
  if (clash || (shares.length > 0 && !counts.has(TRAINING_SPLIT))) {
    throw new UsageError(
      'The shares in --split divide the training files, ' +
        (clash
          ? `but ${clash[0]} has files of its own. Give its share another name.`
          : 'but there are none.'),
    );
  }
}

/** Whole numbers of rows for the shares. The odd rows go to the largest remainders. */
export function divideRows(rows: number, shares: readonly [string, number][]): Rules['draws'] {
  const total = shares.reduce((sum, [, share]) => sum + share, 0);
  const exact = shares.map(([, share]) => (rows * share) / total);
  const draws = shares.map(([name], split) => ({ name, rows: Math.floor(exact[split]!) }));
  const odd = rows - draws.reduce((sum, draw) => sum + draw.rows, 0);
  const byRemainder = [...exact.keys()].toSorted((a, b) => (exact[b]! % 1) - (exact[a]! % 1));
  for (const split of byRemainder.slice(0, odd)) draws[split]!.rows++;
  return draws;
}

type DrawRules = Pick<Rules, 'seed' | 'draws'>;

/** The split that `place` falls in, where each has as many places as it has `left`. */
function splitAt(left: readonly number[], chance: number): number {
  let place = Math.floor(chance * left.reduce((sum, rows) => sum + rows, 0));
  return left.findIndex((rows) => (place -= rows) < 0);
}

/** How many rows of each stratum each split is owed. What one stratum's rounding takes, the next gives back. */
function quotasOf(sizes: readonly (number | undefined)[], { draws }: DrawRules): number[][] {
  const total = draws.reduce((sum, { rows }) => sum + rows, 0);
  const owed = draws.map(() => 0);
  return Array.from(sizes, (size = 0) => {
    const quotas = draws.map(({ rows }, split) => {
      const exact = (size * rows) / total;
      owed[split]! += exact % 1;
      return Math.floor(exact);
    });
    const odd = size - quotas.reduce((sum, rows) => sum + rows, 0);
    for (const split of [...owed.keys()].toSorted((a, b) => owed[b]! - owed[a]!).slice(0, odd)) {
      quotas[split]!++;
      owed[split]!--;
    }
    return quotas;
  });
}

interface KeyGroups {
  /** By key. A family is in the stratum of its first row. */
  sizes: number[];
  strata: number[];
}

/** Each family's split. The largest go first, so that the small ones can even out the sizes. */
function assignGroups({ sizes, strata }: KeyGroups, rules: DrawRules): Int32Array {
  const stratumSizes: number[] = [];
  const keys = [...sizes.keys()].filter((key) => sizes[key]);
  for (const key of keys)
    stratumSizes[strata[key]!] = (stratumSizes[strata[key]!] ?? 0) + sizes[key]!;
  const quotas = quotasOf(stratumSizes, rules);
  const overall = rules.draws.map(({ rows }) => rows);
  const splits = new Int32Array(sizes.length);
  const order = (key: number): number => mix(~rules.seed, key);
  for (const key of keys.toSorted((a, b) => sizes[b]! - sizes[a]! || order(a) - order(b))) {
    const [left, size] = [quotas[strata[key]!]!, sizes[key]!];
    const fitting = left.map((rows) => (rows >= size ? rows : 0));
    const drawn = splitAt(fitting, mix(rules.seed, key) / 2 ** 32);
    splits[key] = drawn >= 0 ? drawn : overall.indexOf(Math.max(...overall));
    left[splits[key]]! -= size;
    overall[splits[key]]! -= size;
  }
  return splits;
}

/**
 * Deals the training rows out, in order. Each row goes to a split with the chance of the places
 * that it has left, which gives exact sizes and makes every division equally likely. With marks,
 * that is done in each stratum, or for whole families of rows.
 */
export class SplitDraw {
  readonly #seed: number;
  /** By stratum, then by split. */
  readonly #left: number[][];
  readonly #groups?: Int32Array;
  #row = 0;

  constructor(rules: DrawRules, data: Pick<DatasetStructure, 'structures'>) {
    this.#seed = rules.seed;
    this.#left = [rules.draws.map(({ rows }) => rows)];
    const groups: KeyGroups = { sizes: [], strata: [] };
    const stratumSizes: number[] = [];
    for (const { split, rows, codes } of rules.draws.length > 0 ? data.structures() : []) {
      const { stratify, keepTogether } = codes ?? {};
      if (!stratify && !keepTogether) return;
      if (split !== TRAINING_SPLIT) continue;
      for (let row = 0; row < rows; row++) {
        const stratum = stratify?.[row] ?? 0;
        stratumSizes[stratum] = (stratumSizes[stratum] ?? 0) + 1;
        const key = keepTogether?.[row];
        if (key === undefined) continue;
        groups.sizes[key] = (groups.sizes[key] ?? 0) + 1;
        groups.strata[key] ??= stratum;
      }
    }
    if (groups.sizes.length > 0) this.#groups = assignGroups(groups, rules);
    else this.#left = quotasOf(stratumSizes, rules);
  }

  /** The place in `draws` of the next training row, which is `row` of `batch`. */
  next({ codes }: Pick<Batch, 'codes'>, row: number): number {
    if (this.#groups) return this.#groups[codes!.keepTogether![row]!]!;
    const left = this.#left[codes?.stratify?.[row] ?? 0]!;
    const split = splitAt(left, mix(this.#seed, this.#row++) / 2 ** 32);
    left[split]!--;
    return split;
  }
}
