// Splits in time. Each split gets a sequence from its start to that split's end, so earlier items
// are context for it, and `scored` marks the items that are its own.
import * as z from 'zod';
import { SCORED, TRAINING_SPLIT } from '../../base/conventions.js';
import { counted, quoted } from '../../base/wording.js';
import { columnIn, type Batch, type Column } from '../../columns/batch.js';
import type { ColumnInfo } from '../../columns/dataset.js';
import { valuesOf } from '../../columns/values.js';
import { countUp, pick, runningSums } from '../../columns/vectors.js';
import { writtenAs } from '../../config/forms.js';
import { flowText } from '../../config/step-item.js';
import { amount } from '../../config/values.js';
import { sliceLists } from '../../values/pick-rows.js';
import type { StepContext } from '../context.js';
import { columnName, defineStep, type Fail, type Operation } from '../kind.js';
import { periodFinder, type Start } from './cut-times.js';
import { findGroup, groupLengths } from './group.js';

const HELD_OUT = ['validation', 'test'] as const;

const start = z.union(
  [z.string(), z.number(), writtenAs(z.bigint(), z.int())],
  'expected a time, a count or a share',
);
const startHelp =
  'with by, the time at which this split starts; otherwise a count or a share, such as 20%, of the last items';
const settings = z
  .strictObject({
    by: columnName.optional().describe('the column of numbers or ISO 8601 times'),
    validation: start.optional().describe(startHelp),
    test: start.optional().describe('the same as validation, for the test split, which comes last'),
    column: columnName
      .optional()
      .describe('one of the lists to cut, if the rows have lists of different lengths'),
  })
  .refine(
    ({ validation, test }) => (validation ?? test) !== undefined,
    'it needs validation or test',
  );
type Settings = z.output<typeof settings>;
type Starts = [split: string, start: Start][];

/** For a batch of training rows: where train ends in each row's lists, and then each other split. */
type EndFinder = (batch: Batch, lengths: Int32Array, fail: Fail) => Int32Array[];

function endsByCount(starts: Starts, { refusal }: StepContext): EndFinder {
  const sizes = starts.map(([split, given]) => {
    const { data } = amount.safeParse(given);
    if (!data || data === '0%')
      throw refusal(
        `${split} must be a count of items or a share such as 20%. For a time such as ${quoted(String(given))}, name the column of times under by.`,
      );
    return (length: number): number =>
      typeof data === 'number' ? data : Math.floor((length * Number.parseFloat(data)) / 100 + 1e-9);
  });
  return (_, lengths) => {
    const ends = [...sizes.map(() => lengths.slice()), lengths];
    for (let row = 0; row < lengths.length; row++) {
      const held = sizes.map((sizeOf) => sizeOf(lengths[row]!));
      if (held.reduce((sum, own) => sum + own) >= lengths[row]!) continue;
      for (let at = held.length - 1; at >= 0; at--)
        ends[at]![row] = ends[at + 1]![row]! - held[at]!;
    }
    return ends;
  };
}

function endsByTime(starts: Starts, by: ColumnInfo, context: StepContext): EndFinder {
  const periodsOf = periodFinder(starts, by, context);
  return (batch, lengths, fail) => {
    const column = columnIn(batch, by.name);
    const periods = periodsOf(column, batch.rows, fail);
    const { offsets } = column.levels[0]!;
    const ends = [...starts.map(() => new Int32Array(batch.rows)), lengths];
    for (let row = 0; row < batch.rows; row++) {
      let item = 0;
      for (const [period, own] of ends.entries()) {
        while (item < lengths[row]! && periods[offsets[row]! + item] === period) item++;
        if (own !== lengths) own[row] = item;
      }
      if (item < lengths[row]!)
        fail(
          row,
          `${quoted(by.name)} goes back in time at item ${item + 1}. Sort the items by it, with order in the step sequence.`,
        );
    }
    return ends;
  };
}

function scoredColumn(firsts: Int32Array, ends: Int32Array): Column {
  const offsets = runningSums(ends);
  const flags = new Uint8Array(offsets.at(-1)!);
  for (const [row, first] of firsts.entries())
    flags.fill(1, offsets[row]! + first, offsets[row + 1]);
  return { name: SCORED, dtype: 'bool', levels: [{ offsets }], values: valuesOf('bool', flags) };
}

type Divider = Omit<Operation<Settings, 'divide'>, 'splits'>;

function divideLists(starts: Starts, group: readonly ColumnInfo[], endsOf: EndFinder): Divider {
  const splits = [TRAINING_SPLIT, ...starts.map(([split]) => split)];
  const found = { 'only-in-train': 0 };
  return {
    found,
    traits: new Map<string, Partial<ColumnInfo>>([
      [SCORED, { marksScored: true, sharesPadValue: true, sequenceAxes: ['varying'] }],
      ...group.map(({ name, sequenceAxes = [] }): [string, Partial<ColumnInfo>] => [
        name,
        { sequenceAxes: ['varying', ...sequenceAxes.slice(1)], ends: undefined },
      ]),
    ]),
    divide(batch, split, fail) {
      const lengths = groupLengths(batch, group, fail);
      // The rows of a split with files of its own stay whole.
      const period = batch.split === TRAINING_SPLIT ? splits.indexOf(split) : 0;
      const allEnds = batch.split === TRAINING_SPLIT ? endsOf(batch, lengths, fail) : [lengths];
      const [before, own] = [allEnds[period - 1] ?? new Int32Array(batch.rows), allEnds[period]!];
      const rows = countUp(batch.rows).filter(
        (row) => own[row]! > before[row]! || (period === 0 && lengths[row] === 0),
      );
      if (split === TRAINING_SPLIT)
        found['only-in-train'] += own.filter((end, row) => end === lengths[row]).length;
      const ends = pick(own, rows);
      const lists = group.map(({ name }) => {
        const column = columnIn(batch, name);
        const { offsets, valid } = column.levels[0]!;
        const firsts = pick(offsets, rows);
        const list = sliceLists(
          column,
          firsts,
          firsts.map((first, at) => first + ends[at]!),
        );
        list.levels[0]!.valid = valid && Uint8Array.from(rows, (row) => valid[row]!);
        return list;
      });
      return { rows, columns: [...lists, scoredColumn(pick(before, rows), ends)] };
    },
  };
}

/** With one time in each row, a row is an example already, and goes whole to one split. */
function divideWholeRows(starts: Starts, by: ColumnInfo, context: StepContext): Divider {
  const splits = [TRAINING_SPLIT, ...starts.map(([split]) => split)];
  const periodsOf = periodFinder(starts, by, context);
  return {
    columns: (names) => names.remove(SCORED),
    divide(batch, split, fail) {
      const rows = countUp(batch.rows);
      if (batch.split !== TRAINING_SPLIT) return { rows, columns: [] };
      const periods = periodsOf(columnIn(batch, by.name), batch.rows, fail);
      return { rows: rows.filter((row) => splits[periods[row]!] === split), columns: [] };
    },
  };
}

async function prepareHoldout(
  given: Settings,
  context: StepContext,
): Promise<Operation<Settings, 'divide'>> {
  const { job, label, refusal } = context;
  const rows = await context.allRows();
  const starts = HELD_OUT.flatMap((split): Starts =>
    given[split] === undefined ? [] : [[split, given[split]]],
  );
  const splits = starts.map(([split]) => split);
  const taken = splits.find((split) => rows.splitRows.has(split));
  if (taken) throw refusal(`there is a split ${taken} already. Leave ${taken} out of this step.`);
  for (const step of context.stepsDone())
    if ((step.settings as { learned?: unknown }).learned)
      job.notice(
        `${step.label} learns from the items that ${label} then holds out. To keep those unseen, move it to after ${label}.`,
      );
  const by = given.by === undefined ? undefined : context.column(given.by);
  if (by && by.rank > 1) throw context.unfit(by, 'a time, or one list of times, in each row', 'by');
  const group = by?.rank === 0 ? undefined : findGroup(rows, given.by ?? given.column, context);
  const divider = group
    ? divideLists(
        starts,
        group,
        by ? endsByTime(starts, by, context) : endsByCount(starts, context),
      )
    : divideWholeRows(starts, by!, context);
  const empty = new Set([TRAINING_SPLIT, ...splits]);

  return {
    ...divider,
    splits,
    divide(batch, split, fail) {
      const divided = divider.divide(batch, split, fail);
      if (divided.rows.length > 0) empty.delete(split);
      return divided;
    },
    finish() {
      const remedy = by
        ? `Choose times that lie among those of ${quoted(by.name)}`
        : 'Hold out fewer items';
      for (const split of empty) job.notice(`${label} leaves no item for ${split}. ${remedy}.`);
      const short = by ? 0 : divider.found!['only-in-train']!;
      if (short > 0)
        job.notice(
          `${label} left ${counted(short, 'sequence')} whole in ${TRAINING_SPLIT}, as too short to divide.`,
        );
      return { column: group?.[0]!.name };
    },
  };
}

export const holdout = defineStep({
  name: 'holdout',
  primitive: 'divide',
  summary:
    "Splits in time. Each split gets each sequence from its start to that split's end, with the list scored, which is true on the split's own items.",
  examples: [
    'holdout: {by: time, validation: 2017-07-01, test: 2017-11-01}',
    'holdout: {validation: 1, test: 1}',
  ],
  settings,
  columns(names, { by, column }) {
    names.read(...[by, column].filter((name) => name !== undefined));
    names.reshapeOnly(names.names);
    names.add(SCORED);
  },
  describeTrainingRows: ({ by, validation, test }) =>
    `holdout ${flowText({ by, validation, test })}`,
  preparesOnAllRows: true,
  prepare: prepareHoldout,
});
