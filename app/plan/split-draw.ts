import { splitShares, type Config } from '../config/schema.js';
import { UsageError } from '../errors.js';
import { mix } from '../profile/mix.js';
import type { Rules } from './types.js';

/** `counts` has a key for each split of the files. */
export function checkShares(config: Config, counts: ReadonlyMap<string, number>): void {
  const shares = splitShares(config);
  const clash = shares.find(([name]) => name !== 'train' && counts.has(name));
  if (clash || (shares.length > 0 && !counts.has('train'))) {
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

/**
 * Deals the training rows out, in order. Each row goes to a split with the chance of the places
 * that it has left, which gives exact sizes and makes every division equally likely.
 */
export class SplitDraw {
  readonly #seed: number;
  readonly #left: number[];
  readonly #rows: number;
  #row = 0;

  constructor({ seed, draws }: Pick<Rules, 'seed' | 'draws'>) {
    this.#seed = seed;
    this.#left = draws.map(({ rows }) => rows);
    this.#rows = this.#left.reduce((sum, rows) => sum + rows, 0);
  }

  /** The next row's place in `draws`. */
  next(): number {
    let place = Math.floor((mix(this.#seed, this.#row) / 2 ** 32) * (this.#rows - this.#row));
    this.#row++;
    let split = 0;
    while ((place -= this.#left[split]!) >= 0) split++;
    this.#left[split]!--;
    return split;
  }
}
