// Cuts each sequence into windows of one size, each with what is to be predicted from it.
import * as z from 'zod';
import { SCORED } from '../../base/conventions.js';
import { counted, grouped, quoted } from '../../base/wording.js';
import { columnIn, type Batch, type Column } from '../../columns/batch.js';
import type { ColumnInfo } from '../../columns/dataset.js';
import { IntList, valuesOf } from '../../columns/values.js';
import { pick, plus, sum } from '../../columns/vectors.js';
import { MAX_WIDTH, width } from '../../config/values.js';
import { itemsOf, pickRows, sliceLists } from '../../values/pick-rows.js';
import type { StepContext } from '../context.js';
import { columnName, columnOfStep, defineStep, type Operation } from '../kind.js';
import { findGroup, groupLengths } from './group.js';
import { holdout } from './holdout.js';

const [TARGET, START] = ['target', 'window_start'];

const settings = z.strictObject({
  size: width.describe('the items in a window'),
  stride: width.optional().describe('the items from one start to the next; 1 by default'),
  target: columnName
    .optional()
    .describe(
      "the column whose value at the window's last item, or whose next values, become the column target",
    ),
  horizon: z
    .int()
    .min(0)
    .max(MAX_WIDTH)
    .optional()
    .describe('how many values after the window are the target; 0 by default'),
  short: z
    .enum(['error', 'keep', 'drop'])
    .optional()
    .describe('what to do with a sequence that is too short for one window; error by default'),
  column: columnName
    .optional()
    .describe('one of the lists to cut, if the rows have lists of different lengths'),
});
type Settings = z.output<typeof settings>;

/** The windows of a batch, row after row. */
interface Windows {
  counts: Int32Array;
  itemsCut: Int32Array;
  /** Each row's first window among `starts`, and the size of its windows. */
  firsts: Int32Array;
  sizes: Int32Array;
  starts: Int32Array;
}

/** `scored` is the list from `holdout`. A window is made only if all its targets are scored. */
function findWindows(lengths: Int32Array, scored: Column | undefined, given: Settings): Windows {
  const { size, stride = 1, horizon = 0, short } = given;
  const [counts, itemsCut, firsts, sizes] = [0, 1, 2, 3].map(
    () => new Int32Array(lengths.length),
  ) as [Int32Array, Int32Array, Int32Array, Int32Array];
  const starts = new IntList();
  for (const [row, length] of lengths.entries()) {
    const windowSize = short === 'keep' ? Math.min(size, length - horizon) : size;
    const offset = scored?.levels[0]!.offsets[row] ?? 0;
    // `holdout` scores the items from some point to the end.
    const lastUnscored = scored?.values.data.subarray(offset, offset + length).lastIndexOf(0) ?? -1;
    let [reached, used] = [lastUnscored + 1, 0];
    [firsts[row], sizes[row]] = [starts.length, windowSize];
    const lastStart = windowSize > 0 ? length - windowSize - horizon : -1;
    for (let start = 0; start <= lastStart; start += stride) {
      if (start + windowSize - Number(horizon === 0) <= lastUnscored) continue;
      starts.push(start);
      used += start + windowSize + horizon - Math.max(start, reached);
      reached = start + windowSize + horizon;
    }
    counts[row] = starts.length - firsts[row];
    if (counts[row] > 0) itemsCut[row] = length - (lastUnscored + 1) - used;
  }
  return { counts, itemsCut, firsts, sizes, starts: starts.toArray() };
}

/** What a column's values mean stays the same in a part of it. */
function traitsOfTarget(info: ColumnInfo, horizon: number): Partial<ColumnInfo> {
  const { narrowsTo, rounded, timeUnit, classNames, features, sequenceAxes = [] } = info;
  const inner = sequenceAxes.slice(1);
  return {
    narrowsTo,
    rounded,
    timeUnit,
    classNames,
    features,
    sequenceAxes: horizon > 0 ? ['fixed', ...inner] : inner,
  };
}

/** The list from `holdout`. Without it, held-out splits would get windows of their context too. */
function findScored(group: readonly ColumnInfo[], context: StepContext): string | undefined {
  const scored = group.find(({ marksScored }) => marksScored);
  const last = context
    .stepsDone()
    .findLast(({ kind }) => kind === holdout || kind.name === 'window');
  if (!scored && last?.kind === holdout && columnOfStep(last) !== undefined)
    throw context.refusal(
      `after holdout it needs the list ${quoted(SCORED)} beside the others, to keep training targets out of the held-out splits. Keep that column, or select the columns before holdout.`,
    );
  return scored?.name;
}

async function prepareWindow(
  given: Settings,
  context: StepContext,
): Promise<Operation<Settings, 'expand'>> {
  const { size, horizon = 0, short = 'error' } = given;
  const target = given.target === undefined ? undefined : context.column(given.target);
  if (target?.rank === 0 && horizon > 0)
    throw context.unfit(target, 'lists', 'a target with a horizon');
  const lead = given.column ?? (target?.rank ? target.name : undefined);
  const group = findGroup(await context.allRows(), lead, context);
  if (target?.rank && !group.some(({ name }) => name === target.name))
    throw context.refusal(
      `the lists of ${quoted(target.name)} are not as long as those of ${quoted(lead!)} in every row. Choose another target or column.`,
    );
  const scored = findScored(group, context);
  const lists = group.filter(
    ({ name }) => name !== scored && (horizon > 0 || name !== target?.name),
  );
  if (lists.length === 0)
    throw context.refusal(
      `without a horizon the target leaves the window, and no other list is left in it. To predict the next value of ${quoted(group[0]!.name)}, set horizon to 1.`,
    );
  const fixes = (['drop', 'keep'] as const).map(
    (choice) =>
      context.changed(`${choice === 'drop' ? 'Drop' : 'Keep'} short sequences`, { short: choice })
        .fix,
  );
  const found = { 'items-in-no-window': 0 };

  function columnsOf(
    batch: Batch,
    windows: Windows,
    parents: Int32Array,
    items: Int32Array,
  ): Column[] {
    const starts = items.map((item, at) => windows.starts[windows.firsts[parents[at]!]! + item]!);
    const ends = starts.map((start, at) => start + windows.sizes[parents[at]!]!);
    const among = ({ levels }: Column, places: Int32Array): Int32Array =>
      pick(levels[0]!.offsets, parents).map((offset, at) => offset + places[at]!);
    const made = lists.map(({ name }) => {
      const column = columnIn(batch, name);
      return sliceLists(column, among(column, starts), among(column, ends));
    });
    made.push({ name: START, dtype: 'int64', levels: [], values: valuesOf('int32', starts) });
    if (!target) return made;
    const column = { ...columnIn(batch, target.name), name: TARGET };
    if (target.rank === 0) return [...made, pickRows(column, parents)];
    const next = among(column, ends);
    return [
      ...made,
      horizon > 0
        ? sliceLists(column, next, plus(next, horizon))
        : pickRows(itemsOf(column), plus(next, -1)),
    ];
  }

  return {
    cause: 'short',
    reason: `they are too short for a window${scored ? ' whose targets are all scored' : ''}`,
    found,
    traits: new Map([
      ...lists.map(({ name, sequenceAxes = [] }): [string, Partial<ColumnInfo>] => [
        name,
        {
          sequenceAxes: [short === 'keep' ? 'varying' : 'fixed', ...sequenceAxes.slice(1)],
          ends: undefined,
        },
      ]),
      ...(target ? [[TARGET, traitsOfTarget(target, horizon)] as const] : []),
    ]),
    columns(names) {
      names.reshapeOnly(lists.map(({ name }) => name));
      if (scored) names.remove(scored);
    },
    expand(batch, fail) {
      const lengths = groupLengths(batch, group, fail);
      for (const [row, length] of short === 'error' ? lengths.entries() : [])
        if (length < size + horizon)
          fail(
            row,
            `this sequence has ${counted(length, 'item')}${scored ? ` up to the end of ${batch.split}` : ''}, and a window needs ${grouped(size + horizon)}. In ${context.label}, lower size, or set short to keep or drop.`,
            fixes,
          );
      const windows = findWindows(
        lengths,
        scored === undefined ? undefined : columnIn(batch, scored),
        given,
      );
      found['items-in-no-window'] += sum(windows.itemsCut);
      return { ...windows, columns: (parents, items) => columnsOf(batch, windows, parents, items) };
    },
  };
}

export const window = defineStep({
  name: 'window',
  primitive: 'expand',
  summary:
    'Gives a row for each whole window of a sequence, with its window_start and, if one is named, its target.',
  examples: ['window: {size: 30, target: rul}', 'window: {size: 24, target: load, horizon: 6}'],
  settings,
  shorthand: 'size',
  columns(names, { target, horizon, column }) {
    names.read(...[column, target].filter((name) => name !== undefined));
    names.reshape(...names.names);
    if (target !== undefined && !horizon) names.remove(target);
    names.add(START);
    if (target !== undefined) names.add(TARGET);
  },
  needsAllRows: () => true,
  preparesOnAllRows: true,
  prepare: prepareWindow,
});
