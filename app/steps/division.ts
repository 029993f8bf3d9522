// Chooses where a job's rows are divided among its parts. That is as early as leaves the result
// exact: whatever comes before that point, every part does for all the rows.
import { isFloat } from '../columns/dtype.js';
import type { Part } from '../columns/part.js';
import { splitShares, type Config } from '../config/schema.js';
import { drawsByKey } from '../plan/split-draw.js';
import type { KeyColumn } from '../sources/part-keys.js';
import type { SourceShare } from '../sources/read.js';
import { drawIndex, makesColumn, namesAfter } from './compile.js';
import { labelOf } from './errors.js';
import { readsStoredRows, type Step } from './kind.js';

/** The rows are divided before the step at `index`, or once that step is prepared. */
export interface Cut {
  /** The number of steps stands for their end, and Infinity for the finished rows. */
  index: number;
  isPrepared?: boolean;
  /** What needs all the rows, as the subject of a sentence. */
  cause: string;
}

/** It has one of `share` and `cut`. */
export interface Division {
  part: Part;
  /** The rows are divided as they are read. */
  share?: SourceShare;
  cut?: Cut;
}

const DRAW = 'the draw of the shares in --split';

function needsAllRows({ kind, settings }: Step): boolean {
  return (
    readsStoredRows(kind) ||
    !!(kind.preparesOnAllRows || kind.needsAllRows?.(settings) || kind.needsEarlierRows?.(settings))
  );
}

function cutForSteps(steps: readonly Step[]): Cut | undefined {
  const index = steps.findLastIndex(needsAllRows);
  const step = steps[index];
  if (!step) return undefined;
  const cause = labelOf(step);
  return step.kind.preparesOnAllRows
    ? { index, isPrepared: true, cause }
    : { index: index + 1, cause };
}

/**
 * Shares are drawn by the rows' numbers, which are known once no later step can remove a row or
 * change a column that steers the draw.
 */
function cutForDraw(steps: readonly Step[], config: Config): Cut {
  const index = config.steps.length > 0 ? drawIndex(steps) : Infinity;
  if (config.badRows === 'skip')
    return { index, isPrepared: true, cause: `${DRAW}, under --bad-rows skip,` };
  const steering = [config.stratify, config.keepTogether].filter((name) => name !== undefined);
  const changesDraw = (step: Step): boolean =>
    step.kind.primitive !== 'map' ||
    (step.from === 'steps' && steering.some((name) => makesColumn([step], name)));
  return { index: steps.slice(0, index).findLastIndex(changesDraw) + 1, cause: DRAW };
}

/** The columns of the files that are among the keys of every step that needs other rows. */
function commonKeys(steps: readonly Step[], config: Config, medium?: string): KeyColumn[] {
  const read = [...config.sourceTypes].map(([name, [dtype, rank]]) => ({ name, dtype, rank }));
  // Floats may be read with other digits than the step sees, and equal clips may have other paths.
  let keys = read.filter(
    ({ name, dtype }) => !isFloat(dtype) && name !== medium && !config.unpadBy.has(name),
  );
  for (const [at, step] of steps.entries()) {
    if (!needsAllRows(step)) continue;
    const names = namesAfter(steps.slice(0, at), config.sourceTypes.keys());
    const own = names.isOpen ? [] : (step.kind.keyColumns?.(names, step.settings) ?? []);
    const sources = names.columns.flatMap(({ name, source, isReshaped }) =>
      own.includes(name) && !isReshaped ? [source] : [],
    );
    // A tokenizer spreads lists of tags over its tokens, and only the rows show which lists.
    const mayBeSpread = steps.slice(0, at).some(({ kind }) => 'tokenColumns' in kind);
    keys = keys.filter(({ name, rank }) => sources.includes(name) && !(rank > 0 && mayBeSpread));
  }
  return keys;
}

/** `medium` is the column of clips or images that the sources themselves are, if any. */
export function divide(
  steps: readonly Step[],
  config: Config,
  part: Part,
  medium?: string,
): Division {
  const forSteps = cutForSteps(steps);
  if (splitShares(config).length === 0 || drawsByKey(config)) {
    if (!forSteps) return { part, share: part };
    const keys = commonKeys(steps, config, medium);
    return keys.length > 0 ? { part, share: { ...part, keys } } : { part, cut: forSteps };
  }
  const forDraw = cutForDraw(steps, config);
  const isSteered = (config.stratify ?? config.keepTogether) !== undefined;
  if (!forSteps && !isSteered && forDraw.index === 0 && !forDraw.isPrepared)
    return { part, share: { ...part, countsRows: true } };
  const placeOf = ({ index, isPrepared }: Cut): number => index + (isPrepared ? 0.5 : 0);
  return { part, cut: forSteps && placeOf(forSteps) >= placeOf(forDraw) ? forSteps : forDraw };
}

/** Says which work is not divided, where that is more than finding the rows. */
export function describeDivision(
  { part, share, cut }: Division,
  steps: readonly Step[],
): string | undefined {
  if (part.count === 1) return undefined;
  if (share?.keys)
    return `Rows with equal keys must meet, so every part reads all the sources, and keeps the rows whose ${share.keys.length > 1 ? 'keys are' : 'key is'} in its range. The merged rows are those of one run, in another order.`;
  if (!cut) return undefined;
  const done = steps.slice(0, cut.index);
  const work = done.length > 0 ? ` and runs the steps up to ${labelOf(done.at(-1)!)} on them` : '';
  return `Since ${cut.cause} needs all the rows, every part reads them all${work}. Only the work after that is divided.`;
}
