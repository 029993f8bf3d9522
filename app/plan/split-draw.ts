// Divides the rows of the training files at random between the shares that `split` names.
import { TRAINING_SPLIT } from '../base/conventions.js';
import { DataError, UsageError } from '../base/errors.js';
import { quoted } from '../base/wording.js';
import type { Batch, Structure } from '../columns/batch.js';
import type { Dataset, DatasetStructure, DrawnShare } from '../columns/dataset.js';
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

/** Whether each row's split follows from its `keep-together` value and the seed alone. */
export function drawsByKey({
  keepTogether,
  stratify,
  edition,
}: Pick<Config, 'keepTogether' | 'stratify' | 'edition'>): boolean {
  return keepTogether !== undefined && stratify === undefined && edition > 1;
}

/** Says which rows of the training files are drawn for `train`. It differs where those may differ. */
export function describeDraw(config: Config): string {
  const { seed, stratify, keepTogether } = config;
  const shares = splitShares(config).map(([name, share]) => `${name}=${share}`);
  if (shares.length === 0) return 'from all training rows';
  return [
    `under ${shares.join()}`,
    `seed ${seed}`,
    ...(stratify === undefined ? [] : [`stratify ${stratify}`]),
    ...(keepTogether === undefined ? [] : [`keep-together ${keepTogether}`]),
    ...(drawsByKey(config) ? ['by key'] : []),
  ].join(', ');
}

/** Rounds the shares to whole numbers of rows, by the largest remainder method. */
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

/**
 * Picks a split from a random `chance` in [0, 1), weighted by how many rows each split has `left`
 * to fill. Returns -1 if all are full.
 */
function splitAt(left: readonly number[], chance: number): number {
  let place = Math.floor(chance * left.reduce((sum, rows) => sum + rows, 0));
  return left.findIndex((rows) => (place -= rows) < 0);
}

/**
 * For each stratum, how many of its rows go to each split. Rounding errors carry over to the next
 * stratum, so that they do not add up.
 */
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

/** The rows that share a value of `keep-together`. */
interface KeyGroups {
  /** Both are indexed by category code. A group belongs to the stratum of its first row. */
  sizes: number[];
  strata: number[];
}

/** Each group's split. The largest go first, so that the small ones can even out the sizes. */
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
 * The state that a draw starts from: each `keep-together` code's split, or else each stratum's
 * quota of rows for each split.
 */
type Start = { splitOfKey: (code: number) => number } | { quotas: number[][]; passed?: number };

/**
 * Here a code is a hash of its value, so a value gets the same split whatever other rows there are.
 * The shares are taken in the order of their names, and not as they happen to be written.
 */
function startByKey(shares: readonly [string, number][], seed: number): Start {
  const order = [...shares.keys()].toSorted((a, b) => (shares[a]![0] < shares[b]![0] ? -1 : 1));
  return {
    splitOfKey(hash) {
      let chance = mix(seed, hash) / 2 ** 32;
      return order.find((share) => (chance -= shares[share]![1]) < 0) ?? order.at(-1)!;
    },
  };
}

/** Draws for the rows before a part's own, so that it goes on just as one run would. */
function startInPart(
  { before, total }: { before: number; total: number },
  shares: readonly [string, number][],
  seed: number,
): Start {
  const left = divideRows(total, shares).map(({ rows }) => rows);
  for (let row = 0; row < before; row++) left[splitAt(left, mix(seed, row) / 2 ** 32)]!--;
  return { quotas: [left], passed: before };
}

function startOfDraw(data: DatasetStructure, rules: DrawRules): Start {
  const groups: KeyGroups = { sizes: [], strata: [] };
  const stratumSizes: number[] = [];
  for (const { split, rows, codes } of data.structures()) {
    const { stratify, keepTogether } = codes ?? {};
    if (!stratify && !keepTogether) return { quotas: [rules.draws.map((draw) => draw.rows)] };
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
  if (groups.sizes.length === 0) return { quotas: quotasOf(stratumSizes, rules) };
  const splits = assignGroups(groups, rules);
  return { splitOfKey: (code) => splits[code]! };
}

/**
 * Assigns each row to a split with a probability proportional to the split's remaining quota in the
 * row's stratum. That gives exact sizes, and makes every division equally likely.
 */
function* drawEach<Own extends Batch<Structure>>(
  batches: Iterable<Own>,
  start: Start,
  seed: number,
): Generator<Own> {
  const left = 'quotas' in start ? start.quotas.map((quotas) => [...quotas]) : [];
  let passed = ('passed' in start && start.passed) || 0;
  const draw = ({ rows, codes }: Own): Int32Array => {
    if ('splitOfKey' in start) return codes!.keepTogether!.map(start.splitOfKey);
    const splits = new Int32Array(rows);
    for (let row = 0; row < rows; row++) {
      const places = left[codes?.stratify?.[row] ?? 0]!;
      splits[row] = splitAt(places, mix(seed, passed++) / 2 ** 32);
      places[splits[row]!]!--;
    }
    return splits;
  };
  for (const batch of batches)
    yield batch.split === TRAINING_SPLIT ? { ...batch, splits: draw(batch) } : batch;
}

export function checkDrawn(shares: readonly DrawnShare[], config: Config): void {
  if (drawsByKey(config) && shares.some(({ name, drawn }) => name === TRAINING_SPLIT && !drawn))
    throw new DataError(
      `No value of ${quoted(config.keepTogether!)} fell to ${TRAINING_SPLIT}, as there are too few. Try another --seed, or keep rows together by a column with more values.`,
    );
}

/**
 * The same rows, each with its split. The draw depends only on the seed and the rows, and a step
 * that consumes these batches stores the splits with them. Data whose shares are already drawn is
 * returned unchanged.
 */
export function withDrawnShares<Data extends DatasetStructure>(data: Data, config: Config): Data {
  const draws = divideRows(data.splitRows.get(TRAINING_SPLIT) ?? 0, splitShares(config));
  if (data.shares || draws.length === 0) return data;
  const { seed } = config;
  const start = drawsByKey(config)
    ? startByKey(splitShares(config), seed)
    : data.part?.trainingRows
      ? startInPart(data.part.trainingRows, splitShares(config), seed)
      : startOfDraw(data, { seed, draws });
  const exact = 'quotas' in start && start.passed === undefined ? start.quotas : undefined;
  const shares = draws.map((draw) => ({ ...draw, drawn: 0 }));
  for (const quotas of exact ?? [])
    for (const [share, rows] of quotas.entries()) shares[share]!.drawn += rows;
  for (const { splits } of exact ? [] : drawEach(data.structures(), start, seed))
    splits?.forEach((share) => shares[share]!.drawn++);
  if (!data.part) checkDrawn(shares, config);
  const { batches } = data as Partial<Dataset>;
  return {
    ...data,
    shares,
    splitRows: new Map([
      ...shares.map(({ name, drawn }) => [name, drawn] as const),
      ...[...data.splitRows].filter(([name]) => name !== TRAINING_SPLIT),
    ]),
    structures: () => drawEach(data.structures(), start, seed),
    ...(batches && { batches: () => drawEach(batches(), start, seed) }),
  };
}

/** The config without split shares, for computing totals that do not depend on the draw. */
export function withoutShares(config: Config): Config {
  if (splitShares(config).length === 0) return config;
  return { ...config, split: new Map(), stratify: undefined, keepTogether: undefined };
}
